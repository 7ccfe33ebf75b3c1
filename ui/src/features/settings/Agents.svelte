<!-- Which agents are shown, and the variables that move their folders. -->
<script lang="ts">
  import type { AgentId, Overview } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Tools from "./Tools.svelte";

  const workspace = useWorkspace();

  const { overview }: { overview: Overview } = $props();
  let name = $state("");
  let value = $state("");

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await workspace.set({ set: "variable", name, value });
    name = "";
    value = "";
  }

  /** The box follows the setting, not the click. A choice that agrees with what was found needs no setting. */
  function show(event: MouseEvent, agent: AgentId, shown: boolean, found: boolean): void {
    event.preventDefault();
    void workspace.set({ set: "show-agent", agent, shown: shown === found ? null : shown });
  }
</script>

<h2>{t("Agents")}</h2>
<table class="rows" aria-label={t("Agents")}>
  <tbody>
    {#each overview.knownAgents as { id, name, version, installed, folder, found } (id)}
      {const shown = $derived(workspace.summary(id) !== undefined)}
      <tr>
        <th class="tight">
          <label class="line">
            <input type="checkbox" checked={shown} onclick={(event) => show(event, id, !shown, found)} />{name}
          </label>
        </th>
        <td class="dim">
          {found ? t("Found") : t("Not found")}
          {#if version}<span class="path">{folder}</span>{/if}
        </td>
        <td class={["tight", { dim: installed === version }]}>
          {installed ? t("{version} installed", { version: installed }) : ""}
        </td>
        <td class="tight dim">{version ? t("Checked against {version}", { version }) : t("Not verified")}</td>
      </tr>
    {/each}
  </tbody>
</table>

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
