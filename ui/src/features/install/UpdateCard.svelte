<!-- One installed skill against its source: what would change, and the conflicts to settle first. -->
<script lang="ts">
  import type { Resolution, UpdateState, Upstream } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import type { Mark } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { t } from "../../words";
  import Conflicts from "./Conflicts.svelte";

  const app = useApp();
  const { merges } = useFetching();

  const STATES: Record<UpdateState, [Mark, string]> = {
    current: ["listed", t("Up to date")],
    available: ["warning", t("Update available")],
    differs: ["warning", t("Differs from its source")],
    failed: ["unknown", t("Not checked")],
  };
  const { upstream, onupdate }: { upstream: Upstream; onupdate: (resolved: Record<string, Resolution>) => void } =
    $props();
  const { skill, name, source } = $derived(upstream);
  const [mark, word] = $derived(STATES[upstream.state]);

  const resolved = $derived(merges.settlements(skill, upstream.files));
</script>

<section class="card" aria-label={name}>
  <div class="part line">
    <b class="fixed">{name}</b>
    <span class="path clip">{source}</span>
    <span class="end"></span><Tag {mark} {word} />
    {#if upstream.state === "available"}
      <button class="button" disabled={!resolved} onclick={() => resolved && onupdate(resolved)}>{t("Update…")}</button>
    {:else if upstream.state !== "current"}
      <button class="button" onclick={() => (app.dialog = { kind: "source", skill, name, source })}>
        {t("Give it a source…")}
      </button>
    {:else if upstream.adopts}
      <button class="button" onclick={() => onupdate({})}>{t("Record the source…")}</button>
    {/if}
  </div>
  {#if upstream.failure}<p class="part">{upstream.failure}</p>{/if}
  {#each upstream.notes as note, index (index)}<p class="part dim">{note}</p>{/each}
  {#if upstream.state === "differs"}
    <p class="part dim">
      {t("The source no longer has the version that was installed. Give it the source to merge from the closest one.")}
    </p>
  {/if}
  {#each upstream.files as file, index (file.file)}
    <Disclosure startsOpen={file.conflict || index < 2}>
      {#snippet title()}<code>{file.file}</code>
        {#if file.conflict}<Tag mark="rejected" word={t("Conflict")} />{/if}{/snippet}
      {#if file.conflict}
        <Conflicts {skill} {file} />
      {:else if file.rows?.length}
        <Diff
          rows={file.rows}
          heads={[t("Yours"), upstream.state === "differs" ? t("At the source") : t("After the update")]}
        />
      {:else}
        <p class="part dim">{t("It has no lines of text to compare.")}</p>
      {/if}
    </Disclosure>
  {/each}
</section>

<style>
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
</style>
