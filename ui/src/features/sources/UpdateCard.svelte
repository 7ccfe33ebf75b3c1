<!-- One installed skill against its source: what would change, and the conflicts to settle first. -->
<script lang="ts">
  import type { Resolution, UpdateState, Upstream } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { when } from "../../parts/format";
  import Several from "../../parts/Several.svelte";
  import type { Mark } from "../../parts/status";
  import Tag from "../../parts/Tag.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { t } from "../../words";
  import Conflicts from "../install/Conflicts.svelte";
  import NewInVersion from "../review/NewInVersion.svelte";

  const app = useApp();
  const { merges } = useFetching();

  const STATES: Record<UpdateState, [Mark, string]> = {
    current: ["listed", t("Up to date")],
    available: ["hint", t("Update available")],
    differs: ["warning", t("Differs from its source")],
    failed: ["unknown", t("Not checked")],
  };
  const { upstream, onupdate }: { upstream: Upstream; onupdate: (resolved: Record<string, Resolution>) => void } =
    $props();
  const { skill, name, source } = $derived(upstream);
  const [mark, word] = $derived(
    upstream.new.needs_look ? (["warning", t("Held back: needs a look")] as const) : STATES[upstream.state],
  );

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
      <button
        class="button"
        onclick={() =>
          (app.dialog = { kind: "source", skill, name, source: upstream.state === "differs" ? source : "" })}
      >
        {t("Give it a source…")}
      </button>
    {:else if upstream.adopts}
      <button class="button" onclick={() => onupdate({})}>{t("Record the source…")}</button>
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
  {#if upstream.failure}<p class="part">{upstream.failure}</p>{/if}
  {#each upstream.notes as note, index (index)}<p class="part dim">{note}</p>{/each}
  {#if upstream.state === "differs"}
    <p class="part dim">
      {t("The source no longer has the version that was installed. Give it the source to merge from the closest one.")}
    </p>
  {/if}
  {#each upstream.files as file, index (file.file)}
    <Disclosure
      startsOpen={file.conflict ||
        index < 2 ||
        upstream.new.points.some((point) => point.file === file.file && point.level === "look")}
    >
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
