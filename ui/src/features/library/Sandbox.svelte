<script lang="ts">
  import { t } from "../../words";
  const { runner }: { runner: string } = $props();
</script>

{#if runner.trim()}
  <p class="note">{t("Scripts run under your runner: {runner}", { runner })}</p>
{:else}
  <p class="note warn">{t("This is not a sandbox: scripts run with all your permissions.")}</p>
{/if}
