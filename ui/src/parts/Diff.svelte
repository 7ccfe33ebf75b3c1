<!-- Two texts side by side, or one above the other where only one side has anything. -->
<script lang="ts">
  import type { DiffLine, DiffRow } from "../backend";
  import { t } from "../words";

  const { rows, heads }: { rows: DiffRow[]; heads?: [string, string] } = $props();
  const hasOld = $derived(heads !== undefined || rows.some((row) => row.old));
  const hasNew = $derived(heads !== undefined || rows.some((row) => row.new));

  const changesUnseen = ({ old, new: next }: DiffRow): boolean =>
    [old, next].every((line) => line?.parts.some(([marked, part]) => marked && part.includes("•")));
</script>

{#snippet side(line: DiffLine | null, change: "removed" | "added" | false)}
  <div class={["side", line && change]}>
    <span class="sign">{line && change ? (change === "added" ? "+" : "−") : ""}</span>
    <!-- prettier-ignore -->
    <pre>{#each line?.parts ?? [] as [marked, part], index (index)}{#if marked}<mark>{part}</mark>{:else}{part}{/if}{/each}</pre>
  </div>
{/snippet}

<div class={["diff", { both: hasOld && hasNew }]}>
  {#each heads ?? [] as head, index (index)}<div class="head clip" title={head}>{head}</div>{/each}
  {#each rows as row, index (index)}
    {#if row.old || row.new}
      {#if hasOld}{@render side(row.old, row.changed && "removed")}{/if}
      {#if hasNew}{@render side(row.new, row.changed && "added")}{/if}
      {#if changesUnseen(row)}<div class="gap dim small">{t("The masked value changes.")}</div>{/if}
    {:else}
      <div class="gap dim">⋯</div>
    {/if}
  {/each}
</div>

<style>
  .diff {
    display: grid;
  }
  .both {
    grid-template-columns: 1fr 1fr;
  }
  .head {
    font-size: 12px;
    font-weight: 520;
    padding: 6px 14px;
    border-bottom: 1px solid var(--line);
  }
  .side {
    display: flex;
    padding: 1px 10px 1px 0;
    min-height: 20px;
  }
  .sign {
    flex: none;
    width: 14px;
    text-align: center;
    font: 11.5px/1.6 var(--mono);
    color: var(--dim);
    -webkit-user-select: none;
    user-select: none;
  }
  .gap {
    grid-column: 1 / -1;
    padding-left: 14px;
    background: var(--side);
  }
  .removed {
    background: var(--bad-bg);
  }
  .added {
    background: var(--ok-bg);
  }
  mark {
    color: inherit;
    border-radius: 2px;
    background: var(--added-word);
  }
  .removed mark {
    background: var(--removed-word);
  }
</style>
