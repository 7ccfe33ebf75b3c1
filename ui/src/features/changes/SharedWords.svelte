<!-- The skills that share the words of a description being typed. It predicts nothing. -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const PAUSE_MS = 200;
  const { skill, description }: { skill: Handle | null; description: string } = $props();
  const agent = $derived(workspace.agentOr(workspace.summary(workspace.agent)));
  let rested = $state("");
  const neighbours = live(() => (rested ? { ask: "sharingWords", agent, skill, description: rested } : undefined));

  $effect(() => {
    const typed = description;
    const timer = setTimeout(() => (rested = typed), PAUSE_MS);
    return () => clearTimeout(timer);
  });
</script>

{#if neighbours.value?.length}
  <section class="small" aria-label={t("Skills that share its words")}>
    <p class="dim">{t("Skills that share its words")}</p>
    {#each neighbours.value as { id, name, words } (id)}
      <p class="clip"><b>{name}</b> <span class="dim">{words.join(", ")}</span></p>
    {/each}
  </section>
{/if}
