<!-- The main view: one agent's list beside the detail pane, or the matrix of all agents. -->
<script lang="ts">
  import Bulk from "../detail/Bulk.svelte";
  import Detail from "../detail/Detail.svelte";
  import Empty from "./Empty.svelte";
  import { list } from "./list.svelte";
  import Matrix from "./Matrix.svelte";
  import SkillList from "./SkillList.svelte";
  import Toolbar from "./Toolbar.svelte";

  const isMatrix = $derived(list.agent === null);
  const close = (): void => void ([list.selected, list.chosen] = [undefined, []]);
</script>

{#snippet detail()}
  {#if list.chosen.length > 1}
    <Bulk skills={list.chosen} />
  {:else if list.selected !== undefined}
    <Detail skill={list.selected} agent={list.agent ?? null} onclose={isMatrix ? close : undefined} />
  {:else}
    <p class="nothing">Select a skill to see what becomes of it.</p>
  {/if}
{/snippet}

{#if list.rows.length === 0}
  <Empty />
{:else}
  <div class={isMatrix ? "whole" : "panes"}>
    <section class="column" aria-label="Skills">
      <Toolbar />
      {#if list.items.length === 0}
        <p class="nothing">
          No skill matches. <button class="link" onclick={() => list.clearFilters()}>Show all</button>
        </p>
      {:else if isMatrix}
        <Matrix />
      {:else}
        <SkillList />
      {/if}
    </section>
    {#if !isMatrix || list.targets.length > 0}
      <section class={{ drawer: isMatrix }} aria-label="Details">{@render detail()}</section>
    {/if}
  </div>
{/if}

<style>
  .whole {
    height: 100%;
  }
  .column {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .drawer {
    position: absolute;
    inset: 0 0 0 auto;
    width: min(660px, 74%);
    background: var(--bg);
    border-left: 1px solid var(--edge);
    box-shadow: var(--lift);
  }
</style>
