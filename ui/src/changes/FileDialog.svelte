<!-- Adds a file to a skill, or renames one. -->
<script lang="ts">
  import type { Handle, Intent } from "../backend";
  import PlanDialog from "./PlanDialog.svelte";

  const { skill, file }: { skill: Handle; file?: string } = $props();
  let path = $derived(file ?? "");
  const intent: Intent = $derived(
    file === undefined ? { do: "add-file", skill, file: path } : { do: "rename-file", skill, file, to: path },
  );
</script>

<PlanDialog
  title={file === undefined ? "Add a file" : `Rename ${file}`}
  confirm={file === undefined ? "Add the file" : "Rename"}
  intent={path && path !== file ? intent : undefined}
>
  <label class="field">
    <span>Path inside the skill</span>
    <input
      class="box"
      type="text"
      name="path"
      placeholder="references/notes.md"
      autocomplete="off"
      spellcheck="false"
      bind:value={path}
    />
  </label>
</PlanDialog>
