<!-- What can be done with the ticked skills. Each choice makes one change, with one undo. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import { onFirstClick } from "../../parts/clicks";
  import { skillCount } from "../../parts/format";
  import type { MenuItem } from "../../parts/menu-item";
  import Menu from "../../parts/Menu.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { isRow } from "../../state/items";
  import { t } from "../../words";
  import { hide, share, switchTo } from "../changes/actions";
  import { hideMeaning, switchOffMeaning } from "../changes/meanings";
  import { exportAs, trashItem, unhideItem } from "../changes/menu";
  import { focusRows } from "./mouse";

  const workspace = useWorkspace();
  const list = useList();
  const skills = $derived(list.chosen);
  const hasMore = $derived(list.items.some((item) => isRow(item) && !list.isTicked(item.id)));
  const verified = $derived(workspace.agents.filter(({ version }) => version !== null));
  const shown = $derived(workspace.summary(workspace.agent));

  function switches(on: boolean): MenuItem[] {
    return (shown ? [shown] : verified).map(({ id, name }) => ({
      label: on ? t("Switch on in {agent}", { agent: name }) : t("Switch off in {agent}", { agent: name }),
      run: () => switchTo(workspace, on, skills, id),
    }));
  }
  const switchesOff = $derived(switches(false));
  const shares = $derived(
    verified.map(({ id, name }) => ({
      label: t("Share with {agent}", { agent: name }),
      run: () => share(workspace, skills, id),
    })),
  );
  const more = $derived([
    [unhideItem(workspace, skills), ...switches(true)],
    [exportAs(workspace, skills, "skills")],
    [trashItem(workspace, skills)],
  ]);

  function tickAll(): void {
    list.tickAll();
    focusRows();
  }

  function clear(): void {
    list.clearTicks();
    focusRows();
  }
</script>

{#snippet menu(label: string, items: MenuItem[])}
  <Menu {label} groups={[items]}>{label}<ChevronDown aria-hidden="true" /></Menu>
{/snippet}

<section aria-label={t("Selection")}>
  <div class="line wrap">
    <b role="status">{t("{skills} selected", { skills: skillCount(skills.length) })}</b>
    {#if hasMore}<button class="link" onclick={tickAll}>{t("Select all")}</button>{/if}
    <button class="link" onclick={clear}>{t("Select none")}</button>
    <div class="line end">
      {#if verified.length > 1}{@render menu(t("Share"), shares)}{/if}
      {#if switchesOff.length > 1}
        {@render menu(t("Switch off"), switchesOff)}
      {:else if switchesOff[0]}
        <button class="button" onclick={switchesOff[0].run}>{switchesOff[0].label}</button>
      {/if}
      <button class="button" onclick={onFirstClick(() => hide(workspace, skills, true))}>{t("Hide")}</button>
      <Menu label={t("More for the selection")} groups={more}><Ellipsis aria-hidden="true" /></Menu>
    </div>
  </div>
  <p class="dim small">{switchOffMeaning()} {hideMeaning()}</p>
</section>

<style>
  section {
    display: grid;
    gap: 4px;
    padding: 8px 12px;
    border-top: 1px solid var(--line);
    background: var(--side);
  }
  .wrap {
    gap: 4px 14px;
  }
  p {
    text-align: right;
  }
</style>
