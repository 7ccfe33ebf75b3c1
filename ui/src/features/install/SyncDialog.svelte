<!-- What a sync would change, once its sources have been fetched. -->
<script lang="ts">
  import type { Side } from "../../state/merges.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const { file }: { file: string } = $props();
  let keep = $state<Side | null>(null);
</script>

<PlanDialog title={t("Sync with {file}", { file })} confirm={t("Sync")} intent={{ do: "sync", keep }}>
  <label class="field">
    <span>{t("Where you have edited the lines that it changes")}</span>
    <select class="box" name="keep" bind:value={keep}>
      <option value={null}>{t("Leave that skill untouched")}</option>
      <option value="mine">{t("Keep my lines")}</option>
      <option value="theirs">{t("Take the pinned lines")}</option>
    </select>
  </label>
</PlanDialog>
