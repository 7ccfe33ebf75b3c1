<script lang="ts">
  import { untrack } from "svelte";
  import { MediaQuery } from "svelte/reactivity";
  import { onDropped, onMenu } from "../backend";
  import { runCommand } from "../features/commands/commands";
  import { onShortcut, spareComposition } from "../features/commands/keys";
  import Skills from "../features/list/Skills.svelte";
  import { noteInput, onFocusedRemoved } from "../parts/focus";
  import Sentence from "../parts/Sentence.svelte";
  import Splitter from "../parts/Splitter.svelte";
  import { provideWorkspace } from "../state/context";
  import type { Workspace } from "../state/workspace.svelte";
  import { t } from "../words";
  import Banners from "./Banners.svelte";
  import Footer from "./Footer.svelte";
  import Sidebar from "./Sidebar.svelte";
  import Toast from "./Toast.svelte";

  const given: { workspace: Workspace } = $props();
  const workspace = provideWorkspace(untrack(() => given.workspace));
  const { app } = workspace;

  let later = $state.raw<typeof import("./later")>();

  const hasStarted = $derived(workspace.overview !== undefined);
  const systemIsDark = new MediaQuery("prefers-color-scheme: dark");

  function install(path: string): void {
    if (!app.dialog) void workspace.fetching.fetch(path);
  }

  async function loadTheRest(): Promise<void> {
    const following = workspace.follow();
    later = await import("./later");
    await Promise.all([following, onDropped(install), onMenu((id) => runCommand(workspace, id))]);
  }
  $effect(() => {
    if (hasStarted) requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(loadTheRest)));
  });

  // Other agents, checks and logs take time, so they wait until all rows are there and the changes pause.
  $effect(() => {
    if (!workspace.hasAllRows) return;
    void workspace.revision;
    void untrack(() => app.recheck());
    void workspace.otherProjects.refresh();
    void workspace.allSets.refresh();
    void workspace.news.refresh();
    void workspace.fetching.updates.refresh();
    const timer = setTimeout(
      () => void workspace.checkup.refresh().then(workspace.allAbilities.refresh).then(workspace.attention.refresh),
      120,
    );
    return () => clearTimeout(timer);
  });

  /** The web view's own menu offers to reload the page, and is of use only on text. */
  function oncontextmenu(event: MouseEvent): void {
    const isField = event.target instanceof HTMLElement && event.target.closest("input, textarea, [contenteditable]");
    if (!isField && getSelection()?.isCollapsed) event.preventDefault();
  }

  $effect.pre(() => {
    const theme = workspace.overview?.theme ?? "system";
    document.documentElement.dataset.theme = theme === "system" ? (systemIsDark.current ? "dark" : "light") : theme;
  });

  function rescueFocus(): void {
    const focused = document.activeElement ?? document.body;
    if (focused !== document.body && getComputedStyle(focused).visibility === "visible") return;
    const homes = [...(workspace.view === "skills" ? [".drawer.whole", "#rows"] : ["#page"]), "nav [aria-current]"];
    homes
      .map((home) => document.querySelector<HTMLElement>(home))
      .find(Boolean)
      ?.focus();
  }

  // When the control that had the focus goes, as with a dialog or the editor, the keys must still lead somewhere.
  $effect(() => {
    if (app.dialog || workspace.editing) return;
    void [workspace.revision, workspace.view, workspace.fetching.tab, workspace.list.chosen.length > 0];
    let timer = setTimeout(rescueFocus, 20);
    const stopWatching = onFocusedRemoved(() => (timer = setTimeout(rescueFocus, 20)));
    return () => {
      clearTimeout(timer);
      stopWatching();
    };
  });
</script>

<svelte:document onkeydowncapture={noteInput} onpointerdowncapture={noteInput} />
<svelte:window
  onkeydowncapture={spareComposition}
  onkeydown={(event) => onShortcut(workspace, event)}
  {oncontextmenu}
/>

{#if workspace.overview}
  {#key workspace.overview.language}
    <div class="window">
      <Sidebar overview={workspace.overview} />
      <Splitter
        pane="sidebar"
        label={t("Width of the sidebar")}
        least={150}
        most={360}
        kept={app.panes.sidebar}
        onresize={app.resize}
      />
      <main>
        <Banners overview={workspace.overview} />
        <div class="view">
          {#if workspace.editing}
            {#await import("../features/editor/Editor.svelte") then { default: Editor }}
              {#key workspace.editing}<Editor {...workspace.editing} />{/key}
            {/await}
          {/if}
          <!-- The list stays behind the editor and the other pages, and keeps its scroll. -->
          <div class="view" style:visibility={workspace.editing && "hidden"}>
            {#if workspace.view !== "skills" && later}<later.Page />{/if}
            <div class="view" style:visibility={workspace.view === "skills" ? undefined : "hidden"}>
              <Skills later={later?.listParts} />
            </div>
          </div>
          <Toast />
        </div>
      </main>
      <Footer overview={workspace.overview} />
    </div>
    {#if later}<later.Dialogs />{/if}
  {/key}
  {#if later && workspace.hasAllRows}<later.Background /><later.DailyCheck />{/if}
{:else}
  <p class="nothing" role="status"><Sentence text={workspace.failure} /></p>
{/if}

<style>
  .window {
    display: grid;
    grid-template: minmax(0, 1fr) 30px / min(var(--sidebar, clamp(170px, 16vw, 216px)), 28vw) 0 1fr;
    height: 100vh;
  }
  main {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .view {
    position: relative;
    flex: 1;
    min-height: 0;
  }
  @media (max-width: 860px) {
    .window {
      grid-template-columns: 44px 0 1fr;
    }
    .window > :global([role="separator"]) {
      visibility: hidden;
    }
  }
  .view .view {
    position: absolute;
    inset: 0;
  }
</style>
