<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { VList } from "virtua/svelte";
  import type { AgentId, LogSpan, Unused } from "../../backend";
  import { day, number, skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { toggle } from "../../parts/toggle";
  import { useWorkspace } from "../../state/context";
  import { fold } from "../../state/filter";
  import { live } from "../../state/live.svelte";
  import { listed, t } from "../../words";
  import { about, confirm, switchInAgents, trash } from "../changes/actions";
  import { hideMeaning, switchOffMeaning } from "../changes/meanings";

  const workspace = useWorkspace();

  /** With more agents than this, their names stand upright. */
  const SIDE_BY_SIDE = 7;

  const answer = live(() => ({ ask: "unused" }));
  const ticked = new SvelteSet<string>();
  let query = $state("");
  /** Each agent has a prompt of its own, so a saving is never summed over agents. */
  const savingIn = (agent: AgentId, skills: Unused[]): number =>
    skills.reduce((sum, { tokens }) => sum + (tokens[agent] ?? 0), 0);

  const all = $derived(answer.value?.skills ?? []);
  const shown = $derived(
    all.filter(({ name, paths }) => fold([name, ...paths].join("\n")).includes(fold(query.trim()))),
  );
  const takenByAll = $derived(shown.filter(({ spared }) => spared === null));
  const chosen = $derived(shown.filter(({ name }) => ticked.has(name)));
  const files = $derived(chosen.flatMap(({ files }) => files));
  const agents = $derived(workspace.agents.filter(({ id }) => savingIn(id, all) > 0));
  const savings = $derived(
    agents.map(({ id, name }) => t("{tokens} in {agent}", { tokens: number(savingIn(id, chosen)), agent: name })),
  );

  function span({ agent, since }: LogSpan): string {
    const name = workspace.nameOf(agent);
    return since ? t("{agent} since {day}", { agent: name, day: day(since) }) : name;
  }

  function tickAll(on: boolean): void {
    ticked.clear();
    if (on) for (const { name } of takenByAll) ticked.add(name);
  }

  function hide(): void {
    confirm(
      workspace,
      about(files, (skills) => t("Hide {skills} from the model?", { skills })),
      t("Hide them"),
      {
        do: "hide",
        skills: files,
        hidden: true,
      },
    );
  }

  const showCosts = (): void => workspace.go("prompt");
</script>

<div class="whole" style:--agents={agents.length}>
  <Loaded from={answer}>
    {#snippet children({ enabled, logs })}
      {#if !enabled}
        <Nothing
          text={t("Skillscope does not read your agents' logs, so it cannot tell which skills are used.")}
          step={t("Read the logs")}
          onstep={() => workspace.set({ set: "read-usage", on: true })}
        />
      {:else if logs.length === 0}
        <Nothing
          text={t("No data: Skillscope found no conversation logs of the agents shown.")}
          step={t("See what each skill costs")}
          onstep={showCosts}
        />
      {:else if all.length === 0}
        <Nothing
          text={t("Every listed skill has been loaded at least once.")}
          step={t("See what each skill costs")}
          onstep={showCosts}
        />
      {:else}
        <div class="about stack">
          <p class="dim">
            {t("No log shows these skills, or an identical copy, being loaded in any project.")}
            {t("Logs read: {logs}.", { logs: listed(logs.map(span)) })}
            {t("The figures are tokens per request.")}
            {#if takenByAll.length < shown.length}{t(
                "Selecting all leaves out the {total, number} with a grey label.",
                { total: shown.length - takenByAll.length },
              )}{/if}
          </p>
          <TextBox placeholder={t("Search skills")} aria-label={t("Search skills")} bind:value={query} />
        </div>
        <div class="row head">
          <label class="line">
            <input
              type="checkbox"
              disabled={takenByAll.length === 0}
              checked={takenByAll.length > 0 && takenByAll.every(({ name }) => ticked.has(name))}
              onchange={({ currentTarget }) => tickAll(currentTarget.checked)}
            />
            <b>{t("All {total}", { total: number(takenByAll.length) })}</b>
          </label>
          {#each agents as { id, name } (id)}<span
              class={["figure dim small", { upright: agents.length > SIDE_BY_SIDE }]}
            >
              {name}
            </span>{/each}
        </div>
        <VList data={shown} getKey={({ name }) => name} itemSize={32} style="flex: 1; height: auto">
          {#snippet children({ name, files: [first = ""], paths, tokens, spared })}
            <div class="row">
              <div class="line">
                <input
                  type="checkbox"
                  aria-label={name}
                  checked={ticked.has(name)}
                  onchange={() => toggle(ticked, name)}
                />
                <button class="link whole-name" title={name} onclick={() => workspace.showAnywhere(first)}>
                  {name}
                </button>
                {#if spared}<span class="fixed small spared" data-tone="off">{spared}</span>{/if}<span
                  class="path clip"
                >
                  {paths.join(", ")}
                </span>
              </div>
              {#each agents as { id } (id)}<span class="figure dim">{tokens[id] ?? "–"}</span>{/each}
            </div>
          {/snippet}
        </VList>
      {/if}
    {/snippet}
  </Loaded>
  {#if chosen.length > 0}
    <section class="selection" aria-label={t("Selection")}>
      <div class="line wrap">
        <b>{t("{skills} selected", { skills: skillCount(chosen.length) })}</b>
        <span class="dim">{t("Tokens saved per request: {savings}", { savings: listed(savings) })}</span>
        <div class="line end">
          <button class="button main" onclick={hide}>{t("Hide…")}</button>
          <button class="button" onclick={() => switchInAgents(workspace, false, files)}>{t("Switch off…")}</button>
          <button class="button" onclick={() => trash(workspace, files)}>{t("Move to the trash…")}</button>
        </div>
      </div>
      <p class="dim small">{hideMeaning()} {switchOffMeaning()}</p>
    </section>
  {/if}
</div>

<style>
  .whole {
    display: flex;
    flex-direction: column;
    height: 100%;
  }

  .about {
    padding: 16px 24px 4px;
    gap: 8px;
  }
  .row {
    display: grid;
    grid-template-columns: minmax(45%, 1fr) repeat(var(--agents), minmax(0, 92px));
    align-items: center;
    min-height: 32px;
    flex: none;
    padding: 0 24px;
    border-bottom: 1px solid var(--line);
  }
  .head {
    height: auto;
    min-height: 32px;
  }
  .upright {
    writing-mode: vertical-rl;
    place-self: end;
    padding: 6px 0;
  }
  .path {
    flex: 1 1 0;
  }
  .spared {
    padding: 0 6px;
    border-radius: 4px;
  }
  .figure {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
</style>
