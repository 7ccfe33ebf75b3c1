<!-- A table of agents: whether each is shown and found, and how we know its rules. -->
<script lang="ts">
  import type { AgentId, KnownAgent } from "../../backend";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const { agents, label }: { agents: KnownAgent[]; label: string } = $props();

  /** The box follows the setting, not the click. A choice that agrees with what was found needs no setting. */
  function show(event: MouseEvent, agent: AgentId, shown: boolean, isUsual: boolean): void {
    event.preventDefault();
    void workspace.set({ set: "show-agent", agent, shown: isUsual ? null : shown });
  }
</script>

<table class="rows" aria-label={label}>
  <tbody>
    {#each agents as { id, name, version, installed, folder, found, basis, unknown, shown: chosen } (id)}
      {const shown = $derived(workspace.summary(id) !== undefined)}
      <tr>
        <th class="tight">
          <label class="line">
            <input
              type="checkbox"
              checked={shown}
              onclick={(event) => show(event, id, !shown, chosen !== null && found !== shown)}
            />{name}
          </label>
        </th>
        <td class="dim">
          {found ? t("Found") : t("Not found")}
          <span class="path">{folder}</span>
          {#if shown && unknown.length > 0}
            <details>
              <summary>
                {t("{count, plural, one {# rule is} other {# rules are}} not known", { count: unknown.length })}
              </summary>
              <ul>
                {#each unknown as question (question)}<li>{question}</li>{/each}
              </ul>
            </details>
          {/if}
        </td>
        <td class={["tight", { dim: installed === version }]}>
          {installed ? t("{version} installed", { version: installed }) : ""}
        </td>
        <td class="tight dim">{version ? t("Checked against {version}", { version }) : basis}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  th,
  td {
    vertical-align: baseline;
  }
  ul {
    margin: 2px 0 4px;
    padding-left: 28px;
  }
</style>
