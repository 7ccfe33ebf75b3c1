<script lang="ts">
  import type { TimelineEntry } from "../../backend";
  import { when } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";
  import KindTag from "./KindTag.svelte";

  const { entry, isNews }: { entry: TimelineEntry; isNews: boolean } = $props();
</script>

{#if entry.by === "us"}
  {const { summary, at, undone } = $derived(entry.change)}
  <span class="line">
    <b class={["whole-name", { dim: undone }]}>
      <Sentence text={undone ? t("Undone: {summary}", { summary }) : summary} />
    </b>
    {#if entry.trashed.length > 0}<Tag mark="skipped" word={t("In the trash")} />{/if}
  </span>
  <span class="below dim small clip">{t("In Skillscope")} · {when(at)}</span>
{:else}
  {const [first] = $derived(entry.changes)}
  <span class="line">
    <b class="whole-name"><Sentence text={entry.title} /></b>
    {#if first && isNews}<KindTag
        change={entry.changes.find(({ toLookAt }) => toLookAt) ?? entry.changes.find(({ isLoss }) => isLoss) ?? first}
      />{/if}
  </span>
  <span class="below dim small"><Sentence text={entry.summary} /> · {when(entry.at)}</span>
{/if}

<style>
  .below {
    display: block;
  }
</style>
