<!-- A change that can be for the user or for this project alone. -->
<script lang="ts">
  import type { ScopedIntent } from "../../state/dialog";
  import { t } from "../../words";
  import PlanDialog from "./PlanDialog.svelte";

  const { title, confirm, intent }: { title: string; confirm: string; intent: ScopedIntent } = $props();
  let here = $state(false);
  let copy = $state(false);
</script>

<PlanDialog
  {title}
  {confirm}
  intent={{ ...intent, scope: here ? "project" : null, ...(intent.do === "share" && { copy }) }}
>
  <label class="line"><input type="checkbox" name="project" bind:checked={here} /> {t("Only in this project")}</label>
  {#if intent.do !== "share" && !here}<p class="dim small">
      {t("Otherwise it goes into your own settings, or the project's where only those can take effect.")}
    </p>{/if}
  {#if intent.do === "share"}
    <label class="line">
      <input type="checkbox" name="copy" bind:checked={copy} />
      {t("Make a copy instead of a link")} <span class="dim">{t("(later edits will not reach it)")}</span>
    </label>
  {/if}
</PlanDialog>
