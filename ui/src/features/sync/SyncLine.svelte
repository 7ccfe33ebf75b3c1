<!-- The line in Activity that says how the home stands against its place, and leads to the details. -->
<script lang="ts">
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { summary } from "./summary";

  const workspace = useWorkspace();
  const { syncing } = workspace;

  const { isCurrent, onclick }: { isCurrent: boolean; onclick: () => void } = $props();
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

<button
  class={["choice", { dim: !isCurrent, warn: place && (syncing.failure ?? syncing.waiting > 0) }]}
  aria-current={isCurrent}
  {onclick}
>
  {words()}
</button>

<style>
  button {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .warn {
    color: var(--text);
    background: var(--warn-bg);
  }
</style>
