<!-- Shows its content once there is someone to ask, for an agent of the user's choice, and says what is sent where. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import type { AgentId, TriggerSettings } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { whatIsSent } from "./outcomes";
  import Setup from "./Setup.svelte";

  const workspace = useWorkspace();

  /** The settings are missing while nobody can be asked for that agent. */
  const { children: content }: { children: Snippet<[AgentId, TriggerSettings | undefined]> } = $props();
  const setup = live(() => ({ ask: "triggerSetup" }));
  let agent = $state(untrack(() => workspace.agentOr(workspace.summary(workspace.agent))));
  let isSettingUp = $state(false);
</script>

<Loaded from={setup}>
  {#snippet children({ settings, runnable })}
    {const name = $derived(workspace.nameOf(agent))}
    {const isOff = $derived(
      settings.ask === "nobody" || (settings.ask === "model" && !(settings.endpoint && settings.model)),
    )}
    {const cannotRun = $derived(settings.ask === "agent" && !runnable.includes(agent))}
    <div class="line">
      {#if workspace.agents.length > 1}
        <select class="box" aria-label={t("Agent")} bind:value={agent}>
          {#each workspace.agents as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      {/if}
      <p class="dim small">
        {#if isOff}
          {t("Test whether a request triggers this skill or a similar one. Nothing is sent until you set this up.")}
        {:else if cannotRun}
          {t("{agent} cannot be run read-only. Ask a model instead.", { agent: name })}
        {:else}
          {whatIsSent(settings, name)}
        {/if}
      </p>
      <button
        type="button"
        class={[isOff && !isSettingUp ? "button" : "link", "end"]}
        onclick={() => (isSettingUp = !isSettingUp)}
      >
        {isSettingUp ? t("Done") : t("Set up")}
      </button>
    </div>
    {#if isSettingUp}<div class="note form"><Setup /></div>{/if}
    {#key agent}{@render content(agent, isOff || cannotRun ? undefined : settings)}{/key}
  {/snippet}
</Loaded>

<style>
  select.box {
    width: auto;
    flex: none;
  }
</style>
