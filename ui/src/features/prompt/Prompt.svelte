<!-- What an agent tells the model about its skills, and what that costs. -->
<script lang="ts">
  import { VList } from "virtua/svelte";
  import AgentTabs from "../../parts/AgentTabs.svelte";
  import { number, skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Meter from "../../parts/Meter.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import Tabs from "../../parts/Tabs.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { fit } from "../changes/actions";
  import Command from "./Command.svelte";

  const workspace = useWorkspace();

  let agent = $state(workspace.agentOr(workspace.summary(workspace.agent)));
  let tab = $state<"listing" | "command">("listing");
  const answer = live(() => ({ ask: "prompt", agent }));
  const summary = $derived(workspace.summary(agent));

  $effect(() => {
    workspace.pageAgent = agent;
    return () => (workspace.pageAgent = undefined);
  });
</script>

<div class="whole">
  <header class="stack">
    <div class="line">
      <h1>{t("Prompt preview")}</h1>
      <button class="button end" onclick={() => workspace.go("skills")}>{t("Back to the skills")}</button>
    </div>
    <AgentTabs agents={workspace.agents} bind:value={agent} />
  </header>
  <Loaded from={answer}>
    {#snippet children({ listing, entries, notes, suggestsCommands, callable })}
      <div class="about">
        {#if summary}
          <p>
            <b>
              {t("{skills}, about {tokens} tokens per request.", {
                skills: skillCount(summary.listed),
                tokens: number(summary.tokens),
              })}
            </b>
            <span class="dim">{t("All figures are estimates. {notes}", { notes: notes.join(" ") })}</span>
          </p>
          {#if summary.budget}
            {const { needed, limit, bundled } = $derived(summary.budget)}
            <p class="small">
              {t("In full they need {needed} of {limit} characters.", {
                needed: number(needed),
                limit: number(limit),
              })}
              {#if bundled}{t("Of those, {bundled} go to bundled skills.", { bundled: number(bundled) })}{/if}
              <button class="link" onclick={() => workspace.go("settings")}>{t("Set the context size")}</button>
              {#if needed > limit}
                · <button class="link" onclick={() => fit(workspace, agent)}>{t("Fit to budget…")}</button>
              {/if}
            </p>
            <Meter budget={summary.budget} />
          {/if}
        {/if}
      </div>
      <div class="split">
        <section aria-label={t("Cost of each skill")}>
          <h2 class="line">{t("Costliest first")} <span class="end dim">{t("Tokens")}</span></h2>
          <VList data={entries} getKey={({ id }) => id} itemSize={28} style="flex: 1; height: auto">
            {#snippet children({ id, name, tokens, mark })}
              <button class="choice" onclick={() => workspace.showSkill(id, agent)}>
                <span class="line">
                  <span class="name">{name}</span>{#if mark}<Tag mark="warning" word={mark} />{/if}<span
                    class="end dim tokens"
                  >
                    {number(tokens)}
                  </span>
                </span>
              </button>
            {/snippet}
          </VList>
        </section>
        <section aria-label={t("Text")}>
          <div class="tabs">
            <Tabs
              label={t("Text")}
              bind:value={tab}
              tabs={suggestsCommands === null
                ? [["listing", t("The listing")]]
                : [
                    ["listing", t("The listing")],
                    ["command", t("A /skill: command")],
                  ]}
            />
          </div>
          {#if tab === "command" && suggestsCommands !== null}
            <Command {agent} {callable} {suggestsCommands} />
          {:else if listing}
            <VList
              data={listing.split("\n")}
              tabindex={0}
              aria-label={t("The listing")}
              style="flex: 1; height: auto; padding: 8px 0"
            >
              {#snippet children(line)}<pre>{line || " "}</pre>{/snippet}
            </VList>
          {:else}
            <Nothing
              text={t("None of your skills is listed, so there is no listing.")}
              step={t("Show its skills")}
              onstep={() => workspace.showList(agent)}
            />
          {/if}
        </section>
      </div>
    {/snippet}
  </Loaded>
</div>

<style>
  .whole,
  section {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .whole {
    overflow: auto;
  }
  header {
    padding: 16px 24px 0;
    gap: 4px;
  }
  .about {
    padding: 12px 24px;
    display: grid;
    gap: 4px;
  }
  .split {
    display: grid;
    grid-template: 100% / clamp(230px, 26vw, 360px) 1fr;
    flex: 1 0 280px;
    height: 0;
    border-top: 1px solid var(--line);
  }
  section + section {
    border-left: 1px solid var(--line);
  }
  h2 {
    font-size: 13px;
    font-weight: 420;
    padding: 6px 16px 6px 24px;
    border-bottom: 1px solid var(--line);
  }
  .choice {
    min-height: 28px;
    padding: 4px 16px 4px 24px;
    overflow-wrap: anywhere;
  }
  .tokens {
    flex: none;
    font-variant-numeric: tabular-nums;
  }
  .tabs > :global(div) {
    padding: 0 16px;
  }
  pre {
    padding: 0 16px;
  }
</style>
