<!-- The line in Activity that says how the home stands against its place, and leads to the details. -->
<script lang="ts">
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { summary } from "./summary";

  const workspace = useWorkspace();
  const { syncing } = workspace;

  const { isCurrent, onclick, onsync }: { isCurrent: boolean; onclick: () => void; onsync: () => unknown } = $props();
  const place = $derived(workspace.overview?.syncWith);
  let now = $state(Date.now());
  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 60_000);
    return () => clearInterval(timer);
  });

  function words(): string {
    if (!place) return t("Keep your skills the same on other machines…");
    if (syncing.failure) return t("The sync with {place} has failed", { place });
    return syncing.status ? summary(syncing.status, now) : t("Not compared with {place} yet", { place });
  }
</script>

<div class={["line", { warn: place && (syncing.failure ?? syncing.waiting > 0) }]}>
  <button class={["choice", place ? { dim: !isCurrent } : "offer"]} aria-current={isCurrent} {onclick}>
    {words()}
  </button>
  {#if place || syncing.isRunning}<button
      class="button fixed"
      onclick={() => (syncing.isRunning ? syncing.cancel() : onsync())}
    >
      {syncing.isRunning ? t("Cancel the sync") : t("Sync")}
    </button>{/if}
</div>

<style>
  div {
    padding-right: 14px;
  }
  .choice {
    flex: 1;
    min-width: 0;
    padding: 10px 14px;
    overflow-wrap: anywhere;
  }
  div:has([aria-current="true"]) {
    background: var(--pick);
  }
  div.warn {
    background: var(--warn-bg);
  }
  .warn .choice {
    color: var(--text);
    background: none;
  }
  .offer {
    color: var(--accent);
    font-weight: 520;
  }
</style>
