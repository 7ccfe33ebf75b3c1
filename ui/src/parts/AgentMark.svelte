<!-- An agent's two letters. They have a colour only where its verdict is not plain. -->
<script lang="ts">
  import { MARKS, type Mark } from "./status";

  const { initials, mark = "listed" }: { initials: string | undefined; mark?: Mark } = $props();
  const isPlain = $derived(mark === "listed" || mark === "unseen");
</script>

<span class={mark} data-tone={isPlain ? undefined : MARKS[mark].tone} data-initials={initials} aria-hidden="true"
></span>

<style>
  span {
    display: block;
    flex: none;
    width: 22px;
    height: 18px;
    border: 1px solid transparent;
    border-radius: 5px;
    font-size: 10px;
    font-weight: 640;
    line-height: 16px;
    text-align: center;
    white-space: nowrap;
  }
  /* They are a picture of the name, and no words to read out or to copy. */
  span::before {
    content: attr(data-initials);
  }
  .listed {
    color: var(--dim);
    background: var(--off-bg);
  }
  /* Each state differs in more than its colour. */
  [data-tone] {
    border-color: currentColor;
  }
  .unseen,
  .skipped {
    color: var(--dim);
    border: 1px dashed var(--edge);
    font-weight: 420;
  }
  .disabled {
    text-decoration: line-through;
    background: none;
  }
</style>
