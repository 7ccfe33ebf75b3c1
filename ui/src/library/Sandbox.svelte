<script lang="ts">
  const { runner }: { runner: string } = $props();
</script>

{#if runner.trim()}
  <p class="note">Scripts run under your runner: {runner}</p>
{:else}
  <p class="note warn">This is no sandbox: scripts run with all of your rights.</p>
{/if}
