<!-- A job's progress with Cancel, or its failure. Calls cost money, so the job ends with its place in the window. -->
<script lang="ts">
  import { onDestroy, untrack } from "svelte";
  import { t } from "../../words";
  import type { Job } from "./job.svelte";

  const { job }: { job: Job } = $props();
  onDestroy(untrack(() => job.cancel));
</script>

{#if job.isRunning}
  <p class="line" role="status">
    <progress value={job.total > 0 ? job.done : undefined} max={job.total || 1} aria-hidden="true"></progress>
    <span class="dim">
      {job.total > 0 ? t("{done} of {total} runs", { done: job.done, total: job.total }) : t("Asking…")}
    </span>
    <button type="button" class="button" onclick={job.cancel}>{t("Stop")}</button>
  </p>
{:else if job.failure}
  <p class="note bad" role="alert">{job.failure}</p>
{/if}

<style>
  progress {
    width: 140px;
    accent-color: var(--accent);
  }
</style>
