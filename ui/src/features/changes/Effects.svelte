<!-- Each agent's verdicts once a plan is applied, from the same rules that give today's. -->
<script lang="ts">
  import type { Effect } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import EffectRows from "./EffectRows.svelte";

  const workspace = useWorkspace();

  const NAMES_UNFOLDED = 2;
  const { effects }: { effects: Effect[] } = $props();

  const entries = $derived(effects.filter(({ after }) => after?.entry));
  const isOne = $derived(new Set(effects.map(({ name }) => name)).size === 1);
  const told = $derived(entries.find(({ agent }) => agent === workspace.agent) ?? entries[0]);

  /** Verdicts that the rows of the agents do not explain: the agent has the skill, but not plainly. */
  const caused = $derived(effects.filter(({ after }) => after?.cause));
  const skills = $derived(new Set(caused.map(({ name }) => name)).size);
</script>

{#if skills > NAMES_UNFOLDED}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{t("What agents will make of {total, number} skills, and why", { total: skills })}{/snippet}
    <EffectRows effects={caused} label={t("Outcome")} />
  </Disclosure>
{:else if skills > 0}
  <EffectRows effects={caused} label={t("Outcome")} />
{/if}
{#if told && isOne}<div class="field">
    <span class="small">
      {t("What {agent} will tell the model, at about {tokens} tokens per request", {
        agent: workspace.nameOf(told.agent),
        tokens: told.after?.tokens ?? 0,
      })}
    </span>
    <pre class="note">{told.after?.entry?.trimEnd()}</pre>
  </div>{/if}
