<script lang="ts">
  import { openInEditor, SKILL_FILE, type Detail } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { confirm, edit } from "../changes/actions";
  import FileList from "../reading/FileList.svelte";
  import FilePreview from "../reading/FilePreview.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  let { detail, file = $bindable() }: { detail: Detail; file: string | undefined } = $props();
  const skill = $derived(detail.id);
  const current = $derived(detail.files.some(({ path }) => path === file) && file ? file : detail.file);
  const opened = live(() => ({ ask: "openFile", skill, file: current, masked: true }));
  const choose = (path: string): void => void (file = path);
</script>

<FileList {detail} {current} onpick={choose} />
<div class="line wrap actions">
  {#if opened.value?.text != null}<button class="link" onclick={() => edit(workspace, detail, current)}>
      {t("Edit this file")}
    </button>{/if}
  <button class="link" onclick={() => app.attempt(openInEditor(skill, current))}>{t("Open externally")}</button>
  {#if current !== SKILL_FILE && detail.hasFolder}
    <button class="link" onclick={() => (app.dialog = { kind: "file", skill, file: current, ondone: choose })}>
      {t("Rename this file")}
    </button>
    <button
      class="link"
      onclick={() =>
        confirm(workspace, t("Move {file} to the trash?", { file: current }), t("Move to the trash"), {
          do: "delete-file",
          skill,
          file: current,
        })}
    >
      {t("Delete this file")}
    </button>
  {/if}
  {#if detail.hasFolder}<button class="link end" onclick={() => (app.dialog = { kind: "file", skill, ondone: choose })}>
      {t("Add a file")}
    </button>{/if}
</div>
<Loaded from={opened}>
  {#snippet children(opened)}<FilePreview {opened} file={current} asSource={current === detail.file} />{/snippet}
</Loaded>

<style>
  .actions {
    column-gap: 16px;
  }
</style>
