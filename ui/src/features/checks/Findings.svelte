<!-- The findings on one skill, each with its line, its reason and its fix. -->
<script lang="ts">
  import type { Finding } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";
  import SeverityTag from "./SeverityTag.svelte";

  const workspace = useWorkspace();

  interface Props {
    findings: Finding[];
    onfix?: (finding: Finding) => unknown;
    onshow: (file: string, line: number) => unknown;
  }
  const { findings, onfix, onshow }: Props = $props();
</script>

<ul class="plain stack" aria-label={t("Findings")}>
  {#each findings as finding, index (index)}
    <li class="card">
      <div class="line"><SeverityTag severity={finding.severity} /><b><Sentence text={finding.message} /></b></div>
      {#if finding.excerpt}<pre class="note">{finding.excerpt}</pre>{/if}
      <p class="dim small">
        {finding.explanation}
        {#if finding.agents.length > 0}{t("Affects {agents}.", {
            agents: listed(finding.agents.map((agent) => workspace.nameOf(agent))),
          })}{/if}
      </p>
      <div class="line">
        <button class="link path" onclick={() => onshow(finding.file, finding.line)}>
          {finding.file}:{finding.line}
        </button>
        {#if finding.fix && onfix}<button class="button end" onclick={() => onfix(finding)}>{finding.fix}</button>{/if}
      </div>
    </li>
  {:else}
    <li class="nothing">{t("The checks find nothing to report.")}</li>
  {/each}
</ul>

<style>
  .card {
    display: grid;
    gap: 6px;
    padding: 10px 14px;
    overflow-wrap: anywhere;
  }
  .line:first-child {
    align-items: start;
  }
</style>
