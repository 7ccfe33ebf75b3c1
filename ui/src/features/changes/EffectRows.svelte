<!-- One outcome for each name and agent. -->
<script lang="ts">
  import type { Effect } from "../../backend";
  import Long from "../../parts/Long.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";

  const workspace = useWorkspace();

  const { effects, label }: { effects: Effect[]; label: string } = $props();

  /** Agents that fare alike share a row. */
  const rows = $derived.by(() => {
    const rows: Record<string, Effect & { agents: string[] }> = {};
    for (const effect of effects) {
      const { path, before, after } = effect;
      const key = JSON.stringify([path, before, after?.status, after?.cause]);
      const row = (rows[key] ??= { ...effect, agents: [] });
      row.agents.push(workspace.nameOf(effect.agent));
    }
    return Object.values(rows);
  });
</script>

<Long items={rows}>
  {#snippet children(shown)}<table class="rows" aria-label={label}>
      <tbody>
        {#each shown as { agents, path, before, after }, index (index)}
          <tr>
            <th>{listed(agents)}</th>
            <td>
              <div class="path">{path.replace(/\/SKILL\.md$/, "")}</div>
              {#if after?.cause}<div class="small"><Sentence text={after.cause} /></div>{/if}
            </td>
            <td class="tight">
              <div class="line">
                <span class="end"></span>
                {#if before && before !== after?.status}<Tag mark={before} /><span
                    class="dim"
                    role="img"
                    aria-label={t("becomes")}
                  >
                    →
                  </span>{/if}
                <Tag mark={after?.status ?? null} word={after ? undefined : t("Gone")} />
              </div>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>{/snippet}
</Long>

<style>
  table :is(th, td) {
    vertical-align: top !important;
  }
  th {
    width: 26%;
  }
  td {
    overflow-wrap: anywhere;
  }
  .line {
    gap: 4px;
  }
</style>
