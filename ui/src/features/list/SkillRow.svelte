<!-- The inside of one row of the list. Where the agents would crowd the name, they move down. -->
<script lang="ts">
  import type { AgentSummary, Row } from "../../backend";
  import Tag from "../../parts/Tag.svelte";
  import { useList } from "../../state/context";
  import { t } from "../../words";
  import About from "./About.svelte";
  import { gravest } from "./marks";
  import Marks from "./Marks.svelte";
  import Tick from "./Tick.svelte";

  const list = useList();

  const { row, index, agents, isCrowded }: { row: Row; index: number; agents: AgentSummary[]; isCrowded: boolean } =
    $props();
  const verdict = $derived(gravest(row));
  const ownWarning = $derived(list.agent !== null && verdict?.mark !== "warning" ? row.cells[0]?.warning : undefined);
</script>

<div class={["line wrap title", { whole: isCrowded }]}>
  <b class="name">{row.name}</b>
  {#if row.wins}<span class="dim aside">{t("wins over {total}", { total: row.wins })}</span>{/if}
  {#if row.copies}<span class="dim aside">{t("{total} copies", { total: row.copies.length + 1 })}</span>{/if}
  {#if list.can(row, "look")}<Tag mark="warning" word={t("Needs review")} />{/if}
  {#if ownWarning}<Tag mark="warning" word={ownWarning} />{/if}
  {#if verdict}<Tag {...verdict} />{/if}
</div>
<p class={["dim small clip", { beside: isCrowded }]} title={row.cause}>
  <About {row} text={row.cause ?? row.description.slice(0, 200)} />
</p>
<Marks {row} {index} {agents} />
<Tick {row} />

<style>
  .title {
    flex: 1 1 0;
    gap: 0 6px;
  }
  .whole,
  p {
    flex: 0 0 100%;
  }
  p {
    order: 1;
  }
  .beside {
    flex: 1 1 120px;
    order: 0;
  }
  .name {
    font-weight: 560;
    overflow-wrap: anywhere;
  }
  .aside {
    font-size: 11.5px;
  }
</style>
