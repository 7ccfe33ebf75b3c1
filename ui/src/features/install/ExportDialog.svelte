<script lang="ts">
  import type { Handle } from "../../backend";
  import { skillCount } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const { skills, name }: { skills: Handle[]; name: string } = $props();
  let to = $derived(`~/${name.replace(/[^\p{L}\p{N}-]+/gu, "-")}.zip`);
</script>

<PlanDialog
  title={(preview) => t("Export {skills}", { skills: skillCount(preview?.skills ?? skills.length) })}
  confirm={t("Export")}
  intent={{ do: "export", skills, to }}
>
  <label class="field">
    <span>{t("The zip to create")}</span>
    <TextBox name="path" bind:value={to} />
  </label>
</PlanDialog>
