<!-- A job's progress with Stop, or why it has no answer. -->
<script lang="ts">
  import Sentence from "../../parts/Sentence.svelte";
  import type { Job } from "../../state/trials.svelte";
  import { t } from "../../words";

  const { job }: { job: Pick<Job, "isRunning" | "wasStopped" | "done" | "total" | "failure" | "cancel"> } = $props();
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
  <p class="note bad" role="alert"><Sentence text={job.failure} /></p>
{:else if job.wasStopped}
  <p class="note" role="status">{t("You stopped it, so it has no result.")}</p>
{/if}

<style>
  progress {
    width: 140px;
    accent-color: var(--accent);
  }
</style>
