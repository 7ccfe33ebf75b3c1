<script lang="ts">
  import ListTree from "@lucide/svelte/icons/list-tree";
  import { number } from "../../parts/format";
  import { chord } from "../../parts/keyboard";
  import Menu from "../../parts/Menu.svelte";
  import { MARKS, type Mark } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useList } from "../../state/context";
  import { isRow, tally } from "../../state/filter";
  import { t } from "../../words";

  const app = useApp();
  const list = useList();

  const GROUPINGS = [
    ["source", t("By source folder")],
    ["origin", t("By package, plugin or repository")],
  ] as const;
  const totals = $derived(tally(list.found));
  const hasOrigins = $derived(list.rows.some((row) => row.origin));
  const chips = $derived(
    (Object.keys(MARKS) as Mark[])
      .map((mark) => ({ mark, total: totals[mark] ?? 0 }))
      .filter(({ mark, total }) => total > 0 || list.marks.has(mark)),
  );
  const words = (mark: Mark, total: number): string =>
    mark === "warning"
      ? t("{total, plural, one {# warning} other {# warnings}}", { total })
      : `${number(total)} ${MARKS[mark].word().toLowerCase()}`;

  /** The detail pane should not go on showing a skill that the filter has taken away. */
  function selectFirstIfHidden(): void {
    const [first, selected] = [list.items.find(isRow), list.selected];
    if (first && list.agent !== null && !list.shown.some((row) => row.id === selected)) list.select(first);
    list.jumps++;
  }

  function toggle(mark: Mark): void {
    if (!list.marks.delete(mark)) list.marks.add(mark);
    selectFirstIfHidden();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Escape") list.clearFilters();
    else if (event.key === "ArrowDown" || event.key === "Enter") document.querySelector<HTMLElement>("#rows")?.focus();
    else return;
    event.preventDefault();
  }
</script>

<div class="tools">
  <div class="line">
    <div class="search">
      <input
        id="search"
        class="box"
        spellcheck="false"
        autocorrect="off"
        type="text"
        placeholder={t("Search skills")}
        aria-label={t("Search skills")}
        autocomplete="off"
        bind:value={() => list.query, (query) => ((list.query = query), selectFirstIfHidden())}
        {onkeydown}
      />
      {#if !list.query}<span class="dim small" aria-hidden="true">{chord("Mod+K")}</span>{/if}
    </div>
    {#if list.grouping === "origin" || hasOrigins}
      <Menu
        label={t("Group the list")}
        groups={[
          GROUPINGS.map(([by, label]) => ({
            label: (by === list.grouping ? "✓ " : "") + label,
            run: () => (list.grouping = by),
          })),
        ]}
      >
        <ListTree aria-hidden="true" />
      </Menu>
    {/if}
    <button class="button main" onclick={() => (app.dialog = { kind: "new" })}>{t("New skill")}</button>
  </div>
  <div class="line wrap chips">
    {#each chips as { mark, total } (mark)}
      <button class="chip" aria-pressed={list.marks.has(mark)} onclick={() => toggle(mark)}>
        <Tag {mark} word={words(mark, total)} />
      </button>
    {/each}
  </div>
</div>

<style>
  .tools {
    padding: 12px;
    display: grid;
    gap: 8px;
  }
  .search {
    position: relative;
    flex: 1;
  }
  .search span {
    position: absolute;
    right: 10px;
    top: 7px;
    pointer-events: none;
  }
  .chips {
    gap: 5px 6px;
  }
  .chip {
    display: flex;
    border-radius: 9px;
  }
  .chip:focus-visible {
    outline-offset: 2px;
  }
  .chip[aria-pressed="true"] {
    box-shadow: 0 0 0 1.5px var(--text);
  }
</style>
