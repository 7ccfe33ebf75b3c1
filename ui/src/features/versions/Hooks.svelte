<!-- What can be missed while the window is closed, and the hooks that narrow it. As an offer, it goes once one is on. -->
<script lang="ts">
  import type { AgentId, HookState } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  const workspace = useWorkspace();

  const { isOffer = false }: { isOffer?: boolean } = $props();
  const keeping = live(() => ({ ask: "keeping" }));
  const all = $derived(keeping.value?.hooks ?? []);
  const off = $derived(all.filter(({ state }) => state === "off"));
  const set = $derived(all.filter(({ state }) => state !== "off" && !(isOffer && state === "on")));
  const isCovered = $derived(isOffer && all.some(({ state }) => state === "on"));
  const turn = (agent: AgentId, on: boolean): ((event: MouseEvent) => void) =>
    onFirstClick(() => perform(workspace, { do: "start-hook", agent, on }));

  function told(state: HookState, agent: string): string {
    if (state === "on") return t("{agent} records versions when it starts.", { agent });
    if (state === "blocked") return t("{agent} has the hook, but its settings turn all hooks off.", { agent });
    return t("The hook in {agent} names a program that is no longer there.", { agent });
  }
</script>

{#if keeping.value && (!isCovered || set.length > 0)}
  <div class={["stack", { small: isOffer }]}>
    {#if !isCovered}
      <p class="dim">
        {t("While this window is closed, a version that comes and goes between two snapshots is missed.")}
      </p>
      {#if off.length > 0}
        <p class="line wrap">
          <span class="dim">{t("Take a snapshot at each start of:")}</span>
          {#each off as { agent } (agent)}
            {const name = $derived(workspace.nameOf(agent))}
            <button
              class="link"
              aria-label={t("Take a snapshot whenever {agent} starts", { agent: name })}
              onclick={turn(agent, true)}
            >
              {name}
            </button>
          {/each}
        </p>
      {/if}
    {/if}
    {#each set as { agent, state } (agent)}
      <p>
        {told(state, workspace.nameOf(agent))}
        <button class="link" onclick={turn(agent, state === "broken")}>
          {state === "broken" ? t("Repair") : t("Remove the hook")}
        </button>
      </p>
    {/each}
  </div>
{/if}

<style>
  .stack {
    gap: 4px;
  }
  .wrap {
    gap: 0 10px;
  }
</style>
