<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import { onDropped, onMenu } from "../backend";
  import { runCommand } from "../commands/commands";
  import { onShortcut, spareComposition } from "../commands/keys";
  import { fetching } from "../install/fetching.svelte";
  import Skills from "../list/Skills.svelte";
  import Splitter from "../parts/Splitter.svelte";
  import { t } from "../words";
  import Banners from "./Banners.svelte";
  import Footer from "./Footer.svelte";
  import Sidebar from "./Sidebar.svelte";
  import { app } from "./state.svelte";
  import Toast from "./Toast.svelte";

  let later = $state.raw<typeof import("./later")>();
  const View = $derived(app.view === "skills" ? Skills : later?.VIEWS[app.view]);
  const hasStarted = $derived(app.overview !== undefined);
  const systemIsDark = new MediaQuery("prefers-color-scheme: dark");

  async function loadTheRest(): Promise<void> {
    [later] = await Promise.all([import("./later"), app.follow()]);
    await Promise.all([onDropped((path) => app.dialog || fetching.fetch(path)), onMenu(runCommand)]);
  }
  $effect(() => {
    if (hasStarted) requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(loadTheRest)));
  });

  /** The web view's own menu offers to reload the page, and is of use only on text. */
  function oncontextmenu(event: MouseEvent): void {
    const isField = event.target instanceof HTMLElement && event.target.closest("input, textarea, [contenteditable]");
    if (!isField && getSelection()?.isCollapsed) event.preventDefault();
  }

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

<svelte:window onkeydowncapture={spareComposition} onkeydown={onShortcut} {oncontextmenu} />

{#if app.overview}
  {#key app.overview.language}
    <div class="window">
      <Sidebar overview={app.overview} />
      <Splitter pane="sidebar" label={t("Width of the sidebar")} least={150} most={360} />
      <main>
        <Banners overview={app.overview} />
        <div class="view">
          {#if app.editing}
            {#await import("../editor/Editor.svelte") then { default: Editor }}
              {#key app.editing}<Editor {...app.editing} />{/key}
            {/await}
          {/if}
          <!-- The list stays behind the editor, and keeps its scroll. -->
          <div class="view" style:visibility={app.editing && "hidden"}>
            {#if View}<View />{/if}
          </div>
        </div>
      </main>
      <Footer overview={app.overview} />
    </div>
    {#if later}<later.Dialogs />{/if}
    <Toast />
  {/key}
{:else}
  <p class="nothing" role="status">{app.failure}</p>
{/if}

<style>
  .window {
    display: grid;
    grid-template: minmax(0, 1fr) 30px / min(var(--sidebar, clamp(176px, 16vw, 216px)), 28vw) 0 1fr;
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
