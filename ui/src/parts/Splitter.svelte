<!-- Sets the width of the pane before it, as the variable `--PANE` of their grid. A double click resets it. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import { ask } from "../backend";

  const STEP = 16;
  const { pane, label, least, most }: { pane: string; label: string; least: number; most: number } = $props();
  let bar = $state<HTMLElement>();
  let width = $derived(app.panes[pane]);
  let isDragged = false;

  $effect(() => bar?.parentElement?.style.setProperty(`--${pane}`, width === undefined ? null : `${width}px`));

  const edges = (): DOMRect => bar?.previousElementSibling?.getBoundingClientRect() ?? new DOMRect();
  const resize = (wanted: number): number => (width = Math.round(Math.max(least, Math.min(most, wanted))));

  function keep(): void {
    [isDragged, app.panes[pane]] = [false, width];
    void app.attempt(ask({ ask: "set", setting: { set: "pane", pane, width: width ?? null } }));
  }

  function onkeydown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: -STEP, ArrowRight: STEP }[key];
    if (step && resize(edges().width + step)) keep();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (a separator that can be moved is a control) -->
<div
  bind:this={bar}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation="vertical"
  aria-valuemin={least}
  aria-valuemax={most}
  aria-valuenow={width ?? least}
  onpointerdown={(event) => (event.preventDefault(), (isDragged = true), bar?.setPointerCapture(event.pointerId))}
  onpointermove={({ clientX }) => isDragged && resize(clientX - edges().left)}
  onpointerup={keep}
  ondblclick={() => ((width = undefined), keep())}
  {onkeydown}
></div>

<style>
  div {
    width: 6px;
    margin-left: -3px;
    z-index: 2;
    cursor: col-resize;
    outline: none;
  }
  div:is(:hover, :focus-visible) {
    background: var(--accent);
    border-inline: 2px solid transparent;
    background-clip: padding-box;
  }
</style>
