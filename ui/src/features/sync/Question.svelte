<!-- One skill that a sync leaves alone, with the choices that settle it. -->
<script lang="ts">
  import type { Decision, SyncDifference } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import FileUpdates from "../install/FileUpdates.svelte";
  import NewInVersion from "../review/NewInVersion.svelte";
  import ConflictFiles from "./ConflictFiles.svelte";

  const { syncing } = useWorkspace();
  const { merges } = useFetching();

  const { difference, oninclude }: { difference: SyncDifference; oninclude: () => void } = $props();
  const { kind, id, name, token, files, mine, theirs } = $derived(difference);
  const key = $derived(`machine ${id}`);
  const resolved = $derived(merges.settlements(key, files));

  function decide(decision: Partial<Decision>): void {
    void syncing.decide(id, { token, accepts: difference.new.needs_look && decision.side !== "mine", ...decision });
  }
</script>

<section class="card" aria-label={name}>
  <div class="part line wrap">
    <b>{name}</b>
    {#if kind === "conflict"}
      <Tag mark="rejected" word={t("Conflict")} />
      <button class="button end" disabled={!resolved} onclick={() => decide({ files: resolved })}>
        {difference.new.needs_look ? t("Accept, merge and sync") : t("Merge and sync")}
      </button>
    {:else if kind === "held"}
      <Tag mark="warning" word={t("Held back: needs review")} />
      <button class="button end" onclick={() => decide({})}>{t("Accept and sync")}</button>
    {:else if kind === "withheld"}
      <Tag mark="warning" word={t("Left out")} />
      <button class="button end" onclick={oninclude}>{t("Include it…")}</button>
    {:else}
      <Tag mark="warning" word={t("Waiting")} />
    {/if}
  </div>
  <NewInVersion review={difference.new} isPart />
  {#if kind === "conflict"}
    <ConflictFiles {key} {files} other="machine" />
  {:else}
    <p class="part"><Sentence text={difference.text} /></p>
    <FileUpdates skill={key} {files} review={difference.new} heads={[t("Yours"), t("After the sync")]} />
  {/if}
  {#if mine !== null || theirs !== null}
    <div class="part line wrap">
      {#if mine}<button class="button" onclick={() => decide({ side: "mine" })}>{mine}</button>{/if}
      {#if theirs}<button class="button" onclick={() => decide({ side: "theirs" })}>{theirs}</button>{/if}
    </div>
  {/if}
</section>

<style>
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
</style>
