<!-- Puts a skill into a checkout, and then gives the line that others install it with. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { ask, pick, type Handle } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp } from "../../state/context";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";

  const app = useApp();

  const given: { skill: Handle; name: string } = $props();
  // They are needed once the dialog has closed.
  const { skill, name } = untrack(() => ({ ...given }));
  let to = $state("");
  void app.attempt(ask({ ask: "handover", skill, to: "" })).then((known) => (to ||= known?.folder ?? ""));

  async function browse(): Promise<void> {
    to = (await app.attempt(pick("folder"))) ?? to;
  }

  async function showLine(): Promise<void> {
    const handover = await app.attempt(ask({ ask: "handover", skill, to }));
    if (handover) app.dialog = { kind: "published", name, handover };
  }
</script>

<PlanDialog
  title={t("Add {name} to a repository", { name })}
  confirm={t("Add it")}
  intent={to.trim() ? { do: "publish", skill, to } : undefined}
  ondone={showLine}
>
  <p class="dim">{t("It goes under skills/ in a checkout on this machine, without its private files.")}</p>
  <div class="line">
    <TextBox name="path" aria-label={t("The checkout's folder")} placeholder="~/code/team-skills" bind:value={to} />
    <button type="button" class="button" onclick={browse}>{t("Browse…")}</button>
  </div>
</PlanDialog>
