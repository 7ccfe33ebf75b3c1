<!-- What the Library is, how an agent connects to it, and its settings. -->
<script lang="ts">
  import { LIBRARY } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import Loaded from "../../parts/Loaded.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import LibraryForm from "./LibraryForm.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const answer = live(() => ({ ask: "library" }));
  let copied = $state<string>();

  async function show(): Promise<void> {
    if (!workspace.summary(LIBRARY)) await workspace.set({ set: "show-agent", agent: LIBRARY, shown: true });
    await workspace.showList(LIBRARY);
  }

  const copy = (command: string): Promise<unknown> =>
    app.attempt(navigator.clipboard.writeText(command).then(() => (copied = command)));
</script>

<div class="page">
  <div class="form">
    <div class="line">
      <p>
        {t(
          "The Library serves skills over MCP. Use it for a tool that cannot load skills, or when you have more skills than a prompt should carry.",
        )}
      </p>
      <button class="button main end" onclick={show}>
        {workspace.summary(LIBRARY) ? t("Show its skills") : t("Add it to your list of agents")}
      </button>
    </div>
    <Loaded from={answer}>
      {#snippet children({ settings, registrations, transient, pathCommand })}
        <p class="dim">
          {t(
            "It serves the project's .agents/skills. To add yours, share them with it, or name their folder in its settings.",
          )}
        </p>
        <h2>{t("Connect an agent")}</h2>
        <p class="dim">
          {t(
            "Run an agent's command once in a terminal, and restart the agent. It is connected once it has the tool list_skills.",
          )}
        </p>
        {#if transient}
          <p class="note warn">
            {t(
              "Skillscope is running from a disk image or a temporary place, so these commands will stop working. Install it first, and open it from there.",
            )}
          </p>
        {/if}
        <table class="rows" aria-label={t("Connect an agent")}>
          <tbody>
            {#each registrations as [agent, command] (agent)}
              <tr>
                <th class="tight">{workspace.nameOf(agent)}</th>
                <td class="path">{command}</td>
                <td class="tight">
                  <button class="link" onclick={() => copy(command)}>
                    {copied === command ? t("Copied") : t("Copy")}
                  </button>
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
        {#if pathCommand}
          <p class="dim">
            {t("To use the command line in a terminal, run this once:")}
            <span class="path">{pathCommand}</span>
            <button class="link" onclick={() => copy(pathCommand)}>
              {copied === pathCommand ? t("Copied") : t("Copy")}
            </button>
          </p>
        {/if}
        <Disclosure class="card" startsOpen={false}>
          {#snippet title()}{t("Library settings")}{/snippet}
          <div class="form settings"><LibraryForm {settings} /></div>
        </Disclosure>
      {/snippet}
    </Loaded>
  </div>
</div>

<style>
  .settings {
    padding: 0 14px 14px;
  }
</style>
