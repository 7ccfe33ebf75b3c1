<script lang="ts">
  import type { Applied, Handle } from "../../backend";
  import { number } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import PlanDialog from "./PlanDialog.svelte";
  import RootChoice from "./RootChoice.svelte";
  import SharedWords from "./SharedWords.svelte";

  const workspace = useWorkspace();

  const choices = live(() => ({ ask: "choices" }));
  let name = $state("");
  let description = $state("");
  let root = $state<Handle>();
  let template = $state("minimal");

  async function show({ focus }: Applied): Promise<void> {
    if (focus !== null) await workspace.showAnywhere(focus);
  }
</script>

<PlanDialog
  title={t("New skill")}
  confirm={t("Create the skill")}
  intent={name && root ? { do: "new", name, description: description.trim(), root, template } : undefined}
  ondone={show}
>
  <label class="field">
    <span>{t("Name")}</span>
    <TextBox name="name" placeholder="release-notes" bind:value={name} />
  </label>
  <label class="field">
    <span>{t("Description")}</span>
    <textarea
      class="box"
      spellcheck="false"
      autocorrect="off"
      name="description"
      rows="3"
      placeholder={t("Writes release notes from the commits since the last tag. Use when preparing a release.")}
      bind:value={description}></textarea>
    <span class="line dim small">
      <span>
        {t("The model chooses by this alone: say what it does, when to use it, and the words a user would say.")}
      </span>
      <span class="end length">{number(description.length)} / 1,024</span>
    </span>
  </label>
  <SharedWords skill={null} {description} />
  {#if choices.value}
    <div class="pair">
      <RootChoice roots={choices.value.roots} agent={workspace.agent} bind:value={root} />
      <label class="field">
        <span>{t("Template")}</span>
        <select class="box" name="template" bind:value={template}>
          {#each choices.value.templates as { id, title } (id)}<option value={id}>{title}</option>{/each}
        </select>
        <span class="dim small">{choices.value.templates.find(({ id }) => id === template)?.purpose}</span>
      </label>
    </div>
  {/if}
  <p class="dim small">
    {t(
      "A skill advises and cannot enforce. What always applies belongs in AGENTS.md, a new ability in a tool, and what must never be skipped in a hook.",
    )}
  </p>
</PlanDialog>

<style>
  .pair {
    display: grid;
    grid-template-columns: 3fr 2fr;
    gap: 12px;
  }
  .length {
    flex: none;
    align-self: start;
  }
</style>
