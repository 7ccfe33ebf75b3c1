<!-- A failure, or the notes on a change that needed no dialog. -->
<script lang="ts">
  import X from "~icons/lucide/x";
  import { useApp, useWorkspace } from "../state/context";
  import { t } from "../words";

  const app = useApp();
  const workspace = useWorkspace();
  /** The selection's bar has its buttons where this would be. */
  const hasBar = $derived(workspace.view === "skills" && workspace.list.chosen.length > 0);

  $effect(() => {
    if (app.toast?.failed !== false) return;
    const timer = setTimeout(() => (app.toast = undefined), 10_000);
    return () => clearTimeout(timer);
  });
</script>

{#if app.toast}
  <div class={["toast note line", { bad: app.toast.failed, raised: hasBar }]} role="alert">
    <div>
      {#each app.toast.lines.slice(0, 5) as line, index (index)}<p>{line}</p>{/each}
    </div>
    <button class="end" aria-label={t("Dismiss")} onclick={() => (app.toast = undefined)}><X /></button>
  </div>
{/if}

<style>
  .toast {
    position: fixed;
    right: 16px;
    bottom: 42px;
    z-index: 6;
    max-width: 480px;
    align-items: start;
    border: 1px solid var(--edge);
    box-shadow: var(--lift);
  }
  .raised {
    bottom: 120px;
  }
  button {
    flex: none;
    padding-top: 2px;
  }
</style>
