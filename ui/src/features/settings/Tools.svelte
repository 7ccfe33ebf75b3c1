<!-- The tools that the user has added by a name and its folders. -->
<script lang="ts">
  import type { Overview } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const { tools }: { tools: Overview["tools"] } = $props();
  let name = $state("");
  let folder = $state("");

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const known = Object.entries(tools).find(([tool]) => tool === name.trim())?.[1] ?? [];
    await workspace.set({ set: "tool", name, folders: [...known, folder] });
    folder = "";
  }
</script>

<h2>{t("Your own tools")}</h2>
<p class="dim">
  {t(
    "For a tool that is not listed, add each folder that it reads skills from. A relative path is taken from the project. The tool is then shown as an agent of its own.",
  )}
</p>
{#each Object.entries(tools) as [tool, folders] (tool)}
  <div class="note line">
    <b>{tool}</b><code>{folders.join("  ")}</code>
    <button class="link end" onclick={() => workspace.set({ set: "tool", name: tool, folders: [] })}>
      {t("Remove")}
    </button>
  </div>
{/each}
<form class="line" aria-label={t("Your own tools")} onsubmit={add}>
  <TextBox required pattern=".*\S.*" placeholder={t("Name")} aria-label={t("Tool's name")} bind:value={name} />
  <TextBox required placeholder={t("Folder")} aria-label={t("Tool's folder")} bind:value={folder} />
  <button class="button">{t("Add the folder")}</button>
</form>
