<!-- What can be missed while the window is closed, and the hooks that narrow it. As an offer, it goes once they are on. -->
<script lang="ts">
  import type { HookState } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  const workspace = useWorkspace();

  const { isOffer = false }: { isOffer?: boolean } = $props();
  const keeping = live(() => ({ ask: "keeping" }));
  const hooks = $derived(keeping.value?.hooks.filter(({ state }) => !isOffer || state !== "on") ?? []);

  function told(state: HookState, agent: string): string {
    if (state === "on") return t("{agent} records versions when it starts.", { agent });
    if (state === "blocked") return t("{agent} has the hook, but its settings turn all hooks off.", { agent });
    return t("The hook in {agent} names a program that is no longer there.", { agent });
  }
</script>

{#if keeping.value}
  <div class={["stack", { small: isOffer }]}>
    {#if !isOffer || hooks.length > 0 || keeping.value.hooks.length === 0}
      <p class="dim">
        {t("While this window is closed, a version that comes and goes between two snapshots is missed.")}
      </p>
    {/if}
    {#each hooks as { agent, state } (agent)}
      {const name = $derived(workspace.nameOf(agent))}
      {const on = $derived(state === "off" || state === "broken")}
      <p>
        {#if state !== "off"}{told(state, name)}{/if}
        <button class="link" onclick={onFirstClick(() => perform(workspace, { do: "start-hook", agent, on }))}>
          {on ? t("Take a snapshot whenever {agent} starts", { agent: name }) : t("Remove the hook")}
        </button>
      </p>
    {/each}
  </div>
{/if}

<style>
  .stack {
    gap: 4px;
  }
  .link {
    white-space: normal;
  }
</style>
