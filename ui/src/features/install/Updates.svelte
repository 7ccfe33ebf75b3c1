<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Resolution, Upstream } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Nothing from "../../parts/Nothing.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import UpdateCard from "./UpdateCard.svelte";

  const app = useApp();
  const fetching = useFetching();

  const { children: progress }: { children: Snippet } = $props();
  const check = live(() => (fetching.hasChecked ? { ask: "updates" } : undefined));
  const clean = $derived(
    check.value?.filter(({ state, files }) => state === "available" && !files.some(({ conflict }) => conflict)) ?? [],
  );

  function update(chosen: Upstream[], settlements: Record<string, Resolution> = {}): void {
    const resolved = Object.fromEntries(chosen.map(({ skill }) => [skill, settlements]));
    const changesFiles = chosen.some(({ files }) => files.length > 0);
    app.dialog = {
      kind: "confirm",
      title: changesFiles ? t("Update {skills}", { skills: skillCount(chosen.length) }) : t("Record the source"),
      confirm: changesFiles ? t("Update") : t("Record"),
      intent: { do: "update", resolved },
    };
  }
</script>

<div class="line">
  <span class="dim">
    {t("An update is merged with your edits, your hide flag, your name for the skill and your own files.")}
  </span>
  <button class={["button end", { main: !fetching.hasChecked }]} onclick={() => fetching.checkUpdates([])}>
    {t("Check for updates")}
  </button>
  {#if clean.length > 1}<button class="button main" onclick={() => update(clean)}>
      {t("Update {skills}…", { skills: skillCount(clean.length) })}
    </button>{/if}
</div>
{@render progress()}
{#if check.failure}<p class="note bad" role="alert">{check.failure.message}</p>{/if}
{#each check.value ?? [] as upstream (upstream.skill)}
  <UpdateCard {upstream} onupdate={(settlements) => update([upstream], settlements)} />
{/each}
{#if check.value?.length === 0}<Nothing
    text={t("No skill has a recorded source yet.")}
    step={t("Install from a source")}
    onstep={() => (fetching.tab = "source")}
  />{/if}
