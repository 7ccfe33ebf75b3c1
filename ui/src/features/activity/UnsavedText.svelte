<!-- Text left in the editor, which can be rescued here even if its file is gone. -->
<script lang="ts">
  import { ask } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  const app = useApp();
  const workspace = useWorkspace();

  const unsaved = live(() => (workspace.editing ? undefined : { ask: "unsavedFiles" }));

  async function saveBack(id: string): Promise<void> {
    if (await perform(workspace, { do: "save-back", id })) await app.attempt(ask({ ask: "discardUnsaved", id }));
  }

  function discard(id: string, path: string): void {
    const run = (): unknown => app.attempt(ask({ ask: "discardUnsaved", id }));
    app.dialog = {
      kind: "warn",
      title: t("Discard the unsaved text?"),
      text: t("What you typed in {path} will be lost.", { path }),
      confirm: t("Discard it"),
      run,
    };
  }
</script>

<Loaded from={unsaved}>
  {#snippet children(files)}
    {#each files as { id, path, text, source, gone } (id)}
      <div class="card">
        <div class="card-head line">
          <span class="path">{path}</span>
          <span class="end dim small">
            {gone ? t("The file is gone.") : source ? "" : t("The file is not in any skill that is listed here.")}
          </span>
          {#if gone}<button class="link" onclick={() => saveBack(id)}>{t("Save it where it was")}</button>{/if}
          {#if source}<button class="link" onclick={() => (workspace.editing = { skill: source[0], file: source[1] })}>
              {t("Go on editing")}
            </button>{/if}
          <button class="link" onclick={() => discard(id, path)}>{t("Discard")}</button>
        </div>
        <textarea readonly rows="8" aria-label={t("Unsaved text of {path}", { path })} value={text}></textarea>
      </div>
    {:else}
      <Nothing
        text={t("There is no unsaved text. Whatever you leave in the editor is kept here, even through a crash.")}
        step={t("Go to the skills")}
        onstep={() => workspace.go("skills")}
      />
    {/each}
  {/snippet}
</Loaded>

<style>
  textarea {
    width: 100%;
    border: 0;
    padding: 8px 14px;
    background: none;
    font: 11.5px/1.6 var(--mono);
  }
</style>
