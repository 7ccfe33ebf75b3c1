<!-- What a skill could make an agent do. It is an aid to reading, and passes no verdict. -->
<script lang="ts">
  import type { Concern, Point } from "../../backend";
  import { t } from "../../words";

  const TITLES: Record<Concern, string> = {
    "invisible-text": t("Invisible or direction-changing characters"),
    "download-and-run": t("Downloads something and runs it"),
    credentials: t("Mentions files that hold credentials"),
    "runs-on-load": t("Commands that run when it is loaded"),
    hooks: t("Hooks"),
    "leaves-folder": t("Links that leave its folder"),
    "pre-approved": t("Tools that need no approval"),
    comment: t("Text hidden in comments"),
    script: t("Scripts"),
    host: t("Hosts that it names"),
  };
  const { points, onshow }: { points: Point[]; onshow: (file: string, line: number) => unknown } = $props();
  const concerns = $derived([...new Set(points.map(({ concern }) => concern))]);
</script>

<p class="dim">
  {points.length > 0 ? t("Start your reading here.") : t("None of the usual patterns is here.")}
  {t("Plain words can ask an agent for anything, so only reading the whole skill tells you what it does.")}
</p>
{#each concerns as concern (concern)}
  <section class="card" aria-label={TITLES[concern]}>
    <h2 class="card-head">{TITLES[concern]}</h2>
    {#each points.filter((point) => point.concern === concern) as { what, file, line, excerpt }, index (index)}
      <div class="point line" title={excerpt}>
        <code>{concern === "invisible-text" ? excerpt : what}</code>
        <button class="link path end" onclick={() => onshow(file, line)}>
          {concern === "script" ? t("Read it") : `${file}:${line}`}
        </button>
      </div>
    {/each}
  </section>
{/each}

<style>
  h2 {
    font-size: 13px;
  }
  .point {
    padding: 4px 14px;
    align-items: baseline;
  }
  code {
    overflow-wrap: anywhere;
    flex: 1;
  }
  .point .link {
    max-width: 45%;
  }
</style>
