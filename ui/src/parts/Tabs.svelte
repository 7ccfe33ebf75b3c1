<script lang="ts" generics="T extends string">
  let {
    tabs,
    value = $bindable(),
    label,
  }: { tabs: [id: T, words: string, total?: number][]; value: T; label: string } = $props();

  function step(event: KeyboardEvent & { currentTarget: HTMLElement }, index: number): void {
    const next = index + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN);
    const tab = tabs[next];
    const button = event.currentTarget.parentElement?.children[next];
    if (tab && button instanceof HTMLElement) {
      value = tab[0];
      button.focus();
    }
  }
</script>

<div role="tablist" aria-label={label}>
  {#each tabs as [id, words, total], index (id)}
    <button
      role="tab"
      aria-selected={id === value}
      tabindex={id === value ? 0 : -1}
      onclick={() => (value = id)}
      onkeydown={(event) => step(event, index)}
    >
      {words}
      {total || ""}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 0 clamp(14px, 1.4vw, 20px);
    border-bottom: 1px solid var(--line);
  }
  button {
    padding: 6px 0;
    color: var(--dim);
    white-space: nowrap;
  }
  [aria-selected="true"] {
    color: var(--text);
    box-shadow: 0 2px var(--accent);
  }
</style>
