<!-- Adds a file to a skill, or renames one. -->
<script lang="ts">
  import type { Handle, Intent } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { t } from "../../words";
  import PlanDialog from "./PlanDialog.svelte";

  const { skill, file, ondone }: { skill: Handle; file?: string; ondone: (file: string) => void } = $props();
  let path = $derived(file ?? "");
  /** The values are taken now, since they go with the dialog. */
  const show = $derived(ondone.bind(null, path.replaceAll("\\", "/")));
  const intent: Intent = $derived(
    file === undefined ? { do: "add-file", skill, file: path } : { do: "rename-file", skill, file, to: path },
  );
</script>

<PlanDialog
  title={file === undefined ? t("Add a file") : t("Rename {file}", { file })}
  confirm={file === undefined ? t("Add the file") : t("Rename")}
  intent={path && path !== file ? intent : undefined}
  ondone={show}
>
  <label class="field">
    <span>{t("Path inside the skill")}</span>
    <TextBox name="path" placeholder="references/notes.md" bind:value={path} />
  </label>
</PlanDialog>
