<!-- A skill that is not installed, laid out to be read before deciding. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Inspection, Request } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import Tabs from "../../parts/Tabs.svelte";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import Findings from "../checks/Findings.svelte";
  import NewInVersion from "../review/NewInVersion.svelte";
  import SkillReview from "../review/SkillReview.svelte";
  import Fields from "./Fields.svelte";
  import FileList from "./FileList.svelte";
  import FilePreview from "./FilePreview.svelte";
  import Markdown from "./Markdown.svelte";

  interface Props {
    name: string;
    inspection: Inspection;
    open: (file: string) => Extract<Request, { ask: "offerFile" | "draftFile" }>;
    /** A file to start at. */
    file?: string;
  }
  const { name, inspection, open, file: first }: Props = $props();
  const { detail, findings, review, tokens } = $derived(inspection);
  let tab = $state<"instructions" | "frontmatter" | "files" | "checks" | "review">(
    untrack(() => first) ? "files" : "instructions",
  );
  let file = $derived(first);
  const current = $derived(detail.files.find(({ path }) => path === file)?.path ?? detail.file);
  const opened = live(() => (tab === "files" ? open(current) : undefined));

  function onshow(path: string): void {
    tab = "files";
    file = path;
  }
</script>

<div class="line">
  <h2 class="clip">{name}</h2>
  <span class="end dim fixed">{t("≈ {tokens} tokens per request", { tokens })}</span>
</div>
{#if review.needs_look && tab !== "review"}<NewInVersion
    review={{ ...review, points: review.points.filter(({ level }) => level === "look"), unread: [] }}
    isFirst
    {onshow}
  />{/if}
<Tabs
  label={t("Contents")}
  bind:value={tab}
  tabs={[
    ["instructions", t("Instructions")],
    ["frontmatter", t("Frontmatter")],
    ["files", t("Files"), detail.files.length + detail.moreFiles],
    ["checks", t("Checks"), findings.length],
    ["review", t("Review"), review.points.length],
  ]}
/>
{#if tab === "files"}
  <FileList {detail} {current} onpick={onshow} />
  <Loaded from={opened}>{#snippet children(opened)}<FilePreview {opened} file={current} asSource />{/snippet}</Loaded>
{:else if tab === "checks"}
  <Findings {findings} {onshow} />
{:else if tab === "review"}
  <SkillReview {review} {onshow} />
{:else if detail.page && tab === "frontmatter"}
  <Fields page={detail.page} />
{:else if detail.page}
  <p class="dim">{detail.page.fields.find(({ key }) => key === "description")?.value.slice(0, 4000)}</p>
  <Markdown nodes={detail.page.body} onfile={onshow} />
{/if}
