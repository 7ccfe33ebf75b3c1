<!-- The first cell of a row in the matrix: the name, its copies and its sets. -->
<script lang="ts">
  import type { Row } from "../../backend";
  import SetNames from "../../parts/SetNames.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Tick from "./Tick.svelte";

  const workspace = useWorkspace();
  const list = useList();

  const { row }: { row: Row } = $props();

  function copies(total: number): string {
    const differing = workspace.figures.get(row.name)?.differing;
    if (!differing) return t("{total} copies", { total });
    return t("{total} copies, {differing, plural, one {# differs} other {# differ}}", { total, differing });
  }
</script>

<span class="name clip" title={row.description}>{row.name}</span>
{#if row.copies}<Tag mark="shadowed" word={copies(row.copies.length + 1)} />{/if}
<SetNames names={list.setsOf.get(row.name) ?? []} />
<span class="about dim clip">{row.description.slice(0, 120)}</span>
<Tick {row} />

<style>
  .name {
    font-weight: 520;
  }
  .about {
    flex: 1 1 0;
  }
</style>
