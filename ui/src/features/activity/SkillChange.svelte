<!-- What happened to one skill, with its diff and the way to its other versions. -->
<script lang="ts">
  import type { ChangedSkill } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import NewInVersion from "../review/NewInVersion.svelte";
  import MergeOffer from "../versions/MergeOffer.svelte";
  import VersionDiff from "../versions/VersionDiff.svelte";
  import Versions from "../versions/Versions.svelte";

  const workspace = useWorkspace();

  const { change }: { change: ChangedSkill } = $props();
  const { skill, before, after, handle } = $derived(change);
  const versions = live(() => ({ ask: "versions", skill }));
  const last = $derived(versions.value?.versions.at(-1)?.version);
  const isNewer = $derived(after !== null && before !== after);
  const news = live(() => (isNewer ? { ask: "newInVersion", skill, left: before, right: after } : undefined));
  const openable = $derived(after === last ? handle : null);
  let showsAll = $state(false);
</script>

<p class="line wrap">
  <span class="path">{change.path}</span>
  {#if handle !== null}<button class="link" onclick={() => workspace.showAnywhere(handle)}>
      {t("Show the skill")}
    </button>{/if}
  <button class="link end" onclick={() => (showsAll = !showsAll)}>
    {showsAll ? t("Show only this change") : t("Show all its versions")}
  </button>
</p>
{#if news.value}
  <NewInVersion
    review={news.value}
    isFirst={before === null}
    onshow={openable === null ? undefined : (file, line) => (workspace.editing = { skill: openable, file, line })}
  >
    {#if news.value.needs_look && openable !== null}
      {const keys = $derived(news.value.points.map(({ key }) => key))}
      <button class="button" onclick={() => perform(workspace, { do: "accept", shown: [[openable, keys]] })}>
        {t("Accept these capabilities")}
      </button>
    {/if}
  </NewInVersion>
{:else if news.failure}<p class="note bad" role="alert"><Sentence text={news.failure.message} /></p>{/if}
{#each change.remarks as remark (remark)}<p class="note"><Sentence text={remark} /></p>{/each}
{#if showsAll}
  <Versions {skill} />
{:else if versions.value}
  {#if change.kind === "gone" && versions.value.isGone && before !== null && last !== undefined && last > before}
    <p class="note warn">{t("It was changed before it disappeared. Its last state is version {last}.", { last })}</p>
  {/if}
  {#if after === last}<MergeOffer of={versions.value} />{/if}
  {#if before !== after}<VersionDiff of={versions.value} left={before} right={after} />{/if}
{:else if versions.failure}
  <p class="note bad" role="alert"><Sentence text={versions.failure.message} /></p>
{/if}
