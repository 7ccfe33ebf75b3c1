<script lang="ts">
  import ListFilter from "~icons/lucide/list-filter";
  import ListTree from "~icons/lucide/list-tree";
  import { MediaQuery } from "svelte/reactivity";
  import type { Ability } from "../../backend";
  import { ABILITIES } from "../../parts/abilities";
  import { chord } from "../../parts/keyboard";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import SetBar from "../sets/SetBar.svelte";
  import { chipsOf } from "./chips";
  import Filters from "./Filters.svelte";
  import { focusRows } from "./mouse";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  const GROUPINGS = [
    ["source", t("By source folder")],
    ["origin", t("By package, plugin or repository")],
  ] as const;
  const canGroup = $derived(list.grouping === "origin" || list.rows.some((row) => row.origin));
  const chips = $derived(chipsOf(list));
  /** In a small window the chips would take the room of several rows, so they fold into a menu. */
  const isSmall = new MediaQuery("(max-width: 1100px), (max-height: 700px)");

  const choice = (label: string, isOn: boolean, run: () => unknown): MenuItem => ({
    label: isOn ? `✓ ${label}` : label,
    run,
  });
  const filters = $derived(chips.map(({ words, isOn, toggle }) => choice(words, isOn, toggle)));
  const abilities = $derived(
    (Object.keys(ABILITIES) as Ability[]).map((ability) => {
      const isOn = list.abilityFilter === ability;
      return choice(ABILITIES[ability](), isOn, () => list.filterByAbility(isOn ? undefined : ability));
    }),
  );
  const sets = $derived(
    workspace.sets.length === 0 ? [] : [...workspace.sets.map(({ name }) => name), null].map(setChoice),
  );

  function setChoice(set: string | null): MenuItem {
    const isOn = list.setFilter?.set === set;
    return choice(set ?? t("In no set"), isOn, () => list.filterBy(isOn ? undefined : { set }));
  }

  const groupings = $derived(
    GROUPINGS.map(([by, label]) => choice(label, by === list.grouping, () => (list.grouping = by))),
  );

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Escape") list.clearFilters();
    else if (event.key === "ArrowDown" || event.key === "Enter") focusRows();
    else return;
    event.preventDefault();
  }
</script>

<div class="tools">
  <div class="line">
    <div class="search">
      <TextBox
        id="search"
        placeholder={t("Search skills")}
        aria-label={t("Search skills")}
        bind:value={() => list.query, (query) => list.setQuery(query)}
        {onkeydown}
      />
      {#if !list.query && !isSmall.current}<span class="dim small" aria-hidden="true">{chord("Mod+K")}</span>{/if}
    </div>
    {#if isSmall.current}
      <Menu label={t("Filter")} groups={[filters, sets, abilities, canGroup ? groupings : []]}>
        <ListFilter aria-hidden="true" />
      </Menu>
    {:else}
      <Menu label={t("Filter")} groups={[sets, abilities]}><ListFilter aria-hidden="true" /></Menu>
      {#if canGroup}<Menu label={t("Group the list")} groups={[groupings]}><ListTree aria-hidden="true" /></Menu>{/if}
    {/if}
    <button class="button main" onclick={() => (app.dialog = { kind: "new" })}>{t("New skill")}</button>
  </div>
  {#if list.setFilter}<SetBar name={list.setFilter.set} />{/if}
  <Filters chips={isSmall.current ? chips.filter(({ isOn }) => isOn) : chips} />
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
</style>
