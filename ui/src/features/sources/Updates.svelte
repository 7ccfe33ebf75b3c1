<!-- The last check for updates: what has one first, then what could not be checked, and the rest folded. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Upstream } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { skillCount, when } from "../../parts/format";
  import Long from "../../parts/Long.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useApp, useFetching, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import UpdateCard from "./UpdateCard.svelte";

  const app = useApp();
  const workspace = useWorkspace();
  const fetching = useFetching();

  const { children: progress }: { children: Snippet } = $props();
  const sources = live(() => ({ ask: "sources" }));
  const unchecked = $derived(sources.value?.filter(({ unchecked }) => unchecked !== null) ?? []);
  const { upstreams, available, checkedAt } = $derived(fetching);
  /** A skill that has just been given a source has that to record, even if it is up to date. */
  const isQuiet = ({ state, skill }: Upstream): boolean => state === "current" && skill !== fetching.givenASource;
  const rank = ({ state, new: news }: Upstream): number => (news.needs_look ? 0 : state === "available" ? 1 : 2);
  const cards = $derived(upstreams.filter((one) => !isQuiet(one)).sort((one, other) => rank(one) - rank(other)));
  const current = $derived(upstreams.filter(isQuiet));

  function update(chosen: Upstream[]): void {
    const resolved = Object.fromEntries(
      chosen.map(({ skill, files }) => [skill, fetching.merges.settlements(skill, files) ?? {}]),
    );
    const changesFiles = chosen.some(({ files }) => files.length > 0);
    app.dialog = {
      kind: "confirm",
      title: (preview) =>
        changesFiles
          ? t("Update {skills}", { skills: skillCount(preview?.skills ?? chosen.length) })
          : t("Record the source"),
      confirm: changesFiles ? t("Update") : t("Record"),
      intent: { do: "update", resolved },
    };
  }
</script>

<div class="line wrap">
  <label class="line">
    <input
      type="checkbox"
      name="daily"
      checked={workspace.overview?.checksUpdates}
      onchange={({ currentTarget }) => workspace.set({ set: "check-updates", on: currentTarget.checked })}
    />
    {t("Look for updates at start and daily")}
  </label>
  <span class="end dim">
    {#if fetching.isCheckingQuietly}{t("Checking…")}{:else if checkedAt}{t("Checked {time}", {
        time: when(checkedAt),
      })}{/if}
  </span>
  <button class={["button", { main: available.length === 0 }]} onclick={() => fetching.checkUpdates([])}>
    {t("Check for updates")}
  </button>
  {#if available.length > 1}
    <button class="button main" onclick={() => update(available)}>{t("Update all…")}</button>
  {/if}
</div>
{@render progress()}
{#if fetching.updates.failure}<p class="note bad" role="alert">
    <Sentence text={fetching.updates.failure.message} />
  </p>{/if}
{#if upstreams.length === 0 && fetching.bytes === undefined}
  {#if checkedAt && sources.value?.every(({ kind }) => kind !== "installed")}
    <Nothing
      text={t("No skill has a recorded source yet.")}
      step={t("Install from a source")}
      onstep={() => (fetching.tab = "source")}
    />
  {:else}
    <p class="dim">
      {t("A check asks each source what it holds now, and changes nothing.")}
      {t("An update is merged with your edits, your hide flag, your name for the skill and your own files.")}
    </p>
  {/if}
{/if}
<Long items={cards}>
  {#snippet children(shown)}
    {#each shown as upstream (upstream.skill)}
      <UpdateCard {upstream} onupdate={() => update([upstream])} />
    {/each}
  {/snippet}
</Long>
{#snippet rows(all: [string, string][])}
  <Long items={all}>
    {#snippet children(shown)}
      {#each shown as [name, text], index (index)}<p class="row">
          <b>{name}</b><span class="dim"><Sentence {text} /></span>
        </p>{/each}
    {/snippet}
  </Long>
{/snippet}
{#if current.length > 0}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{t("{total, plural, one {# skill is} other {# skills are}} up to date", {
        total: current.length,
      })}{/snippet}
    {@render rows(current.map(({ name, source, notes }) => [name, [source, ...notes].join(" · ")]))}
  </Disclosure>
{/if}
{#if unchecked.length > 0}
  <Disclosure class="card" startsOpen={unchecked.length <= 5}>
    {#snippet title()}{t("{total, plural, one {# source} other {# sources}} cannot be checked from here", {
        total: unchecked.length,
      })}{/snippet}
    {@render rows(unchecked.map(({ title, unchecked }) => [title, unchecked ?? ""]))}
  </Disclosure>
{/if}

<style>
  .row {
    display: grid;
    grid-template-columns: minmax(120px, 30%) minmax(0, 1fr);
    gap: 12px;
    padding: 6px 14px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  b {
    font-weight: 520;
  }
</style>
