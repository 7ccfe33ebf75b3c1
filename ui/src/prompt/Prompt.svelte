<!-- What an agent tells the model about its skills, and what that costs. -->
<script lang="ts">
  import { VList } from "virtua/svelte";
  import { live } from "../app/live.svelte";
  import { app } from "../app/state.svelte";
  import AgentTabs from "../parts/AgentTabs.svelte";
  import { number, roughly, skillCount } from "../parts/format";
  import Loaded from "../parts/Loaded.svelte";
  import Meter from "../parts/Meter.svelte";
  import Tabs from "../parts/Tabs.svelte";
  import Tag from "../parts/Tag.svelte";
  import Command from "./Command.svelte";

  let agent = $state((app.agents.find(({ id, version }) => id === app.agent && version) ?? app.agents[0])?.id ?? "pi");
  let tab = $state<"listing" | "command">("listing");
  const answer = live(() => ({ ask: "prompt", agent }));
  const summary = $derived(app.summary(agent));
</script>

<div class="whole">
  <header class="stack">
    <h1>Prompt preview</h1>
    <AgentTabs bind:value={agent} />
  </header>
  <Loaded from={answer}>
    {#snippet children({ listing, entries, notes, suggestsCommands, callable })}
      <div class="about">
        {#if summary}
          <p>
            <b>{skillCount(summary.listed)}, about {roughly(summary.tokens)} tokens with every request.</b>
            <span class="dim">All figures are estimates. {notes.join(" ")}</span>
          </p>
          {#if summary.budget}
            {const { needed, limit, bundled } = $derived(summary.budget)}
            <p class="small">
              In full they need {roughly(needed)} of {number(limit)} characters{bundled
                ? `, of which ${roughly(bundled)} go to bundled skills`
                : ""}.
              <button class="link" onclick={() => app.go("settings")}>Set the context size</button>
            </p>
            <Meter budget={summary.budget} />
          {/if}
        {/if}
      </div>
      <div class="split">
        <section aria-label="Cost of each skill">
          <h2 class="line">Costliest first <span class="end dim">Tokens</span></h2>
          <VList data={entries} getKey={({ id }) => id} itemSize={28} style="flex: 1; height: auto">
            {#snippet children({ id, name, tokens, mark })}
              <button class="choice" onclick={() => app.showSkill(id, agent)}>
                <span class="line">
                  <span class="clip">{name}</span>{#if mark}<Tag mark="warning" word={mark} />{/if}<span
                    class="end dim tokens"
                  >
                    {number(tokens)}
                  </span>
                </span>
              </button>
            {/snippet}
          </VList>
        </section>
        <section aria-label="Text">
          <div class="tabs">
            <Tabs
              label="Text"
              bind:value={tab}
              tabs={suggestsCommands === null
                ? [["listing", "The listing"]]
                : [
                    ["listing", "The listing"],
                    ["command", "A /skill: command"],
                  ]}
            />
          </div>
          {#if tab === "command" && suggestsCommands !== null}
            <Command {agent} {callable} {suggestsCommands} />
          {:else if listing}
            <VList
              data={listing.split("\n")}
              tabindex={0}
              aria-label="The listing"
              style="flex: 1; height: auto; padding: 8px 0"
            >
              {#snippet children(line)}<pre>{line || " "}</pre>{/snippet}
            </VList>
          {:else}
            <p class="nothing">None of your skills is listed, so there is no listing.</p>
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
    flex: 1;
    min-height: 0;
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
    height: 28px;
    padding: 0 16px 0 24px;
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
