<script lang="ts" module>
  /** It outlasts the dialog, which a stray Escape closes. */
  let pasted = $state("");
</script>

<script lang="ts">
  import type { AgentId, Applied, Handle, Start } from "../../backend";
  import { number } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import AlsoShare from "./AlsoShare.svelte";
  import PlanDialog from "./PlanDialog.svelte";
  import RootChoice from "./RootChoice.svelte";
  import SharedWords from "./SharedWords.svelte";
  import StartChoice from "./StartChoice.svelte";

  const workspace = useWorkspace();

  const choices = live(() => ({ ask: "choices" }));
  let start = $state.raw<Start>();
  const inherited = live(() => start && { ask: "inherited", start });
  /** What is typed takes the place of what the start has. */
  let typedName = $state<string>();
  let typedDescription = $state<string>();
  const name = $derived(typedName ?? inherited.value?.name ?? "");
  const description = $derived(typedDescription ?? inherited.value?.description ?? "");
  let root = $state<Handle>();
  let share = $state.raw<AgentId[]>([]);

  async function show({ focus }: Applied): Promise<void> {
    pasted = "";
    if (focus !== null) await workspace.showAnywhere(focus);
  }
</script>

<PlanDialog
  title={t("New skill")}
  confirm={t("Create the skill")}
  intent={name && root && start
    ? { do: "new", name, description: typedDescription?.trim() ?? "", root, start, share }
    : undefined}
  ondone={show}
>
  <label class="field">
    <span>{t("Name")}</span>
    <TextBox name="name" placeholder="release-notes" bind:value={() => name, (text) => (typedName = text)} />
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
      bind:value={() => description, (text) => (typedDescription = text)}></textarea>
    <span class="line dim small">
      <span>
        {t("The model chooses by this alone: say what it does, when to use it, and the words a user would say.")}
      </span>
      <span class="end length">{number(description.length)} / 1,024</span>
    </span>
  </label>
  <SharedWords skill={null} {description} />
  {#if choices.value}
    <StartChoice templates={choices.value.templates} bind:pasted onchange={(chosen) => (start = chosen)} />
    <RootChoice roots={choices.value.roots} agent={workspace.agent} bind:value={root} />
    <AlsoShare
      readers={choices.value.roots.find((choice) => choice.root === root)?.readers ?? []}
      onchange={(agents) => (share = agents)}
    />
  {/if}
  {#if !name}
    <p class="dim small">
      {t(
        "A skill advises and cannot enforce. What always applies belongs in AGENTS.md, a new ability in a tool, and what must never be skipped in a hook.",
      )}
    </p>
  {/if}
</PlanDialog>

<style>
  .length {
    flex: none;
    align-self: start;
  }
</style>
