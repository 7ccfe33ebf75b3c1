<!-- Each agent's verdict on one skill, with its cause and what would change it. -->
<script lang="ts">
  import type { Action, Detail, Verdict } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { hideMeaning, switchOffMeaning } from "../changes/meanings";
  import { offers } from "../changes/offers";
  import { agreements } from "./agreement";

  const workspace = useWorkspace();

  /** The row names the agent already. */
  const SHORT: Partial<Record<Action, string>> = {
    share: t("Share"),
    rename: t("Rename"),
    "switch-off": t("Switch off"),
    "switch-on": t("Switch on"),
  };
  const { detail, verdicts }: { detail: Detail; verdicts: Verdict[] } = $props();

  function way({ skill, through }: Verdict): string {
    if (skill !== detail.id) return t("It has a copy of its own.");
    return through ?? "";
  }
</script>

<table class="rows" aria-label={t("Each agent")}>
  <tbody>
    {#each verdicts as verdict (verdict.agent)}
      {const all = $derived(offers(workspace, detail, verdict))}
      {const shown = $derived(all.filter(({ action }, index) => index === 0 || action.startsWith("switch-")))}
      {const [own] = $derived(agreements([verdict]))}
      {const cause = $derived(
        [verdict.cause?.text, ...verdict.warnings.map(({ text }) => text)].filter(Boolean).join(" ") || way(verdict),
      )}
      <tr>
        <th class="tight">{workspace.nameOf(verdict.agent)}</th>
        <td class="tight"><Tag mark={own?.mark ?? null} word={own?.word} /></td>
        <td class="cause dim">
          <Sentence text={cause} />
        </td>
        <td class="tight action">
          {#each shown as offer (offer.action)}
            <button
              class="link"
              aria-label="{SHORT[offer.action] ?? offer.label} ({workspace.nameOf(verdict.agent)})"
              title={offer.meaning}
              onclick={onFirstClick(offer.run)}
            >
              {SHORT[offer.action] ?? offer.label}
            </button>
          {/each}
        </td>
      </tr>
    {/each}
  </tbody>
</table>
<p class="dim small">{hideMeaning()} {switchOffMeaning()}</p>

<style>
  table :is(th, td) {
    vertical-align: top !important;
  }
  .link {
    display: block;
    margin-left: auto;
  }
  .cause {
    max-width: 0;
    overflow-wrap: anywhere;
  }
  table .action {
    text-align: right !important;
  }
  @media (max-width: 1100px) {
    tr {
      display: flex;
      flex-wrap: wrap;
      column-gap: 12px;
      padding: 5px 0;
      border-bottom: 1px solid var(--line);
    }
    table.rows tr > * {
      width: auto;
      max-width: none;
      padding: 0;
      border: 0;
    }
    .action {
      display: flex;
      gap: 12px;
      margin-left: auto;
    }
    .cause {
      order: 1;
      flex-basis: 100%;
    }
  }
</style>
