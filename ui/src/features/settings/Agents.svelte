<!-- Which agents are shown, and the variables that move their folders. -->
<script lang="ts">
  import type { KnownAgent, Overview } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import AgentRows from "./AgentRows.svelte";
  import Tools from "./Tools.svelte";

  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  const isHere = ({ id, found, shown }: KnownAgent): boolean => found || shown !== null || !!workspace.summary(id);
  const others = $derived(overview.knownAgents.filter((agent) => !isHere(agent)));
  let showsAll = $state(false);
  let name = $state("");
  let value = $state("");

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await workspace.set({ set: "variable", name, value });
    name = "";
    value = "";
  }
</script>

<h2>{t("Agents")}</h2>
<AgentRows agents={overview.knownAgents.filter(isHere)} label={t("Agents")} />
<details bind:open={showsAll}>
  <summary>{t("{count} agents that were not found", { count: others.length })}</summary>
  {#if showsAll}<AgentRows agents={others} label={t("Agents that were not found")} />{/if}
</details>

<Tools tools={overview.tools} />

<h2>{t("Variables")}</h2>
<p class="dim">
  {t(
    "An app started from a dock has none of your shell's variables. If one moves an agent's folder, as PI_CODING_AGENT_DIR or CODEX_HOME do, repeat it here.",
  )}
</p>
{#each Object.entries(overview.variables) as [name, value] (name)}
  <div class="note line">
    <code>{name}={value}</code><button
      class="link end"
      onclick={() => workspace.set({ set: "variable", name, value: null })}
    >
      {t("Remove")}
    </button>
  </div>
{/each}
<form class="line" onsubmit={add}>
  <TextBox required pattern="\w+" placeholder={t("Name")} aria-label={t("Variable's name")} bind:value={name} />
  <TextBox required placeholder={t("Value")} aria-label={t("Variable's value")} bind:value />
  <button class="button">{t("Set the variable")}</button>
</form>
