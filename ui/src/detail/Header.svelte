<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import X from "@lucide/svelte/icons/x";
  import { app } from "../app/state.svelte";
  import { openInEditor, reveal, type Detail } from "../backend";
  import { duplicate, edit, move, perform, rename, trash } from "../changes/actions";
  import { fetching } from "../install/fetching.svelte";
  import Menu from "../parts/Menu.svelte";

  const { detail, onclose }: { detail: Detail; onclose?: () => void } = $props();
  const ifReadable = <T,>(...items: T[]): T[] => (detail.page ? items : []);
  const groups = $derived([
    [
      ...ifReadable({ label: "Open in your editor", run: () => app.attempt(openInEditor(detail.id)) }),
      { label: "Reveal in its folder", run: () => app.attempt(reveal(detail.id)) },
    ],
    ifReadable(
      { label: "Duplicate…", run: () => duplicate(detail, detail.owner !== null) },
      { label: "Move to another folder…", run: () => move(detail) },
      { label: "Save as a template", run: () => perform({ do: "save-template", skill: detail.id }) },
      {
        label: "Export as a zip…",
        run: () => (app.dialog = { kind: "export", skills: [detail.id], name: detail.name }),
      },
    ),
    [{ label: "Move to the trash…", run: () => trash([detail.id]) }],
  ]);
</script>

<header>
  <div class="line">
    <h1>{detail.name.slice(0, 200)}</h1>
    <span class="end"></span>
    {#if detail.page}
      <button class="button" onclick={() => edit(detail)}>{detail.readOnly ? "Copy and edit" : "Edit"}</button>
      {#if !detail.readOnly}<button class="button" onclick={() => rename(detail)}>Rename</button>{/if}
    {/if}
    <Menu label="More actions" {groups}><Ellipsis aria-hidden="true" /></Menu>
    {#if onclose}<button class="button" aria-label="Close the details" onclick={onclose}><X /></button>{/if}
  </div>
  <p class="path">{detail.path}{detail.linkTo ? ` → ${detail.linkTo}` : ""}</p>
  {#if detail.owner && !detail.readOnly}
    <p class="dim small">{detail.owner}: its next update will overwrite any change made here.</p>
  {:else if detail.origin && !detail.owner}
    <p class="dim small">
      Installed from {detail.origin}.
      <button class="link" onclick={() => fetching.checkUpdates([detail.id])}>Check for updates</button>
    </p>
  {/if}
  {#each detail.files.filter((file) => file.unsaved) as { path } (path)}
    <p class="note warn line">
      <span>You have unsaved text in {path}.</span>
      <button class="link end" onclick={() => (app.editing = { skill: detail.id, file: path })}>Go on editing</button>
    </p>
  {/each}
</header>

<style>
  header > .line:first-child {
    align-items: start;
  }
  .note {
    margin-top: 10px;
  }
</style>
