<script lang="ts">
  import { LIBRARY } from "../../backend";
  import type { AgentId, Handle } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import Tabs from "../../parts/Tabs.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { fix, perform } from "../changes/actions";
  import Findings from "../checks/Findings.svelte";
  import Scripts from "../library/Scripts.svelte";
  import Fields from "../reading/Fields.svelte";
  import Markdown from "../reading/Markdown.svelte";
  import SkillReview from "../review/SkillReview.svelte";
  import SkillSets from "../sets/SkillSets.svelte";
  import Uses from "../usage/Uses.svelte";
  import SkillVersions from "../versions/SkillVersions.svelte";
  import AddedFolder from "./AddedFolder.svelte";
  import AgentTable from "./AgentTable.svelte";
  import Copies from "./Copies.svelte";
  import Files from "./Files.svelte";
  import FoundLines from "./FoundLines.svelte";
  import Header from "./Header.svelte";
  import HideSwitch from "./HideSwitch.svelte";
  import VerdictCard from "./VerdictCard.svelte";

  const workspace = useWorkspace();
  const list = useList();

  const { skill, agent, onclose }: { skill: Handle; agent: AgentId | null; onclose: () => void } = $props();
  const answer = live(() => ({ ask: "detail", skill, copies: agent === null ? "every-one-of-its-name" : null }));
  const shown = $derived(answer.value?.id);
  const findings = live(() =>
    answer.value?.page && shown ? { ask: "findingsOf", skill: shown, text: null } : undefined,
  );
  const review = live(() => (answer.value?.page && shown ? { ask: "review", skill: shown } : undefined));
  const named = live(() => (shown ? { ask: "named", skill: shown } : undefined));
  const [own, ...others] = $derived(named.value?.copies ?? []);
  const open = $derived(review.value?.points.filter(({ accepted }) => !accepted));
  const isInLibrary = $derived(
    answer.value?.verdicts.some(({ agent, status }) => agent === LIBRARY && status !== null),
  );
  const isOffered = (tab: string): boolean =>
    (tab !== "scripts" || !!isInLibrary) && (tab !== "usage" || !!workspace.overview?.readsUsage);
  const tab = $derived(isOffered(workspace.detailTab) ? workspace.detailTab : "instructions");
  let file = $state<string>();
  let pane = $state<HTMLElement>();

  function showFile(path: string): void {
    workspace.detailTab = "files";
    file = path;
  }

  $effect(() => {
    list.aliases = answer.value?.locations ?? [];
  });
  $effect(() => {
    void shown;
    file = undefined;
    pane?.scrollTo(0, 0);
  });
</script>

<div class="page stack" bind:this={pane}>
  <Loaded from={answer}>
    {#snippet children(detail)}
      {const verdict = $derived(detail.verdicts.find((verdict) => verdict.agent === agent))}
      {const page = $derived(detail.page)}
      <Header {detail} {onclose} />
      {#if review.value?.needs_look && tab !== "review"}
        <p class="note warn line">
          {t("It can do something that needs a look.")}<button
            class="link end"
            onclick={() => (workspace.detailTab = "review")}
          >
            {t("Show the review")}
          </button>
        </p>
      {/if}
      <FoundLines skill={detail.id} />
      {#key detail.id}<SkillSets {detail} note={named.value?.note ?? ""} />{/key}
      {#if page}<HideSwitch {detail} hidden={page.hidden} {verdict} />{/if}
      <AddedFolder skill={detail.id} />
      {#if verdict}<VerdictCard {detail} {verdict} />{/if}
      {#if (agent === null || verdict?.warnings.some(({ code }) => code === "copy-edited")) && own && others.length > 0}<Copies
          {own}
          {others}
        />{/if}
      {#if detail.verdicts.length > 1}<AgentTable {detail} except={agent} />{/if}
      {#if detail.unreadable}<p class="note bad" role="alert">{detail.unreadable}</p>{/if}
      {#if page}
        <Tabs
          label={t("Contents")}
          bind:value={() => tab, (tab) => (workspace.detailTab = tab)}
          tabs={(
            [
              ["instructions", t("Instructions")],
              ["frontmatter", t("Frontmatter")],
              ["files", t("Files"), detail.files.length + detail.moreFiles],
              ["versions", t("Versions")],
              ["checks", t("Checks"), findings.value?.length],
              ["review", t("Review"), open?.length],
              ["triggers", t("Triggers")],
              ["scripts", t("Scripts")],
              ["usage", t("Usage")],
            ] as [typeof tab, string, number?][]
          ).filter(([tab]) => isOffered(tab))}
        />
        {#if tab === "instructions"}
          <p class="description dim">{page.fields.find(({ key }) => key === "description")?.value.slice(0, 4000)}</p>
          {#key detail.id}<Markdown nodes={page.body} onfile={showFile} />{/key}
        {:else if tab === "frontmatter"}
          <Fields {page} />
        {:else if tab === "files"}
          <Files {detail} bind:file />
        {:else if tab === "scripts"}
          <Scripts skill={detail.id} />
        {:else if tab === "triggers"}
          {#await import("../triggers/Triggers.svelte") then { default: Triggers }}
            {#key detail.id}<Triggers skill={detail.id} />{/key}
          {/await}
        {:else if tab === "versions"}
          {#key detail.id}<SkillVersions skill={detail.id} />{/key}
        {:else if tab === "usage"}
          <Uses skill={detail.id} />
        {:else}
          {const onshow = (file: string, line: number): unknown =>
            (workspace.editing = { skill: detail.id, file, line })}
          {#if tab === "checks"}
            <Loaded from={findings}>
              {#snippet children(findings)}<Findings
                  {findings}
                  {onshow}
                  onfix={({ code }) => fix(workspace, [detail.id], code)}
                />{/snippet}
            </Loaded>
          {:else}
            <Loaded from={review}>
              {#snippet children(review)}<SkillReview
                  {review}
                  {onshow}
                  onaccept={(keys) => perform(workspace, { do: "accept", shown: [[detail.id, keys]] })}
                />{/snippet}
            </Loaded>
          {/if}
        {/if}
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  .page {
    gap: 14px;
  }
  .description {
    font-size: 14px;
    line-height: 1.55;
    overflow-wrap: anywhere;
  }
  .description:empty {
    display: none;
  }
</style>
