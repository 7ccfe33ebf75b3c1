<!-- The Versions tab of a skill's page. -->
<script lang="ts">
  import { ask, type Handle } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Versions from "./Versions.svelte";

  const workspace = useWorkspace();

  const { skill }: { skill: Handle } = $props();
  const id = live(() => ({ ask: "versionsId", skill }));
  const keeping = live(() => ({ ask: "keeping" }));
  let hasRecorded = $state(false);

  $effect(() => {
    if (id.value === null && !hasRecorded) {
      void workspace.app.attempt(ask({ ask: "recordNow" })).then(() => (hasRecorded = true));
    }
  });
</script>

{#if keeping.value?.isOn === false}
  <p class="note line">
    {t("Version history is off, so changes made outside Skillscope are not shown or kept.")}
    <button class="link end" onclick={() => workspace.set({ set: "keep-versions", on: true })}>
      {t("Keep versions")}
    </button>
  </p>
{/if}
<Loaded from={id}>
  {#snippet children(id)}
    {#if id !== null}
      {#key id}<Versions skill={id} />{/key}
    {:else}
      <p class="note">{hasRecorded ? t("No version of it is kept.") : t("Recording the first version…")}</p>
    {/if}
  {/snippet}
</Loaded>
