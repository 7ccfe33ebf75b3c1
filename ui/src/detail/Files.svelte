<script lang="ts">
  import { live } from "../app/live.svelte";
  import { app } from "../app/state.svelte";
  import { openInEditor, type Detail } from "../backend";
  import { confirm, edit } from "../changes/actions";
  import { number, size } from "../parts/format";
  import Loaded from "../parts/Loaded.svelte";
  import Markdown from "../parts/Markdown.svelte";

  const PREVIEW_LENGTH = 100_000;
  let { detail, file = $bindable() }: { detail: Detail; file: string | undefined } = $props();
  const skill = $derived(detail.id);
  const current = $derived(detail.files.some(({ path }) => path === file) && file ? file : detail.file);
  const opened = live(() => ({ ask: "openFile", skill, file: current, masked: true }));
</script>

<div class="card">
  <ul class="plain" aria-label="Files">
    {#each detail.files as { path, size: bytes } (path)}
      <li>
        <button class="choice" aria-current={path === current} onclick={() => (file = path)}>
          <span class="line"><code class="clip">{path}</code><span class="end dim small">{size(bytes)}</span></span>
        </button>
      </li>
    {/each}
    {#if detail.moreFiles > 0}<li class="choice dim">And {number(detail.moreFiles)} more.</li>{/if}
  </ul>
</div>
<div class="line wrap actions">
  {#if opened.value?.text != null}<button class="link" onclick={() => edit(detail, current)}>
      Edit this file
    </button>{/if}
  <button class="link" onclick={() => app.attempt(openInEditor(skill, current))}>Open outside</button>
  {#if current !== "SKILL.md" && detail.hasFolder}
    <button class="link" onclick={() => (app.dialog = { kind: "file", skill, file: current })}>Rename this file</button>
    <button
      class="link"
      onclick={() =>
        confirm(`Move ${current} to the trash?`, "Move to the trash", { do: "delete-file", skill, file: current })}
    >
      Delete this file
    </button>
  {/if}
  {#if detail.hasFolder}<button class="link end" onclick={() => (app.dialog = { kind: "file", skill })}>
      Add a file
    </button>{/if}
</div>
<Loaded from={opened}>
  {#snippet children({ image, markup, text })}
    {#if image}
      <img src={image} alt={current} />
    {:else if markup && current !== detail.file}
      <Markdown nodes={markup} />
    {:else if text !== null}
      <pre class="note">{text.slice(0, PREVIEW_LENGTH) || "This file is empty."}{text.length > PREVIEW_LENGTH
          ? "\n…"
          : ""}</pre>
    {:else}
      <p class="nothing">This file is not text.</p>
    {/if}
  {/snippet}
</Loaded>

<style>
  ul {
    max-height: 190px;
    overflow: auto;
  }
  .choice {
    padding-block: 3px;
  }
  .end {
    flex: none;
  }
  .actions {
    column-gap: 16px;
  }
  img {
    max-width: 100%;
  }
</style>
