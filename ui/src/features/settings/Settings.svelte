<script lang="ts">
  import type { Language, Theme } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { useApp, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import { runCommand } from "../commands/commands";
  import Setup from "../triggers/Setup.svelte";
  import Keeping from "../versions/Keeping.svelte";
  import Agents from "./Agents.svelte";
  import Checks from "./Checks.svelte";
  import Market from "./Market.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const THEMES: [Theme, string][] = [
    ["system", t("Same as the system")],
    ["light", t("Light")],
    ["dark", t("Dark")],
  ];
  const LANGUAGES: [Language, string][] = [
    ["system", t("Same as the system")],
    ["en", "English"],
    ["zh-CN", "简体中文"],
  ];
  const overview = $derived(workspace.overview);

  function setContext(input: HTMLInputElement): void {
    if (input.reportValidity())
      void workspace.set({ set: "context-tokens", tokens: input.value ? input.valueAsNumber : null });
  }
</script>

{#snippet choice<T extends string>(
  name: string,
  title: string,
  all: [T, string][],
  chosen: T,
  choose: (value: T) => unknown,
)}
  <fieldset>
    <legend><h2>{title}</h2></legend>
    <div class="line choices">
      {#each all as [value, words] (value)}
        <label class="line">
          <input type="radio" {name} {value} checked={chosen === value} onchange={() => choose(value)} />{words}
        </label>
      {/each}
    </div>
  </fieldset>
{/snippet}

{#if overview}
  <div class="page">
    <div class="form">
      <h1>{t("Settings")}</h1>
      {@render choice("theme", t("Theme"), THEMES, overview.theme, (theme) => workspace.set({ set: "theme", theme }))}
      {@render choice("language", t("Language"), LANGUAGES, overview.languageSetting, (language) =>
        workspace.set({ set: "language", language }),
      )}

      <Agents {overview} />

      <Keeping />

      <h2>{t("Context size")}</h2>
      <label class="line">
        <input
          class="box short"
          type="number"
          min="1000"
          max="100000000"
          placeholder={t("Each agent's default")}
          value={overview.contextTokens}
          onchange={({ currentTarget }) => setContext(currentTarget)}
        />
        <span class="dim">{t("In tokens. Some agents' budgets for skills grow with the model's context.")}</span>
      </label>

      <h2>{t("Added folders")}</h2>
      <p class="dim">
        {t(
          "Shown as Pi would load them with --skill. Pi reads such a folder automatically only once it is in Pi's own settings.",
        )}
      </p>
      {#each overview.addedFolders as { id: root, path } (root)}
        <div class="note line">
          <span class="path">{path}</span>
          <button
            class="link end"
            onclick={onFirstClick(() => perform(workspace, { do: "add-root", agent: workspace.referenceAgent, root }))}
          >
            {t("Put it in Pi's settings")}
          </button>
          <button class="link" onclick={() => workspace.set({ set: "remove-folder", root })}>
            {t("Stop showing it")}
          </button>
        </div>
      {/each}
      <div>
        <button class="button" onclick={() => (app.dialog = { kind: "folder", purpose: "add-folder" })}>
          {t("Add a folder…")}
        </button>
      </div>

      <h2>{t("Trigger tests")}</h2>
      <p class="dim">{t("Choose the model or agent that runs the tests on a skill's Triggers tab.")}</p>
      <Setup />

      <Market />
      <Checks />

      <h2>{t("Help")}</h2>
      <div class="line">
        <button class="button" onclick={() => runCommand(workspace, "keys")}>{t("Keyboard shortcuts")}</button>
        <button class="button" onclick={() => runCommand(workspace, "diagnostics")}>{t("Copy diagnostics")}</button>
        {#if !overview.demo}<button class="button" onclick={() => runCommand(workspace, "demo")}>
            {t("Open the demo")}
          </button>{/if}
      </div>
    </div>
  </div>
{/if}

<style>
  fieldset {
    margin-top: 16px;
  }
  legend h2 {
    margin: 0 0 6px;
  }
  .choices,
  .note {
    gap: 16px;
  }
</style>
