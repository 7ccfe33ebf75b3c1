<!-- The lines of the open skill that have what is being searched for. -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import { useList, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Several from "../../parts/Several.svelte";

  const workspace = useWorkspace();
  const list = useList();

  const { skill }: { skill: Handle } = $props();
  const text = $derived(list.lines?.text);
  const lines = live(() => (text === undefined ? undefined : { ask: "findIn", skill, text }));
</script>

{#if lines.value?.length}
  <section class="card" aria-label={t("Lines with “{text}”", { text })}>
    <b>{t("Lines with “{text}”", { text })}</b>
    <Several items={lines.value}>
      {#snippet children({ file, line, text })}
        <p class="line">
          <code>{text}</code>
          <button class="link path end" onclick={() => (workspace.editing = { skill, file, line })}>
            {file}:{line}
          </button>
        </p>
      {/snippet}
    </Several>
  </section>
{/if}

<style>
  section {
    display: grid;
    gap: 4px;
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .line {
    align-items: baseline;
  }
  .link {
    flex: none;
    max-width: 45%;
  }
</style>
