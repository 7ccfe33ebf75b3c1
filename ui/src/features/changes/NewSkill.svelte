<script lang="ts" module>
  // What is typed outlasts the dialog, which a stray Escape closes. It takes the place of what the start has.
  let pasted = $state("");
  let typedName = $state<string>();
  let typedDescription = $state<string>();
</script>

<script lang="ts">
  import type { AgentId, Applied, Handle, Start } from "../../backend";
  import { number } from "../../parts/format";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { listed, t } from "../../words";
  import AlsoShare from "./AlsoShare.svelte";
  import PlanDialog from "./PlanDialog.svelte";
  import RootChoice from "./RootChoice.svelte";
  import SharedWords from "./SharedWords.svelte";
  import StartChoice from "./StartChoice.svelte";

  const workspace = useWorkspace();

  // A field that was left empty takes the start's text again.
  if (!typedName) typedName = undefined;
  if (!typedDescription) typedDescription = undefined;

  const choices = live(() => ({ ask: "choices" }));
  let start = $state.raw<Start>();
  const inherited = live(() => start && { ask: "inherited", start });
  const name = $derived(typedName ?? inherited.value?.name ?? "");
  const description = $derived(typedDescription ?? inherited.value?.description ?? "");
  const namesakes = live(() => (name ? { ask: "builtInNamesakes", name } : undefined));
  let root = $state<Handle>();
  let share = $state.raw<AgentId[]>([]);

  async function show({ focus }: Applied): Promise<void> {
    pasted = "";
    typedName = undefined;
    typedDescription = undefined;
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
    <TextBox name="name" placeholder="changelog" bind:value={() => name, (text) => (typedName = text)} />
    {#if namesakes.value?.length}<span class="note warn">
        {t("A command or skill of this name comes with {agents}. Another name avoids a clash.", {
          agents: listed(namesakes.value.map((id) => workspace.nameOf(id))),
        })}
      </span>{/if}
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
