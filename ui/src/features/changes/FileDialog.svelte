<!-- Adds a file to a skill, or renames one. -->
<script lang="ts">
  import type { Handle, Intent } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { t } from "../../words";
  import PlanDialog from "./PlanDialog.svelte";

  const { skill, file }: { skill: Handle; file?: string } = $props();
  let path = $derived(file ?? "");
  const intent: Intent = $derived(
    file === undefined ? { do: "add-file", skill, file: path } : { do: "rename-file", skill, file, to: path },
  );
</script>

<PlanDialog
  title={file === undefined ? t("Add a file") : t("Rename {file}", { file })}
  confirm={file === undefined ? t("Add the file") : t("Rename")}
  intent={path && path !== file ? intent : undefined}
>
  <label class="field">
    <span>{t("Path inside the skill")}</span>
    <TextBox name="path" placeholder="references/notes.md" bind:value={path} />
  </label>
</PlanDialog>
