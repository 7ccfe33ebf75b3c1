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
  const told = $derived(entries.find(({ agent }) => agent === workspace.agent) ?? entries[0]);

  const losses = $derived(effects.filter(({ isLoss }) => isLoss));
  const others = $derived(effects.filter(({ isLoss }) => !isLoss));
  const isFolded = $derived(new Set(others.map(({ name }) => name)).size > NAMES_UNFOLDED);
</script>

{#if effects.length > 0}
  {#if losses.length > 0}<EffectRows effects={losses} label={t("Losses")} />{/if}
  {#if isFolded}
    <Disclosure class="card" startsOpen={false}>
      {#snippet title()}{t("{total} outcomes in which nothing is lost", { total: others.length })}{/snippet}
      <EffectRows effects={others} label={t("Outcome")} />
    </Disclosure>
  {:else if others.length > 0}
    <EffectRows effects={others} label={t("Outcome")} />
  {/if}
  {#if told}<div class="field">
      <span class="small">
        {t("What {agent} will tell the model, for about {tokens} tokens a turn", {
          agent: workspace.nameOf(told.agent),
          tokens: told.after?.tokens ?? 0,
        })}
      </span>
      <pre class="note">{told.after?.entry?.trimEnd()}</pre>
    </div>{/if}
{/if}
