<script lang="ts">
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import DraftSteps from "./DraftSteps.svelte";

  const workspace = useWorkspace();
  const answer = live(() => ({ ask: "drafts" }));
  let chosen = $state<string>();
  const current = $derived(answer.value?.find(({ id }) => id === chosen) ?? answer.value?.[0]);
  // A draft that arrives later must not take the place of the one being read.
  $effect(() => {
    if (current) chosen = current.id;
  });
</script>

<div class="master">
  <Loaded from={answer}>
    {#snippet children(drafts)}
      {#if current}
        <div class="split">
          <ul class="plain" aria-label={t("Drafts")}>
            {#each drafts as { id, name, at, installed, replaced } (id)}
              <li>
                <button class="choice" aria-current={id === current.id} onclick={() => (chosen = id)}>
                  <b class="clip">{name}</b><span class="dim small clip">
                    {installed && !replaced ? t("Installed") : when(at)}
                  </span>
                </button>
              </li>
            {/each}
          </ul>
          {#key `${current.id} ${current.installed}`}<DraftSteps draft={current} />{/key}
        </div>
      {:else}
        <Nothing
          text={t("No drafts. When a model proposes a skill through the Library, it waits here for you.")}
          step={t("Set up the Library")}
          onstep={() => workspace.go("library")}
        />
      {/if}
    {/snippet}
  </Loaded>
</div>
