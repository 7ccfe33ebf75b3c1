<!-- The skills in a fetched source: tick those to install, and read any of them. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import type { Fetched } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import { toggle } from "../../parts/toggle";
  import { useApp, useFetching } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Reading from "../reading/Reading.svelte";

  const app = useApp();
  const fetching = useFetching();

  const { fetched }: { fetched: Fetched } = $props();
  const offers = $derived(fetched.offers);
  const ticked = new SvelteSet(untrack(() => (offers.length === 1 ? [0] : [])));
  let shown = $state(0);
  const answer = live(() => ({ ask: "offer", offer: shown }));

  function tickAll(on: boolean): void {
    ticked.clear();
    if (on) for (const index of offers.keys()) ticked.add(index);
  }
</script>

<div class="line">
  <label class="line">
    <input
      type="checkbox"
      name="all"
      checked={ticked.size === offers.length}
      onchange={({ currentTarget }) => tickAll(currentTarget.checked)}
    />
    <b class="clip">{t("{skills} in {source}", { skills: skillCount(offers.length), source: fetched.source })}</b>
  </label>
  {#if fetched.commit}<span class="path fixed">{fetched.commit.slice(0, 8)}</span>{/if}
  <button class="button end" onclick={() => fetching.cancel()}>{t("Discard")}</button>
  <button
    class="button main"
    disabled={ticked.size === 0}
    onclick={() => (app.dialog = { kind: "install", offers, chosen: [...ticked].sort((a, b) => a - b) })}
  >
    {ticked.size > 0 ? t("Install {skills}…", { skills: skillCount(ticked.size) }) : t("Install…")}
  </button>
</div>
{#each fetched.notes as note (note)}<p class="note warn">{note}</p>{/each}
<div class="split">
  <ul class="plain card" aria-label={t("Skills found")}>
    {#each offers as { name, description, subpath }, index (subpath)}
      <li class="line">
        <input
          type="checkbox"
          aria-label={t("Install {name}", { name })}
          checked={ticked.has(index)}
          onchange={() => toggle(ticked, index)}
        />
        <button class="choice" aria-current={index === shown} title={subpath} onclick={() => (shown = index)}>
          <b class="clip">{name}</b><span class="dim small clip">{description}</span>
        </button>
      </li>
    {/each}
  </ul>
  <section class="stack" aria-label={t("Details")}>
    <Loaded from={answer}>
      {#snippet children(inspection)}
        <Reading
          name={offers[shown]?.name ?? ""}
          {inspection}
          open={(file) => ({ ask: "offerFile", offer: shown, file })}
        />
      {/snippet}
    </Loaded>
  </section>
</div>

<style>
  .split {
    display: grid;
    grid-template-columns: clamp(190px, 22vw, 300px) 1fr;
    gap: 20px;
    align-items: start;
  }
  ul.card {
    position: sticky;
    top: 0;
    max-height: calc(100vh - 250px);
    overflow: auto;
  }
  li {
    padding-left: 10px;
    gap: 6px;
  }
  .choice > * {
    display: block;
  }
</style>
