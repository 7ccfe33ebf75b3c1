<!-- The first cell of a row in the table: the name, its copies and its sets. -->
<script lang="ts">
  import type { Row } from "../../backend";
  import { copyCount } from "../../parts/format";
  import SetNames from "../../parts/SetNames.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import About from "./About.svelte";
  import Tick from "./Tick.svelte";

  const workspace = useWorkspace();
  const list = useList();

  const { row }: { row: Row } = $props();
  const sets = $derived(list.setsOf.get(row.name) ?? []);
  const differing = $derived(workspace.figures.get(row.name)?.differing);
</script>

<span class="name" title={row.description}>{row.name}</span>
{#if row.copies}<Tag mark="shadowed" word={copyCount(row.copies.length + 1, differing)} />{/if}
{#if list.can(row, "look")}<Tag mark="warning" word={t("Needs review")} />{/if}
<SetNames names={sets.filter((set) => set !== list.setFilter?.set)} />
<span class="about dim clip"><About {row} isNarrow text={row.description.slice(0, 120)} /></span>
<Tick {row} />

<style>
  .name {
    overflow-wrap: anywhere;
    font-weight: 520;
  }

  .about {
    flex: 1 1 0;
  }
</style>
