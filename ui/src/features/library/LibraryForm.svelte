<script lang="ts">
  import type { LibrarySettings, ToolName } from "../../backend";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Sandbox from "./Sandbox.svelte";

  const workspace = useWorkspace();

  const TOOLS: ToolName[] = ["list_skills", "read_skill", "read_skill_file", "run_skill_script", "propose_skill"];
  const { settings }: { settings: LibrarySettings } = $props();
  /** Runs ahead of the file until that has been read again, so that a second change does not take back the first. */
  let ahead = $state.raw<LibrarySettings>();
  let underWay = 0;
  const shown = $derived(ahead ?? settings);
  $effect(() => {
    void settings;
    if (underWay === 0) ahead = undefined;
  });

  async function set(change: Partial<LibrarySettings>): Promise<void> {
    ahead = { ...shown, ...change };
    underWay++;
    await workspace.set({ set: "library", settings: ahead });
    underWay--;
    workspace.lookAgain();
  }

  function setTimeLimit(input: HTMLInputElement): void {
    if (input.reportValidity()) void set({ time_limit: input.valueAsNumber });
  }

  const lines = (text: string): string[] =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
</script>

{#snippet flag(key: "builtin" | "prompt_listing" | "drafts", words: string)}
  <label class="line">
    <input
      type="checkbox"
      checked={shown[key]}
      onchange={({ currentTarget }) => set({ [key]: currentTarget.checked })}
    />{words}
  </label>
{/snippet}

{#snippet folders(key: "host_dirs" | "workspace_dirs", words: string, example: string)}
  <label class="field">
    <span>{words}</span>
    <textarea
      class="box"
      spellcheck="false"
      autocorrect="off"
      name={key}
      rows="2"
      placeholder={example}
      value={shown[key].join("\n")}
      onchange={({ currentTarget }) => set({ [key]: lines(currentTarget.value) })}></textarea>
  </label>
{/snippet}

<h2>{t("Skills")}</h2>
<p class="dim">{t("Where two have the same name, the first of these wins: workspace, built in, host, custom.")}</p>
{@render folders("workspace_dirs", t("Workspace folders besides .agents/skills, one a line"), "docs/skills")}
{@render folders("host_dirs", t("Host folders, highest priority first, one per line"), "~/team/skills")}
{@render flag("builtin", t("Offer the built-in skills"))}
<label class="field">
  <span>{t("Environment")}</span>
  <input
    class="box"
    spellcheck="false"
    autocorrect="off"
    type="text"
    name="environment"
    value={shown.environment}
    onchange={({ currentTarget }) => set({ environment: currentTarget.value.trim() })}
  />
  <span class="dim small">{t("A skill that lists its environments is skipped unless this is one of them.")}</span>
</label>

<h2>{t("What the model gets")}</h2>
{@render flag("prompt_listing", t("Put every name and description into the prompt"))}
{@render flag("drafts", t("Let it propose drafts of skills, which only you can install"))}
<div class="line wrap" role="group" aria-label={t("Tools")}>
  {#each TOOLS as tool (tool)}
    <label class="line">
      <input
        type="checkbox"
        disabled={tool === "propose_skill" && !shown.drafts}
        checked={shown.tools.includes(tool)}
        onchange={() => set({ tools: TOOLS.filter((other) => shown.tools.includes(other) !== (other === tool)) })}
      /><code>{tool}</code>
    </label>
  {/each}
</div>

<h2>{t("Scripts")}</h2>
<label class="field">
  <span>{t("Runner: a command to put before each script, for a container or sandbox")}</span>
  <input
    class="box"
    spellcheck="false"
    autocorrect="off"
    type="text"
    name="runner"
    value={shown.runner}
    onchange={({ currentTarget }) => set({ runner: currentTarget.value.trim() })}
  />
</label>
<Sandbox runner={shown.runner} />
<label class="field">
  <span>{t("Time limit in seconds")}</span>
  <input
    class="box short"
    type="number"
    required
    min="1"
    max="86400"
    value={shown.time_limit}
    onchange={({ currentTarget }) => setTimeLimit(currentTarget)}
  />
</label>

<style>
  [role="group"] {
    column-gap: 16px;
  }
</style>
