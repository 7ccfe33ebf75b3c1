<!-- One line under a skill's description: where it is from, how much it is used, what it costs, and its sets. -->
<script lang="ts">
  import type { Detail, NamedCopy } from "../../backend";
  import { copyCount } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import SkillSets from "../sets/SkillSets.svelte";
  import HideSwitch from "./HideSwitch.svelte";

  const workspace = useWorkspace();

  /** `others` are the other copies of its name. */
  const { detail, others, oncopies }: { detail: Detail; others: NamedCopy[]; oncopies: () => void } = $props();
  const uses = $derived(workspace.figures.get(detail.name)?.uses ?? null);
  const verdicts = $derived(
    detail.verdicts.filter(({ agent }) => workspace.agent === null || agent === workspace.agent),
  );
  const tokens = $derived(Math.max(0, ...verdicts.map(({ tokens }) => tokens)));
  const facts = $derived(
    [
      detail.origin !== null && t("From {origin}", { origin: detail.origin }),
      uses !== null &&
        (uses === 0 ? t("no use in the logs") : t("{uses, plural, one {# use} other {# uses}}", { uses })),
      tokens > 0 && (verdicts.length > 1 ? t("up to {tokens} tokens", { tokens }) : t("≈ {tokens} tokens", { tokens })),
    ].filter(Boolean),
  );
  const differing = $derived(others.filter(({ identical }) => !identical).length);
</script>

<div class="line wrap small facts">
  {#if facts.length > 0}<span class="dim"><Sentence text={facts.join(" · ")} /></span>{/if}
  {#if others.length > 0}<button class="link" onclick={oncopies}>{copyCount(others.length + 1, differing)}</button>{/if}
  <SkillSets {detail} />
  {#if detail.page}<span class="end"><HideSwitch {detail} hidden={detail.page.hidden} /></span>{/if}
</div>

<style>
  .facts {
    gap: 2px 10px;
    overflow-wrap: anywhere;
  }
</style>
