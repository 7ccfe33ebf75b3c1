<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Settlement, Upstream } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Nothing from "../../parts/Nothing.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { t } from "../../words";
  import UpdateCard from "./UpdateCard.svelte";

  const app = useApp();
  const fetching = useFetching();

  const { children: progress }: { children: Snippet } = $props();
  const clean = $derived(
    fetching.upstreams?.filter(
      ({ state, files }) => state === "available" && !files.some(({ conflict }) => conflict),
    ) ?? [],
  );

  function update(chosen: Upstream[], settlements: Record<string, Settlement> = {}): void {
    const settled = Object.fromEntries(chosen.map(({ skill }) => [skill, settlements]));
    app.dialog = {
      kind: "confirm",
      title: t("Update {skills}", { skills: skillCount(chosen.length) }),
      confirm: t("Update"),
      intent: { do: "update", settled },
      ondone: () =>
        (fetching.upstreams = fetching.upstreams?.map((one) =>
          chosen.includes(one) ? { ...one, state: "current", files: [] } : one,
        )),
    };
  }
</script>

<div class="line">
  <span class="dim">
    {t("An update is merged with your edits, your hide flag, your name for the skill and your own files.")}
  </span>
  <button class={["button end", { main: !fetching.upstreams }]} onclick={() => fetching.checkUpdates([])}>
    {t("Check for updates")}
  </button>
  {#if clean.length > 1}<button class="button main" onclick={() => update(clean)}>
      {t("Update {skills}…", { skills: skillCount(clean.length) })}
    </button>{/if}
</div>
{@render progress()}
{#each fetching.upstreams ?? [] as upstream (upstream)}
  <UpdateCard {upstream} onupdate={(settlements) => update([upstream], settlements)} />
{/each}
{#if fetching.upstreams?.length === 0}<Nothing
    text={t("No skill has a recorded source yet.")}
    step={t("Install from a source")}
    onstep={() => (fetching.tab = "source")}
  />{/if}
