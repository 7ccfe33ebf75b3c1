<script lang="ts">
  import { MARKS, type Mark } from "./status";

  const { mark, word }: { mark: Mark | null; word?: string } = $props();
  const look = $derived(MARKS[mark ?? "unseen"]);
</script>

<span class="tag {look.tone}"><look.icon aria-hidden="true" /><span class="clip">{word ?? look.word()}</span></span>

<style>
  .tag {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    max-width: 100%;
    font-size: 11.5px;
    font-weight: 520;
    padding: 1px 7px;
    border-radius: 9px;
    flex: none;
    vertical-align: top;
  }
  .tag :global(svg) {
    width: 12px;
    height: 12px;
  }
  .ok {
    color: var(--ok);
  }
  .warn {
    color: var(--warn);
    background: var(--warn-bg);
  }
  .bad {
    color: var(--bad);
    background: var(--bad-bg);
  }
  .shadow {
    color: var(--shadow);
    background: var(--shadow-bg);
  }
  .hide {
    color: var(--hide);
    background: var(--hide-bg);
  }
  .off {
    color: var(--dim);
    background: var(--off-bg);
  }
</style>
