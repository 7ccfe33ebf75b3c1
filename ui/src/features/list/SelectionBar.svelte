<!-- What can be done with the ticked skills. Each choice makes one change, with one undo. -->
<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import Ellipsis from "~icons/lucide/ellipsis";
  import { onFirstClick } from "../../parts/clicks";
  import { skillCount } from "../../parts/format";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { isRow } from "../../state/items";
  import { t } from "../../words";
  import { hide, keepOne, shareWithAgents, switchInAgents, switchTo } from "../changes/actions";
  import { hideMeaning, switchOffMeaning } from "../changes/meanings";
  import { exportAs, trashItem, unhideItem } from "../changes/menu";
  import { addToSetMenu, changeSet } from "../sets/actions";
  import { focusRows } from "./mouse";

  const workspace = useWorkspace();
  const list = useList();
  const skills = $derived(list.chosen);
  const hasMore = $derived(list.items.some((item) => isRow(item) && !list.isTicked(item.id)));
  const files = $derived(list.withCopies(skills));
  const shown = $derived(workspace.summary(workspace.agent));

  /** In one agent's list the rows are files, and for all agents they are names. */
  function switches(on: boolean): MenuItem[] {
    const several = {
      label: on ? t("Switch on…") : t("Switch off…"),
      run: () => switchInAgents(workspace, on, skills),
    };
    if (!shown) return [several];
    const agent = shown.name;
    const own = {
      label: on ? t("Switch on in {agent}", { agent }) : t("Switch off in {agent}", { agent }),
      run: () => switchTo(workspace, on, skills, shown.id),
    };
    if (workspace.agents.length < 2) return [own];
    return [own, { ...several, label: on ? t("Switch on in several agents…") : t("Switch off in several agents…") }];
  }
  const switchesOff = $derived(switches(false));
  const shares = $derived([
    { label: t("Share with agents…"), run: () => shareWithAgents(workspace, skills) },
    {
      label: t("Keep one copy for every agent…"),
      meaning: t("Identical copies become links, and agents that lack a skill get it."),
      run: () => keepOne(workspace, skills, false),
    },
  ]);
  const more = $derived([
    [unhideItem(workspace, files), ...switches(true)],
    [
      { label: t("Run their examples…"), run: () => (workspace.app.dialog = { kind: "test", skills: files }) },
      exportAs(workspace, skills, "skills"),
    ],
    [trashItem(workspace, files)],
  ]);

  async function takeOut(set: string): Promise<void> {
    const remove = list.shown.filter(({ id }) => list.isTicked(id)).map(({ name }) => name);
    await changeSet(workspace, set, { remove });
  }

  function tickAll(): void {
    list.tickAll();
    focusRows();
  }

  function clear(): void {
    list.clearTicks();
    focusRows();
  }
</script>

{#snippet menu(label: string, groups: MenuItem[][])}
  <Menu {label} {groups}>{label}<ChevronDown aria-hidden="true" /></Menu>
{/snippet}

<section class="selection" aria-label={t("Selection")}>
  <div class="line wrap">
    <b role="status">{t("{skills} selected", { skills: skillCount(skills.length) })}</b>
    {#if hasMore}<button class="link" onclick={tickAll}>{t("Select all")}</button>{/if}
    <button class="link" onclick={clear}>{t("Select none")}</button>
    <div class="line wrap end">
      {#if list.setFilter?.set}
        {const set = $derived(list.setFilter.set)}
        <button class="button" onclick={onFirstClick(() => takeOut(set))}>{t("Take out of the set")}</button>
      {/if}
      {@render menu(t("Add to a set"), addToSetMenu(workspace, skills))}
      {#if workspace.agents.length > 1}{@render menu(t("Share"), [shares])}{/if}
      {#if switchesOff.length > 1}
        {@render menu(t("Switch off"), [switchesOff])}
      {:else if switchesOff[0]}
        <button class="button" onclick={switchesOff[0].run}>{switchesOff[0].label}</button>
      {/if}
      <button class="button" onclick={onFirstClick(() => hide(workspace, files, true))}>{t("Hide")}</button>
      <Menu label={t("More for the selection")} groups={more}><Ellipsis aria-hidden="true" /></Menu>
    </div>
  </div>
  {#if !list.isShort}<p class="dim small">{switchOffMeaning()} {hideMeaning()}</p>{/if}
</section>
