<!-- Skills to tick, with a filter by name. In the filter, the arrow keys choose one and Enter ticks it. -->
<script lang="ts">
  import type { SvelteSet } from "svelte/reactivity";
  import { VList, type VListHandle } from "virtua/svelte";
  import type { Handle, Row } from "../../backend";
  import { skillCount } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { toggle } from "../../parts/toggle";
  import { fold } from "../../state/filter";
  import { t } from "../../words";

  const ROW = 28;
  const ROWS_IN_SIGHT = 6;

  const { rows, picked }: { rows: Row[]; picked: SvelteSet<Handle> } = $props();
  let query = $state("");
  let cursor = $state(0);
  let picker: HTMLElement;
  let view = $state<VListHandle>();
  const sorted = $derived([...rows].sort((one, other) => one.name.localeCompare(other.name)));
  /** Names that start with the query come first, so that Enter ticks the one that was typed out. */
  const found = $derived.by(() => {
    const place = ({ name }: Row): number => fold(name).indexOf(fold(query).trim());
    return [...sorted.filter((row) => place(row) === 0), ...sorted.filter((row) => place(row) > 0)];
  });

  function moveTo(index: number): void {
    cursor = Math.max(0, Math.min(index, found.length - 1));
    view?.scrollToIndex(cursor, { align: "nearest" });
  }

  function type(text: string): void {
    query = text;
    moveTo(0);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: ROWS_IN_SIGHT, PageUp: -ROWS_IN_SIGHT }[event.key];
    if (event.isComposing || (step === undefined && event.key !== "Enter")) return;
    event.preventDefault();
    const row = found[cursor];
    if (step !== undefined) moveTo(cursor + step);
    else if (row) toggle(picked, row.id);
  }
</script>

<div class="stack picker" bind:this={picker}>
  <div class="line">
    <TextBox
      name="among"
      role="combobox"
      placeholder={t("Filter by name")}
      aria-label={t("Filter by name")}
      aria-expanded="true"
      aria-controls="pickable"
      aria-activedescendant={found[cursor] && `pickable-${cursor}`}
      bind:value={() => query, type}
      onfocus={() => picker.scrollIntoView({ block: "nearest" })}
      {onkeydown}
    />
    <span class="dim fixed" role="status">{t("{skills} selected", { skills: skillCount(picked.size) })}</span>
  </div>
  <div class="card">
    {#if found.length === 0}<p class="dim none">{t("No skill matches.")}</p>{/if}
    <VList
      bind:this={view}
      id="pickable"
      role="listbox"
      aria-label={t("Skills")}
      aria-multiselectable="true"
      tabindex={-1}
      data={found}
      getKey={({ id }) => id}
      itemSize={ROW}
      style="height: {ROW * Math.min(ROWS_IN_SIGHT, found.length)}px; max-height: 30vh"
    >
      {#snippet children({ id, name, description }, index)}
        <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the field has the focus and the keys) -->
        <div
          id="pickable-{index}"
          role="option"
          aria-selected={picked.has(id)}
          class={["line", { cursor: index === cursor }]}
          style:height="{ROW}px"
          onclick={() => toggle(picked, id)}
        >
          <input type="checkbox" inert checked={picked.has(id)} />
          <span class="fixed">{name}</span><span class="dim small clip">{description.slice(0, 200)}</span>
        </div>
      {/snippet}
    </VList>
  </div>
</div>

<style>
  [role="option"] {
    padding: 0 14px;
    cursor: pointer;
  }
  .picker:has(:global([role="combobox"]:focus)) .cursor {
    background: var(--pick);
  }
  .none {
    padding: 5px 14px;
  }
</style>
