<!-- What the Library is, how an agent connects to it, and its settings. -->
<script lang="ts">
  import { LIBRARY } from "../../backend";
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
      <h1>{t("Library setup")}</h1>
      <button class="button main end" onclick={show}>{t("Show its skills")}</button>
    </div>
    <p class="dim">
      {t(
        "The Library serves skills over MCP, to agents that have no skills of their own or when you have more than a prompt should carry. Its layers, strongest first, are workspace, built in, host and custom.",
      )}
    </p>
    <Loaded from={answer}>
      {#snippet children({ settings, registrations, transient, pathCommand })}
        <h2>{t("Connect an agent")}</h2>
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
        <LibraryForm {settings} />
      {/snippet}
    </Loaded>
  </div>
</div>
