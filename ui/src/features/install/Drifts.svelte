<!-- How this machine differs from one manifest, and where a sync would fetch from. -->
<script lang="ts">
  import type { SetupStatus } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";

  const { status, onsync }: { status: SetupStatus; onsync: () => void } = $props();
  const canSync = $derived(status.drifts.some(({ syncMends }) => syncMends));
</script>

<div class="card">
  <div class="part line">
    <b class="clip">{t("{skills} in {source}", { skills: skillCount(status.skills), source: status.file })}</b>
    <span class="end"></span>
    {#if status.drifts.length === 0}
      <Tag mark="listed" word={t("Everything matches")} />
    {:else if canSync}
      <button class="button main" onclick={onsync}>
        {status.sources.length > 0 ? t("Fetch and sync…") : t("Sync…")}
      </button>
    {/if}
  </div>
  {#if canSync && status.sources.length > 0}
    <div class="part">
      <p class="dim">{t("Nothing has been fetched yet. A sync may fetch from:")}</p>
      {#each status.sources as source (source)}<p><code>{source}</code></p>{/each}
    </div>
  {/if}
  {#each status.drifts as { name, text, syncMends }, index (index)}
    <p class="part drift"><b>{name}</b><span class={{ dim: !syncMends }}>{text}</span></p>
  {/each}
</div>

<style>
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .drift {
    display: grid;
    grid-template-columns: minmax(120px, 25%) 1fr;
    gap: 12px;
    border-top: 1px solid var(--line);
  }
</style>
