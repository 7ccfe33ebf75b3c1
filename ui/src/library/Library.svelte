<!-- What the Library is, how an agent connects to it, and its settings. -->
<script lang="ts">
  import { live } from "../app/live.svelte";
  import { app } from "../app/state.svelte";
  import Loaded from "../parts/Loaded.svelte";
  import { t } from "../words";
  import LibraryForm from "./LibraryForm.svelte";

  const answer = live(() => ({ ask: "library" }));
  let copied = $state<string>();

  async function show(): Promise<void> {
    if (!app.summary("library")) await app.set({ set: "show-agent", agent: "library", shown: true });
    await app.showList("library");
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
      {#snippet children({ settings, registrations })}
        <h2>{t("Connect an agent")}</h2>
        <table class="rows" aria-label={t("Connect an agent")}>
          <tbody>
            {#each registrations as [agent, command] (agent)}
              <tr>
                <th class="tight">{app.nameOf(agent)}</th>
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
        <LibraryForm {settings} />
      {/snippet}
    </Loaded>
  </div>
</div>
