<!-- Asks for a folder. It can be typed, since the system's picker tends to hide dot folders. -->
<script lang="ts">
  import { asFailure, pick } from "../../backend";
  import Modal from "../../parts/Modal.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  const { purpose }: { purpose: "project" | "add-folder" } = $props();
  const isProject = $derived(purpose === "project");
  let path = $state("");
  let refusal = $state<string>();
  const onclose = (): void => (app.dialog = undefined);

  async function accept(): Promise<void> {
    const showAdded = !isProject;
    try {
      await workspace.trySetting({ set: purpose, path });
    } catch (thrown) {
      refusal = asFailure(thrown).message;
      return;
    }
    onclose();
    await workspace.refresh();
    if (!showAdded) return;
    await workspace.showList(workspace.referenceAgent);
    const first = list.rows.find((row) => row.group === list.groups.length - 1);
    if (first) list.reveal(first.id);
  }

  async function browse(): Promise<void> {
    path = (await app.attempt(pick("folder"))) ?? path;
  }
</script>

<Modal
  title={isProject ? t("Open a project") : t("Add a folder")}
  confirm={isProject ? t("Open") : t("Add the folder")}
  disabled={!path.trim()}
  onconfirm={accept}
  {onclose}
>
  <p class="dim">
    {#if isProject}
      {t("The folder that you start your agents in. It decides which project skills and settings they read.")}
    {:else}
      {t(
        "Skillscope will show this folder's skills as Pi would load them with --skill, and remember it. Pi itself will not read it until you put it into Pi's settings, which takes one click in Settings.",
      )}
    {/if}
  </p>
  <div class="line">
    <TextBox
      name="path"
      aria-label={t("Folder")}
      placeholder={isProject ? "~/code/shop" : "~/.claude/skills"}
      bind:value={path}
    />
    <button type="button" class="button" onclick={browse}>{t("Browse…")}</button>
  </div>
  {#if refusal}<p class="note bad" role="alert"><Sentence text={refusal} /></p>{/if}
</Modal>
