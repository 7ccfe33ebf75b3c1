<!-- What the agents do with a skill, in at most three lines. Agents that agree share one. -->
<script lang="ts">
  import { MediaQuery } from "svelte/reactivity";
  import type { Detail, Verdict } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { listed, some, t } from "../../words";
  import { agreements, type Agreement } from "./agreement";
  import { stepFor } from "./steps";

  const workspace = useWorkspace();

  const MOST_LINES = 3;
  const isSmall = new MediaQuery("max-width: 1100px");
  let { detail, verdicts, isOpen = $bindable() }: { detail: Detail; verdicts: Verdict[]; isOpen: boolean } = $props();
  const all = $derived(agreements(verdicts));
  const own = $derived(all.length > MOST_LINES ? all.slice(0, MOST_LINES - 1) : all);
  const rest = $derived(all.slice(own.length));

  const names = ({ verdicts }: Agreement): string[] => verdicts.map(({ agent }) => workspace.nameOf(agent));

  function who(agreement: Agreement): string {
    const total = agreement.verdicts.length;
    if (total > 2 && total === workspace.agents.length) return t("All {total} agents", { total });
    return total > 2 && isSmall.current ? t("{total} agents", { total }) : some(names(agreement));
  }
</script>

{#snippet details()}
  <button class="link" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
    {isOpen ? t("Less") : t("Details")}
  </button>
{/snippet}

<ul class="plain card" aria-label={t("Verdicts")}>
  {#each own as agreement, index (index)}
    {const { mark, word, cause } = $derived(agreement)}
    {const step = $derived(stepFor(workspace, detail, agreement))}
    <li class="line">
      <Tag {mark} {word} />
      {#if !cause?.startsWith(who(agreement))}<span class={{ dim: mark === "listed" }} title={listed(names(agreement))}>
          {who(agreement)}
        </span>{/if}
      <span class="cause dim clip" title={cause}><Sentence text={cause} /></span>
      {#if step}<button class="link" title={step.meaning} onclick={onFirstClick(step.run)}>{step.label}</button>{/if}
      {#if index === all.length - 1}{@render details()}{/if}
    </li>
  {/each}
  {#if rest.length > 0}
    <li class="line">
      <span class="line wrap cause">
        {#each rest as agreement, index (index)}
          <span class="line count" title={listed(names(agreement))}>
            <Tag mark={agreement.mark} word={agreement.word} /><span class="dim">{agreement.verdicts.length}</span>
          </span>
        {/each}
      </span>
      {@render details()}
    </li>
  {/if}
</ul>

<style>
  li {
    padding: 5px 12px 5px 10px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  .cause {
    flex: 1 1 0;
    row-gap: 2px;
  }
  .count {
    gap: 3px;
  }
  @media (max-height: 720px) {
    li {
      padding-block: 3px;
    }
  }
</style>
