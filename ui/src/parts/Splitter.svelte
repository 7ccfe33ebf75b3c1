<!-- Sets the width of the pane before it, as the variable `--PANE` of their grid. A double click resets it. -->
<script lang="ts">
  const STEP = 16;
  interface Props {
    pane: string;
    label: string;
    least: number;
    most: number;
    /** The width that the user gave it, if they have. */
    kept: number | undefined;
    onresize: (pane: string, width: number | undefined) => unknown;
  }
  const { pane, label, least, most, kept, onresize }: Props = $props();
  let bar = $state<HTMLElement>();
  let width = $derived(kept);
  let isDragged = false;

  $effect(() => bar?.parentElement?.style.setProperty(`--${pane}`, width === undefined ? null : `${width}px`));

  const edges = (): DOMRect => bar?.previousElementSibling?.getBoundingClientRect() ?? new DOMRect();

  function resize(wanted: number): void {
    width = Math.round(Math.max(least, Math.min(most, wanted)));
  }

  function keep(): void {
    isDragged = false;
    onresize(pane, width);
  }

  function reset(): void {
    width = undefined;
    keep();
  }

  function onpointerdown(event: PointerEvent): void {
    event.preventDefault();
    isDragged = true;
    bar?.setPointerCapture(event.pointerId);
  }

  function onpointermove({ clientX }: PointerEvent): void {
    if (isDragged) resize(clientX - edges().left);
  }

  function onkeydown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: -STEP, ArrowRight: STEP }[key];
    if (step === undefined) return;
    resize(edges().width + step);
    keep();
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
  {onpointerdown}
  {onpointermove}
  onpointerup={keep}
  ondblclick={reset}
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
