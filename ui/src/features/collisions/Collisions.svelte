<script lang="ts">
  import AgentTabs from "../../parts/AgentTabs.svelte";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { mergeCopies } from "../changes/actions";
  import Contest from "./Contest.svelte";

  const workspace = useWorkspace();

  const shown = workspace.summary(workspace.agent);
  const first = [shown, ...workspace.agents].find((agent) => agent?.collisions.length) ?? shown;
  let agent = $state(workspace.agentOr(first));
  let chosen = $state<string>();
  const answer = live(() => ({ ask: "collisions", agent }));
  const names = $derived(answer.value?.names ?? []);
  const current = $derived(names.find(({ name }) => name === chosen) ?? names[0]);
  const hasIdentical = $derived(names.some(({ copies }) => copies.some(({ identicalTo }) => identicalTo !== null)));

  $effect(() => {
    workspace.pageAgent = agent;
    return () => (workspace.pageAgent = undefined);
  });
</script>

<div class="master">
  <header>
    <div class="line">
      <span class="dim">{t("Skills that have the same name in one agent.")}</span>
      {#if hasIdentical}
        <button
          class="button end"
          onclick={() =>
            mergeCopies(
              workspace,
              names.map(({ name }) => name),
            )}
        >
          {t("Merge identical copies")}
        </button>
      {/if}
    </div>
    <AgentTabs agents={workspace.agents} bind:value={agent} total={({ collisions }) => collisions.length} />
  </header>
  <Loaded from={answer}>
    {#snippet children({ rule, canPrefer })}
      {#if current}
        <div class="split">
          <ul class="plain" aria-label={t("Contested names")}>
            {#each names as { name, copies, hiddenWinner } (name)}
              <li>
                <button class="choice" aria-current={name === current.name} onclick={() => (chosen = name)}>
                  <b class="whole-name">{name}</b>
                  <span class="dim small">
                    {copies.slice(1).every(({ identicalTo }) => identicalTo === 0)
                      ? t("{total} identical copies", { total: copies.length })
                      : t("{total} copies", { total: copies.length })}{hiddenWinner ? t(", none in the prompt") : ""}
                  </span>
                </button>
              </li>
            {/each}
          </ul>
          {#key `${agent} ${current.name}`}<Contest collision={current} {agent} {rule} {canPrefer} />{/key}
        </div>
      {:else}
        <Nothing
          text={t("No two skills share a name in {agent}. Several links to one file count as one skill.", {
            agent: workspace.nameOf(agent),
          })}
          step={t("Show its skills")}
          onstep={() => workspace.showList(agent)}
        />
      {/if}
    {/snippet}
  </Loaded>
</div>
