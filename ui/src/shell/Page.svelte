<!-- The open page, under the tabs of its place if that has several. -->
<script lang="ts">
  import Activity from "../features/activity/Activity.svelte";
  import Problems from "../features/checks/Problems.svelte";
  import Collisions from "../features/collisions/Collisions.svelte";
  import Drafts from "../features/library/Drafts.svelte";
  import Library from "../features/library/Library.svelte";
  import Overview from "../features/overview/Overview.svelte";
  import { otherPages } from "../features/overview/pages";
  import Prompt from "../features/prompt/Prompt.svelte";
  import Projects from "../features/sets/Projects.svelte";
  import Settings from "../features/settings/Settings.svelte";
  import Sources from "../features/sources/Sources.svelte";
  import NeverUsed from "../features/usage/NeverUsed.svelte";
  import Tabs from "../parts/Tabs.svelte";
  import { useFetching, useWorkspace } from "../state/context";
  import type { SourcesTab } from "../state/fetching.svelte";
  import { isView, type View } from "../state/places";
  import { t } from "../words";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const PAGES = {
    overview: Overview,
    collisions: Collisions,
    problems: Problems,
    unused: NeverUsed,
    prompt: Prompt,
    projects: Projects,
    sources: Sources,
    library: Library,
    drafts: Drafts,
    activity: Activity,
    settings: Settings,
  };
  type Tab = View | SourcesTab;

  const Shown = $derived(workspace.view === "skills" ? undefined : PAGES[workspace.view]);
  const head = $derived.by((): { title: string; tabs: [Tab, string, number?][] } | undefined => {
    if (workspace.place === "overview") {
      const first: [Tab, string, number?] = ["overview", t("To do"), workspace.checkup.value?.actions.length];
      return { title: t("Overview"), tabs: [first, ...otherPages(workspace)] };
    }
    if (workspace.place !== "sources") return undefined;
    const tabs: [Tab, string, number?][] = [
      ["list", t("Your sources")],
      ["updates", t("Updates"), fetching.available.length],
      ["source", t("Install")],
      ["market", t("Market")],
      ["library", t("Library")],
    ];
    const drafts = workspace.overview?.drafts ?? undefined;
    if (drafts !== undefined || workspace.view === "drafts") tabs.push(["drafts", t("Drafts"), drafts]);
    return { title: t("Sources"), tabs };
  });

  const current = (): Tab => (workspace.view === "sources" ? fetching.tab : workspace.view);
  const choose = (tab: Tab): void => (isView(tab) ? workspace.go(tab) : fetching.showTab(tab));
</script>

<div class="place">
  {#if head}
    <header>
      <h1>{head.title}</h1>
      <Tabs label={head.title} tabs={head.tabs} bind:value={current, choose} />
    </header>
  {/if}
  <div id="page" tabindex="-1">
    {#if Shown}<Shown />{/if}
  </div>
</div>

<style>
  .place {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  header {
    padding: 16px 24px 0;
  }
  #page {
    flex: 1;
    height: 0;
    outline: none;
  }
  @media (max-width: 640px) {
    header {
      padding: 8px 12px 0;
    }
  }
</style>
