<!-- The skills in a fetched source: tick those to install, and read any of them. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import type { Fetched, Offer } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { toggle } from "../../parts/toggle";
  import { useApp, useFetching, useWorkspace } from "../../state/context";
  import { fold } from "../../state/filter";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Reading from "../reading/Reading.svelte";

  const app = useApp();
  const fetching = useFetching();
  const workspace = useWorkspace();
  void workspace.allFigures.refresh();

  const { fetched }: { fetched: Fetched } = $props();
  const offers = $derived(fetched.offers);
  const ticked = new SvelteSet(untrack(() => (offers.length === 1 ? [0] : [])));
  let chosen = $state(0);
  let query = $state("");
  const found = $derived.by(() => {
    const words = fold(query).split(/\s+/);
    const has = ({ name, description, subpath }: Offer): boolean =>
      words.every((word) => fold(`${name} ${description} ${subpath}`).includes(word));
    return offers.map((offer, index) => ({ ...offer, index })).filter(has);
  });
  const shown = $derived((found.find(({ index }) => index === chosen) ?? found[0])?.index ?? chosen);
  const answer = live(() => ({ ask: "offer", offer: shown }));

  function tickAll(on: boolean): void {
    for (const { index } of found) ticked[on ? "add" : "delete"](index);
  }
</script>

<div class="line">
  <label class="line">
    <input
      type="checkbox"
      name="all"
      checked={found.length > 0 && found.every(({ index }) => ticked.has(index))}
      onchange={({ currentTarget }) => tickAll(currentTarget.checked)}
    />
    <b class="clip">{t("{skills} in {source}", { skills: skillCount(found.length), source: fetched.source })}</b>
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
{#each fetched.notes as note (note)}<p class="note warn"><Sentence text={note} /></p>{/each}
<div class="split">
  <div class="found stack">
    {#if offers.length > 1}<TextBox
        name="among"
        aria-label={t("Search its skills")}
        placeholder={t("Search its skills")}
        bind:value={query}
      />{/if}
    <ul class="plain card" aria-label={t("Skills found")}>
      {#each found as { name, description, subpath, index } (subpath)}
        <li class="line">
          <input
            type="checkbox"
            aria-label={t("Install {name}", { name })}
            checked={ticked.has(index)}
            onchange={() => toggle(ticked, index)}
          />
          <button class="choice" aria-current={index === shown} title={subpath} onclick={() => (chosen = index)}>
            <span class="line wrap title">
              <b class="whole-name">{name}</b>{#if fetched.to_look_at.includes(index)}<Tag
                  mark="warning"
                  word={t("Needs review")}
                />{:else if workspace.figures.has(name)}<Tag
                  mark="shadowed"
                  word={t("You have this name already")}
                />{/if}
            </span><span class="dim small clip">{description}</span>
          </button>
        </li>
      {:else}<li class="none dim">{t("No skill matches.")}</li>{/each}
    </ul>
  </div>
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
  .found {
    position: sticky;
    top: 0;
    gap: 8px;
  }
  .none {
    padding: 8px 10px;
  }
  ul.card {
    max-height: max(160px, 100vh - 290px);
    overflow: auto;
  }
  li {
    padding-left: 10px;
    gap: 6px;
  }
  .choice > .dim {
    display: block;
  }
  .title {
    row-gap: 0;
  }
  @media (max-width: 640px) {
    .split {
      grid-template-columns: 100%;
    }
    .found {
      position: static;
    }
  }
</style>
