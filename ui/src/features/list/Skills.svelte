<!-- The main view: the list beside the overview or the open skill, or the table of all agents. -->
<script lang="ts">
  import { tick } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import Nothing from "../../parts/Nothing.svelte";
  import Splitter from "../../parts/Splitter.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Empty from "./Empty.svelte";
  import { focusRows } from "./mouse";
  import SkillList from "./SkillList.svelte";
  import Table from "./Table.svelte";
  import Toolbar from "./Toolbar.svelte";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  /** The first paint does without them. */
  const { later }: { later?: typeof import("./later") } = $props();
  const isNarrow = new MediaQuery("max-width: 860px");
  const isShort = new MediaQuery("max-height: 520px");
  const isInSight = $derived(workspace.view === "skills");
  /** In a narrow window, an open skill lies over the whole list. */
  const isCovered = $derived(list.isNarrow && list.selected !== undefined);
  const showsFigures = $derived(isInSight && (list.isTable || list.selected !== undefined));

  $effect.pre(() => {
    list.isNarrow = isNarrow.current;
    list.isShort = isShort.current;
  });

  $effect(() => {
    void workspace.revision;
    if (!showsFigures) return;
    const timer = setTimeout(workspace.allFigures.refresh, 100);
    return () => clearTimeout(timer);
  });

  async function closeCard(): Promise<void> {
    list.card = undefined;
    // The card holds the focus for as long as it is there.
    await tick();
    focusRows();
  }

  async function close(): Promise<void> {
    list.selected = undefined;
    await tick();
    focusRows();
  }

  function onkeydown({ key, defaultPrevented }: KeyboardEvent): void {
    if (key === "Escape" && !defaultPrevented && isCovered) void close();
  }

  $effect(() => {
    if (isCovered) document.querySelector<HTMLElement>(".drawer")?.focus();
  });
</script>

{#snippet detail()}
  {#if later && list.selected !== undefined}
    <later.Detail skill={list.selected} agent={list.agent ?? null} onclose={close} />
  {:else if later}
    <later.Overview isBeside />
  {/if}
{/snippet}

{#if list.rows.length === 0}
  {#if isInSight}<Empty />{/if}
{:else}
  <div class="column">
    <div class={["above", { panes: list.isSplit }]}>
      <section class="column" aria-label={t("Skills")} inert={isCovered}>
        <Toolbar />
        {#if later && isInSight}<later.Finder />{/if}
        {#if list.items.length === 0 && list.wanted !== undefined && !list.lines}
          <p class="nothing" role="status">{t("Searching inside the skills…")}</p>
        {:else if list.items.length === 0}
          <Nothing text={t("No skill matches.")} step={t("Show all")} onstep={() => list.clearFilters()} />
        {:else if list.isTable}
          <Table />
        {:else}
          <SkillList />
        {/if}
      </section>
      {#if list.isSplit}<Splitter
          pane="list"
          label={t("Width of the list")}
          least={260}
          most={720}
          kept={app.panes.list}
          onresize={app.resize}
        />{/if}
      {#each list.menu ? [list.menu] : [] as menu (menu)}{#await import("./RowMenu.svelte") then { default: RowMenu }}<RowMenu
            {...menu}
          />{/await}{/each}
      {#each list.card ? [list.card] : [] as card (card)}
        {#await import("./CellCard.svelte") then { default: CellCard }}<CellCard
            {...card}
            onclose={closeCard}
          />{/await}
      {/each}
      {#if isInSight && (list.isSplit || list.selected !== undefined)}
        <!-- svelte-ignore a11y_no_noninteractive_element_interactions (it has the keys while it covers the list) -->
        <section
          tabindex="-1"
          {onkeydown}
          class={{ drawer: !list.isSplit, whole: isCovered }}
          aria-label={list.selected === undefined ? t("Overview") : t("Details")}
        >
          {@render detail()}
        </section>
      {/if}
    </div>
    {#if later && isInSight && list.chosen.length > 0}<later.SelectionBar />{/if}
  </div>{/if}

<style>
  .above {
    position: relative;
    flex: 1;
    height: 0;
  }
  .column {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .column :global(#rows) {
    flex: 1;
    min-height: 0;
    overflow: var(--sideways, hidden) auto;
    contain: strict;
    outline: none;
    -webkit-user-select: none;
    user-select: none;
    cursor: default;
  }
  .column :global(#rows:focus-visible .cursor) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  section {
    outline: none;
  }
  .drawer.whole {
    width: 100%;
  }
  .drawer {
    z-index: 2;
    position: absolute;
    inset: 0 0 0 auto;
    width: min(560px, 100%);
    background: var(--bg);
    border-left: 1px solid var(--edge);
    box-shadow: var(--lift);
  }
</style>
