<!-- What the marks in the list beside the overview stand for. -->
<script lang="ts">
  import AgentMark from "../../parts/AgentMark.svelte";
  import { MARKS, type Mark } from "../../parts/status";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const STATES: Mark[] = ["listed", "unseen", "disabled", "hidden", "warning", "rejected"];
  const example = $derived(workspace.initials.get(workspace.agentOr(workspace.summary(workspace.agent))));
</script>

<details class="small dim">
  <summary>{t("Each mark in a row is an agent. Click one to switch or share the skill there.")}</summary>
  <p class="line wrap">
    {#each workspace.agents as { id, name } (id)}
      <span class="line"><AgentMark initials={workspace.initials.get(id)} />{name}</span>
    {/each}
  </p>
  <p class="line wrap">
    {#each STATES as mark (mark)}<span class="line">
        <AgentMark initials={example} {mark} />{MARKS[mark].word()}
      </span>{/each}
  </p>
</details>

<style>
  details,
  p {
    margin-top: 8px;
    gap: 4px 12px;
  }
  summary {
    cursor: pointer;
  }
  span {
    gap: 4px;
  }
</style>
