<!-- Skills to tick, with a filter by name. -->
<script lang="ts">
  import type { SvelteSet } from "svelte/reactivity";
  import { VList } from "virtua/svelte";
  import type { Handle, Row } from "../../backend";
  import { skillCount } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { toggle } from "../../parts/toggle";
  import { fold } from "../../state/filter";
  import { t } from "../../words";

  const ROW = 28;
  const ROWS_IN_SIGHT = 6;

  const { rows, picked }: { rows: Row[]; picked: SvelteSet<Handle> } = $props();
  let query = $state("");
  const found = $derived(rows.filter(({ name }) => fold(name).includes(fold(query).trim())));
</script>

<div class="line">
  <TextBox name="among" placeholder={t("Filter by name")} aria-label={t("Filter by name")} bind:value={query} />
  <span class="dim fixed" role="status">{t("{skills} selected", { skills: skillCount(picked.size) })}</span>
</div>
<div class="card">
  {#if found.length === 0}<p class="dim none">{t("No skill matches.")}</p>{/if}
  <VList
    data={found}
    getKey={({ id }) => id}
    itemSize={ROW}
    style="height: {ROW * Math.min(ROWS_IN_SIGHT, found.length)}px"
  >
    {#snippet children({ id, name, description })}
      <label class="line" style:height="{ROW}px">
        <input type="checkbox" aria-label={name} checked={picked.has(id)} onchange={() => toggle(picked, id)} />
        <span class="fixed">{name}</span><span class="dim small clip">{description.slice(0, 200)}</span>
      </label>
    {/snippet}
  </VList>
</div>

<style>
  label {
    padding: 0 14px;
  }
  .none {
    padding: 5px 14px;
  }
</style>
