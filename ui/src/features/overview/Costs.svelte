<!-- Each agent's count and cost, and the projects that use sets. -->
<script lang="ts">
  import AgentMark from "../../parts/AgentMark.svelte";
  import { number, share } from "../../parts/format";
  import Meter from "../../parts/Meter.svelte";
  import SetNames from "../../parts/SetNames.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const projects = $derived(workspace.checkup.value?.projects ?? []);
</script>

<div class="stack">
  <section class="field" aria-label={t("Agents")}>
    <h2 class="dim small">{t("Agents")}</h2>
    <ul class="plain card">
      {#each workspace.agents as { id, name, listed, tokens, budget } (id)}
        <li>
          <button class="choice" onclick={() => workspace.showList(id)}>
            <span class="line">
              <AgentMark initials={workspace.initials.get(id)} /><b>{name}</b><span class="end dim">
                {t("{total} listed", { total: number(listed) })}
              </span>
            </span>
            <span class="line dim">
              {t("{tokens} tokens per request", { tokens: number(tokens) })}
              {#if budget}<span class="end">{t("{share}% of budget", { share: share(budget) })}</span>{/if}
            </span>
            {#if budget}<Meter {budget} />{/if}
          </button>
        </li>
      {/each}
    </ul>
    {#if workspace.agents.some(({ budget }) => budget)}<p class="dim small">
        {t("A budget is the room that an agent has for skills' descriptions. Its bundled skills take some of it.")}
      </p>{/if}
  </section>
  {#if projects.length > 0}
    <section class="field" aria-label={t("Projects")}>
      <h2 class="dim small">{t("Projects")}</h2>
      <ul class="plain card">
        {#each projects as { id, name, sets } (id)}
          <li>
            <button class="choice" onclick={() => workspace.go("projects")}>
              <span class="line">{name}<SetNames names={sets} /></span>
            </button>
          </li>
        {/each}
      </ul>
    </section>
  {/if}
</div>

<style>
  .stack {
    gap: 20px;
  }
  .choice {
    padding: 9px 14px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
</style>
