<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import { onDropped } from "../backend";
  import Dialogs from "../changes/Dialogs.svelte";
  import Problems from "../checks/Problems.svelte";
  import Collisions from "../collisions/Collisions.svelte";
  import History from "../history/History.svelte";
  import { fetching } from "../install/fetching.svelte";
  import Install from "../install/Install.svelte";
  import Drafts from "../library/Drafts.svelte";
  import Library from "../library/Library.svelte";
  import Skills from "../list/Skills.svelte";
  import Prompt from "../prompt/Prompt.svelte";
  import Settings from "../settings/Settings.svelte";
  import NeverUsed from "../usage/NeverUsed.svelte";
  import Banners from "./Banners.svelte";
  import Footer from "./Footer.svelte";
  import { onShortcut } from "./shortcuts";
  import Sidebar from "./Sidebar.svelte";
  import { app } from "./state.svelte";
  import Toast from "./Toast.svelte";

  const VIEWS = {
    skills: Skills,
    collisions: Collisions,
    problems: Problems,
    unused: NeverUsed,
    prompt: Prompt,
    install: Install,
    library: Library,
    drafts: Drafts,
    history: History,
    settings: Settings,
  };
  const View = $derived(VIEWS[app.view]);
  const systemIsDark = new MediaQuery("prefers-color-scheme: dark");

  void onDropped((path) => app.dialog || fetching.fetch(path));

  $effect.pre(() => {
    const theme = app.overview?.theme ?? "system";
    document.documentElement.dataset.theme = theme === "system" ? (systemIsDark.current ? "dark" : "light") : theme;
  });

  // When the control that had the focus goes with a dialog or the editor, the keys must still lead somewhere.
  $effect(() => {
    if (app.dialog || app.editing) return;
    void app.revision;
    const timer = setTimeout(
      () =>
        document.activeElement === document.body &&
        (document.getElementById("rows") ?? document.querySelector<HTMLElement>("nav [aria-current]"))?.focus(),
      20,
    );
    return () => clearTimeout(timer);
  });
</script>

<svelte:window onkeydown={onShortcut} />

{#if app.overview}
  <div class="window">
    <Sidebar overview={app.overview} />
    <main>
      <Banners overview={app.overview} />
      <div class="view">
        {#if app.editing}
          {#await import("../editor/Editor.svelte") then { default: Editor }}
            {#key app.editing}<Editor {...app.editing} />{/key}
          {/await}
        {/if}
        <!-- The list stays behind the editor, and keeps its scroll. -->
        <div class="view" style:visibility={app.editing && "hidden"}><View /></div>
      </div>
    </main>
    <Footer overview={app.overview} />
  </div>
  <Dialogs />
  <Toast />
{:else}
  <p class="nothing" role="status">{app.failure ?? "Looking for skills…"}</p>
{/if}

<style>
  .window {
    display: grid;
    grid-template: minmax(0, 1fr) 30px / clamp(176px, 16vw, 216px) 1fr;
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
  .view .view {
    position: absolute;
    inset: 0;
  }
</style>
