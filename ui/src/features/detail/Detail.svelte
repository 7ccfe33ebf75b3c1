<script lang="ts">
  import { LIBRARY } from "../../backend";
  import type { AgentId, Handle, Verdict } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import Tabs from "../../parts/Tabs.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { fix, perform } from "../changes/actions";
  import Findings from "../checks/Findings.svelte";
  import Scripts from "../library/Scripts.svelte";
  import Markdown from "../reading/Markdown.svelte";
  import SkillReview from "../review/SkillReview.svelte";
  import SkillVersions from "../versions/SkillVersions.svelte";
  import About from "./About.svelte";
  import AddedFolder from "./AddedFolder.svelte";
  import AgentTable from "./AgentTable.svelte";
  import Copies from "./Copies.svelte";
  import Facts from "./Facts.svelte";
  import Files from "./Files.svelte";
  import FoundLines from "./FoundLines.svelte";
  import Header from "./Header.svelte";

  import VerdictCard from "./VerdictCard.svelte";
  import Verdicts from "./Verdicts.svelte";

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
  const isOffered = (tab: string): boolean => tab !== "scripts" || !!isInLibrary;
  const tab = $derived(isOffered(workspace.detailTab) ? workspace.detailTab : "instructions");
  let file = $state<string>();
  let showsAll = $state(false);
  let pane = $state<HTMLElement>();

  /** The chosen agent's verdict has a card of its own where there is something to explain or to settle. */
  const isNotable = ({ status, cause, warnings, namesakes }: Verdict): boolean =>
    status !== "listed" || cause !== null || warnings.length + namesakes.length > 0;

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
      {const notable = $derived(detail.verdicts.find((verdict) => verdict.agent === agent && isNotable(verdict)))}
      {const verdicts = $derived(detail.verdicts.filter((verdict) => verdict !== notable))}
      {const page = $derived(detail.page)}
      <Header {detail} {onclose} />
      <Facts {detail} {others} oncopies={() => (showsAll = !showsAll)} />
      {#if named.value?.note}<p class="note own">{named.value.note}</p>{/if}
      {#if review.value?.needs_look && tab !== "review"}
        <p class="note warn line">
          {t("It can do something that needs review.")}
          <button class="link end" onclick={() => (workspace.detailTab = "review")}>{t("Show the review")}</button>
        </p>
      {/if}
      <FoundLines skill={detail.id} />
      <AddedFolder skill={detail.id} />
      {#if notable}<VerdictCard {detail} verdict={notable} />{/if}
      {#if verdicts.length > 0}<Verdicts {detail} {verdicts} bind:isOpen={showsAll} />{/if}
      {#if showsAll && verdicts.length > 0}<AgentTable {detail} {verdicts} />{/if}
      {#if own && others.length > 0 && (showsAll || notable?.warnings.some(({ code }) => code === "copy-edited"))}
        <Copies {own} {others} />
      {/if}
      {#if detail.unreadable}<p class="note bad" role="alert"><Sentence text={detail.unreadable} /></p>{/if}
      {#if page}
        <Tabs
          label={t("Contents")}
          bind:value={() => tab, (tab) => (workspace.detailTab = tab)}
          tabs={(
            [
              ["instructions", t("Instructions")],
              ["files", t("Files"), detail.files.length + detail.moreFiles],
              ["checks", t("Checks"), findings.value?.length],
              ["review", t("Review"), open?.length],
              ["triggers", t("Triggers")],
              ["scripts", t("Scripts")],
              ["versions", t("Versions")],
              ["about", t("About")],
            ] as [typeof tab, string, number?][]
          ).filter(([tab]) => isOffered(tab))}
        />
        {#if tab === "instructions"}
          {#key detail.id}<Markdown nodes={page.body} onfile={showFile} />{/key}
        {:else if tab === "about"}
          <About {detail} {page} note={named.value?.note ?? ""} />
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
    gap: 10px;
    padding: 12px clamp(14px, 1.8vw, 24px) 32px;
  }
  @media (max-width: 1100px) {
    .page > :global([role="tablist"]) {
      column-gap: 9px;
      font-size: 12px;
    }
  }
  @media (max-height: 720px) {
    .page {
      gap: 6px;
      padding-top: 8px;
    }
  }
  .own {
    white-space: pre-wrap;
  }
</style>
