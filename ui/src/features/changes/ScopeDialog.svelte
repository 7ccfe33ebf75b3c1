<!-- A change that can be for the user or for this project alone, and perhaps for several agents. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Intent } from "../../backend";
  import { useWorkspace } from "../../state/context";
  import type { ScopedIntent, Wording } from "../../state/dialog";
  import { t } from "../../words";
  import PlanDialog from "./PlanDialog.svelte";

  const workspace = useWorkspace();

  const { title, confirm, intent }: { title: Wording; confirm: Wording; intent: ScopedIntent } = $props();
  let here = $state(untrack(() => intent.scope === "project"));
  let copy = $state(false);
  let agents = $state(untrack(() => ("agents" in intent ? intent.agents : [])));

  const hasChoice = untrack(
    () => "agents" in intent && (intent.agents.length > 1 || ("copies" in intent && intent.copies !== "the-one-given")),
  );

  const asked = $derived.by((): Intent | undefined => {
    const filled: ScopedIntent = { ...intent, scope: here ? "project" : null };
    if ("copy" in filled) filled.copy = copy;
    if (!("agents" in filled)) return filled;
    return agents.length > 0 ? { ...filled, agents: [...agents] } : undefined;
  });
</script>

<PlanDialog {title} {confirm} intent={asked}>
  {#if hasChoice}
    <fieldset class="line wrap" aria-label={t("Agents")}>
      {#each workspace.agents as { id, name } (id)}
        <label class="line"><input type="checkbox" value={id} bind:group={agents} /> {name}</label>
      {/each}
    </fieldset>
  {/if}
  <label class="line"><input type="checkbox" name="project" bind:checked={here} /> {t("Only in this project")}</label>
  {#if "copy" in intent}
    <label class="line">
      <input type="checkbox" name="copy" bind:checked={copy} />
      {t("Make a separate copy")} <span class="dim">{t("(later edits will not reach it)")}</span>
    </label>
  {:else if !here}
    <p class="dim small">
      {t("Otherwise it applies in all your projects. A project's own skill changes only in that project.")}
    </p>
  {/if}
</PlanDialog>

<style>
  fieldset {
    gap: 6px 18px;
  }
</style>
