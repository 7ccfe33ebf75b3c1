<!-- Each agent's verdict on one skill, with its cause and what would change it. -->
<script lang="ts">
  import type { Action, AgentId, Detail, Verdict } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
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

  /** Of the others, the cause says what is known. */
  const knowsItsFolders = (agent: AgentId): boolean =>
    ["recorded", "source"].includes(workspace.known(agent)?.evidence ?? "");

  function way({ skill, through }: Verdict): string {
    if (skill !== detail.id) return t("It has a copy of its own.");
    return through ?? "";
  }
</script>

<table class="rows" aria-label={t("Each agent")}>
  <tbody>
    {#each verdicts as verdict (verdict.agent)}
      {const offer = $derived(offers(workspace, detail, verdict)[0])}
      {const [own] = $derived(agreements([verdict]))}
      {const cause = $derived(
        [verdict.cause?.text, ...verdict.warnings.map(({ text }) => text)].filter(Boolean).join(" ") || way(verdict),
      )}
      <tr>
        <th class="tight">{workspace.nameOf(verdict.agent)}</th>
        <td class="tight"><Tag mark={own?.mark ?? null} word={own?.word} /></td>
        <td class="cause dim" title={cause}>
          <Sentence
            text={offer?.action === "share" && !verdict.status && knowsItsFolders(verdict.agent)
              ? t("It does not look in this folder")
              : cause}
          />
        </td>
        <td class="tight action">
          {#if offer}
            <button
              class="link"
              aria-label="{SHORT[offer.action] ?? offer.label} ({workspace.nameOf(verdict.agent)})"
              title={offer.meaning}
              onclick={onFirstClick(offer.run)}
            >
              {SHORT[offer.action] ?? offer.label}
            </button>
          {/if}
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table :is(th, td) {
    vertical-align: top !important;
  }
  .cause {
    max-width: 0;
    overflow-wrap: anywhere;
  }
  table .action {
    text-align: right !important;
  }
</style>
