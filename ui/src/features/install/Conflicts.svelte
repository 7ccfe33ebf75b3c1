<!-- The conflicts in one file of an update or a sync, each with its choice, or the file to merge by hand. -->
<script lang="ts">
  import type { FileUpdate, Handle } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useFetching } from "../../state/context";
  import { disputes, joined, type Side } from "../../state/merges.svelte";
  import { t } from "../../words";

  const { merges } = useFetching();

  const CONTEXT_LINES = 2;
  const SIDES: [Side, string][] = [
    ["mine", t("Keep mine")],
    ["theirs", t("Take theirs")],
  ];
  const OTHERS = {
    source: { who: t("You and the source both changed it."), head: t("At the source") },
    machine: { who: t("This machine and another both changed it."), head: t("On the other machine") },
    team: { who: t("You and the team both changed it."), head: t("The team's") },
  };
  const { skill, file, other = "source" }: { skill: Handle; file: FileUpdate; other?: keyof typeof OTHERS } = $props();
  const group = $props.id();
  const merge = $derived(merges.of(skill, file));

  function linesAbove(index: number): string {
    const above = file.shown[index - 1];
    return above?.kind === "agreed" ? above.text.trimEnd().split("\n").slice(-CONTEXT_LINES).join("\n").trim() : "";
  }
</script>

<div class="part line">
  <span>
    {#if file.removed_by === "theirs"}{t("You changed it, and the other side deleted it. Taking theirs deletes it.")}
    {:else if file.removed_by === "mine"}{t(
        "You deleted it, and the other side changed it. Taking theirs brings it back.",
      )}
    {:else}{OTHERS[other].who}{/if}
    {#if file.pieces.length > 0}{t("Choose for these lines. All other changes of both stay.")}{/if}
  </span>
  {#if file.pieces.length > 0}
    <label class="line end fixed">
      <input
        type="checkbox"
        bind:checked={() => merge.isByHand, (isByHand) => merges.change(skill, file, { isByHand })}
      />{t("Merge by hand")}
    </label>
  {/if}
</div>
{#if merge.isByHand}
  <div class="part">
    <textarea
      class="box"
      spellcheck="false"
      autocorrect="off"
      rows="14"
      aria-label={t("Merged text")}
      bind:value={() => merge.text ?? joined(file.pieces, merge.sides), (text) => merges.change(skill, file, { text })}
    ></textarea>
    {#if !merges.settlement(skill, file)}
      <p class="dim" role="status"><Sentence text={t("{file} still has conflict markers.", { file: file.file })} /></p>
    {/if}
  </div>
{:else}
  {#each disputes(file) as index, count (index)}
    {const piece = $derived(file.shown[index])}
    <div class="part dispute" role="radiogroup" aria-label={t("Conflict {number}", { number: count + 1 })}>
      {#if linesAbove(index)}<pre class="above dim">{linesAbove(index)}</pre>{/if}
      {#each SIDES as [side, words] (side)}
        <div class={["side", { chosen: merge.sides[index] === side }]}>
          <label class="line">
            <input
              type="radio"
              name="{group}-{index}"
              value={side}
              checked={merge.sides[index] === side}
              onchange={() => merges.change(skill, file, { sides: { ...merge.sides, [index]: side } })}
            />{words}
          </label>
          {#if piece?.kind === "disputed"}
            {#if piece[side]}<pre>{piece[side]}</pre>{:else}<p class="dim">{t("These lines are removed.")}</p>{/if}
          {/if}
        </div>
      {/each}
    </div>
  {/each}
  {#if file.pieces.length === 0 && file.rows?.length}
    <Diff rows={file.rows} heads={[t("Yours"), OTHERS[other].head]} />
  {/if}
{/if}
{#if merge.outdated !== undefined}
  <label class="part field">
    <span>{t("Your merge of an earlier version, to copy from")}</span>
    <textarea class="box" rows="6" readonly value={merge.outdated}></textarea>
  </label>
{/if}

<style>
  .part {
    padding: 8px 14px;
  }
  .dispute {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 6px 10px;
    border-top: 1px solid var(--line);
  }
  .above {
    grid-column: 1 / -1;
  }
  .side {
    min-width: 0;
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: 6px;
  }
  .chosen {
    border-color: currentcolor;
  }
  pre,
  textarea {
    margin: 0;
    font: 11.5px/1.6 var(--mono);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
