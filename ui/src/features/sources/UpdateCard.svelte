<!-- One installed skill against its source: what would change, and the conflicts to settle first. -->
<script lang="ts">
  import type { UpdateState, Upstream } from "../../backend";
  import { when } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import Several from "../../parts/Several.svelte";
  import type { Mark } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { t } from "../../words";
  import FileUpdates from "../install/FileUpdates.svelte";
  import NewInVersion from "../review/NewInVersion.svelte";

  const app = useApp();
  const { merges } = useFetching();

  const STATES: Record<UpdateState, [Mark, string]> = {
    current: ["listed", t("Up to date")],
    available: ["hint", t("Update available")],
    differs: ["warning", t("Differs from its source")],
    failed: ["unknown", t("Not checked")],
  };
  const { upstream, onupdate }: { upstream: Upstream; onupdate: () => void } = $props();
  const { skill, name, source } = $derived(upstream);
  const [mark, word] = $derived(
    upstream.new.needs_look ? (["warning", t("Held back: needs review")] as const) : STATES[upstream.state],
  );

  const resolved = $derived(merges.settlements(skill, upstream.files));
</script>

<section class="card" aria-label={name}>
  <div class="part line">
    <b class="fixed">{name}</b>
    <span class="path clip">{upstream.path} ← {source}</span>
    <span class="end"></span><Tag {mark} {word} />
    {#if upstream.state === "available"}
      <button class="button" disabled={!resolved} onclick={onupdate}>{t("Update…")}</button>
    {:else if upstream.state !== "current"}
      <button
        class="button"
        onclick={() =>
          (app.dialog = { kind: "source", skill, name, source: upstream.state === "differs" ? source : "" })}
      >
        {t("Set its source…")}
      </button>
    {:else if upstream.adopts}
      <button class="button" title={t("No file changes. Later updates then merge with your edits.")} onclick={onupdate}>
        {t("Record the source…")}
      </button>
    {/if}
  </div>
  <NewInVersion review={upstream.new} isPart />
  {#if upstream.commits.length > 0 && upstream.state === "available"}
    <div class="part" role="group" aria-label={t("Commits")}>
      <Several items={upstream.commits}>
        {#snippet children({ id, at, subject })}
          <p class="line">
            <span class="path fixed">{id.slice(0, 8)}</span><span class="clip" title={subject}>{subject}</span><span
              class="end dim small fixed"
            >
              {when(at)}
            </span>
          </p>
        {/snippet}
      </Several>
    </div>
  {/if}
  {#if upstream.failure}<p class="part"><Sentence text={upstream.failure} /></p>{/if}
  {#each upstream.notes as note, index (index)}<p class="part dim"><Sentence text={note} /></p>{/each}
  {#if upstream.state === "differs"}
    <p class="part dim">
      {t("Its original version was not found in the source. Set its source to merge from the closest version.")}
    </p>
  {/if}
  <FileUpdates
    {skill}
    files={upstream.files}
    review={upstream.new}
    heads={[t("Yours"), upstream.state === "differs" ? t("At the source") : t("After the update")]}
  />
</section>

<style>
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
</style>
