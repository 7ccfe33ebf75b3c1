<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import { MediaQuery } from "svelte/reactivity";
  import type { Ability } from "../../backend";
  import { ABILITIES } from "../../parts/abilities";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import SetBar from "../sets/SetBar.svelte";
  import AgentChoice from "./AgentChoice.svelte";
  import { chipsOf } from "./chips";
  import Filters from "./Filters.svelte";
  import { focusRows } from "./mouse";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  const chips = $derived(chipsOf(list));
  /** In a small window the chips would take the room of several rows, so only the menu has them all. */
  const isSmall = new MediaQuery("(max-width: 1100px), (max-height: 700px)");
  const shownChips = $derived(chips.filter(({ mark, isOn }) => isOn || (!isSmall.current && mark !== "listed")));

  const choice = (label: string, isOn: boolean, run: () => unknown): MenuItem => ({ label, isOn, run });
  const statuses = $derived(chips.map(({ words, isOn, toggle }) => choice(words, isOn, toggle)));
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

  const layouts = $derived([
    choice(t("List"), !list.isTable, () => workspace.showTable(false)),
    choice(t("Table of all agents"), list.isTable, () => workspace.showTable(true)),
  ]);
  const groupings = $derived([
    choice(t("By source folder"), list.grouping === "source", () => (list.grouping = "source")),
    choice(t("By package, plugin or repository"), list.grouping === "origin", () => (list.grouping = "origin")),
  ]);
  const more = [
    choice(t("Prompt preview"), false, () => workspace.go("prompt")),
    choice(t("Add a folder…"), false, () => (app.dialog = { kind: "folder", purpose: "add-folder" })),
  ];

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Escape") list.clearFilters();
    else if (event.key === "ArrowDown" || event.key === "Enter") focusRows();
    else return;
    event.preventDefault();
  }
</script>

{#snippet menu(label: string, groups: MenuItem[][])}
  <Menu {label} {groups} align="start">{label}<ChevronDown aria-hidden="true" /></Menu>
{/snippet}

{#snippet collisions()}
  {#if workspace.collisions > 0}
    <button class="link small" onclick={() => workspace.go("collisions")}>
      {t("{total, plural, one {# name collision} other {# name collisions}}", { total: workspace.collisions })}
    </button>
  {/if}
{/snippet}

<div class={["tools", { tight: list.isShort }]}>
  <div class="line wrap">
    <AgentChoice />
    {@render menu(t("View"), [workspace.agents.length > 1 ? layouts : [], groupings, more])}
    {#if list.isShort}{@render collisions()}{/if}
    <button class="button main end" onclick={() => (app.dialog = { kind: "new" })}>{t("New skill")}</button>
  </div>
  <div class="line">
    <TextBox
      id="search"
      placeholder={t("Filter by name or text")}
      aria-label={t("Filter the list")}
      bind:value={() => list.query, (query) => list.setQuery(query)}
      {onkeydown}
    />
    {@render menu(t("Filter"), [statuses, sets, abilities])}
  </div>
  {#if list.setFilter}<SetBar name={list.setFilter.set} />{/if}
  {#if shownChips.length > 0 || (workspace.collisions > 0 && !list.isShort)}
    <div class="line wrap chips">
      <Filters chips={shownChips} />
      {#if !list.isShort}{@render collisions()}{/if}
    </div>
  {/if}
</div>

<style>
  .tools {
    padding: 12px 12px 10px;
    display: grid;
    gap: 8px;
  }
  .chips {
    gap: 5px 6px;
  }
  .tight {
    padding: 4px 8px;
    gap: 4px;
  }
</style>
