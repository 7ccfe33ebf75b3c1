<script lang="ts">
  import Sentence from "../../parts/Sentence.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import AgentChoice from "./AgentChoice.svelte";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  /** Some agents look in every folder above the project, up to the top of the disk. */
  const looked = $derived(list.groups.filter(({ exists, path }) => exists || !/^(\/|\.\.|[A-Z]:)/.test(path)));
  const who = $derived(list.agent ? workspace.nameOf(list.agent) : undefined);
</script>

<div class="page">
  <div class="stack">
    {#if list.agent !== null && workspace.agents.length > 1}<div><AgentChoice /></div>{/if}
    <h1>{who ? t("{agent} has no skills here", { agent: who }) : t("No skills yet")}</h1>
    <p class="dim">
      {t(
        "A skill is a folder with a SKILL.md: a name, a description that tells the model when to use it, and instructions.",
      )}
    </p>
    <div class="line wrap">
      <button class="button main" onclick={() => (app.dialog = { kind: "new" })}>{t("Create a skill")}</button>
      <button class="button" onclick={() => workspace.fetching.showTab("source")}>{t("Install a skill")}</button>
      <button class="button" onclick={() => workspace.showInActivity("machines")}>
        {t("Restore from another machine…")}
      </button>
      {#if !workspace.overview?.demo}<button class="button" onclick={() => workspace.set({ set: "demo", on: true })}>
          {t("Open the demo")}
        </button>{/if}
      <button class="button" onclick={() => (app.dialog = { kind: "folder", purpose: "add-folder" })}>
        {t("Add a folder…")}
      </button>
    </div>
    <h2>{t("Where Skillscope looked")}</h2>
    <table class="rows">
      <tbody>
        {#each looked as group, index (index)}
          <tr>
            <th class="tight"><Sentence text={group.title} /></th><td class="path">{group.path}</td><td
              class="tight dim"
            >
              {group.exists ? t("No skills") : t("No such folder")}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
</div>

<style>
  .stack {
    max-width: 600px;
    margin: 8vh auto 0;
  }
  h2 {
    margin-top: 20px;
  }
</style>
