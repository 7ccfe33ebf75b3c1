<script lang="ts">
  import { SvelteSet } from "svelte/reactivity";
  import { VList } from "virtua/svelte";
  import { listed, number, roughly, skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { toggle } from "../../parts/toggle";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { confirm } from "../changes/actions";

  const workspace = useWorkspace();

  const answer = live(() => ({ ask: "unused", agent: workspace.agent }));
  const ticked = new SvelteSet<string>();
  const all = $derived(answer.value?.skills ?? []);
  const chosen = $derived(all.filter(({ id }) => ticked.has(id)));
  const cost = (skills: typeof all): string => roughly(skills.reduce((sum, { tokens }) => sum + tokens, 0));

  function tickAll(on: boolean): void {
    ticked.clear();
    if (on) for (const { id } of all) ticked.add(id);
  }

  function hide(): void {
    confirm(workspace, t("Hide {skills} from the model?", { skills: skillCount(chosen.length) }), t("Hide them"), {
      do: "hide",
      skills: chosen.map(({ id }) => id),
      hidden: true,
    });
  }
</script>

<div class="page">
  <header class="line">
    <h1>{t("Never used")}</h1>
    {#if chosen.length > 0}<button class="button main end" onclick={hide}>
        {t("Hide {skills}, saving about {tokens} tokens a turn", {
          skills: skillCount(chosen.length),
          tokens: cost(chosen),
        })}
      </button>{/if}
  </header>
  <Loaded from={answer}>
    {#snippet children({ read, skills })}
      {#if read.length === 0}
        <Nothing
          text={t(
            "No data. Skillscope reads the conversation logs of Pi, Claude Code and Codex, and found none for the agents shown.",
          )}
          step={t("See what each skill costs")}
          onstep={() => workspace.go("prompt")}
        />
      {:else if skills.length === 0}
        <Nothing
          text={t("Every listed skill has been loaded at least once.")}
          step={t("See what each skill costs")}
          onstep={() => workspace.go("prompt")}
        />
      {:else}
        <p class="dim">
          {t(
            "These skills are listed by {agents}, for about {tokens} tokens a turn, and no log shows one being loaded. A skill that is new, or was renamed, is here too. Hidden, they can still be called by command.",
            { agents: listed(read.map((agent) => workspace.nameOf(agent))), tokens: cost(skills) },
          )}
        </p>
        <label class="row line">
          <input
            type="checkbox"
            checked={chosen.length === skills.length}
            onchange={({ currentTarget }) => tickAll(currentTarget.checked)}
          />
          <b>{t("All {total}", { total: number(skills.length) })}</b><span class="end dim">{t("Tokens")}</span>
        </label>
        <VList data={skills} getKey={({ id }) => id} itemSize={32} style="flex: 1; height: auto">
          {#snippet children({ id, name, path, tokens })}
            <div class="row line">
              <input type="checkbox" aria-label={name} checked={ticked.has(id)} onchange={() => toggle(ticked, id)} />
              <button class="link" onclick={() => workspace.showSkill(id)}>{name}</button>
              <span class="path clip">{path}</span>
              <span class="end dim">{number(tokens)}</span>
            </div>
          {/snippet}
        </VList>
      {/if}
    {/snippet}
  </Loaded>
</div>

<style>
  .page {
    display: flex;
    flex-direction: column;
    padding-bottom: 0;
  }
  header {
    min-height: 31px;
    margin-bottom: 8px;
  }
  .row {
    height: 32px;
    flex: none;
    border-bottom: 1px solid var(--line);
  }
  .row .end {
    flex: none;
    padding-right: 12px;
  }
</style>
