<!-- Settings that an agent cannot use, and the findings on all skills, by check. -->
<script lang="ts">
  import { openInEditor, type Handle } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { number, skillCount } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { fix } from "../changes/actions";
  import SeverityTag from "./SeverityTag.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const problems = $derived(
    workspace.agents.flatMap(({ name, problems }) => problems.map((problem) => ({ name, ...problem }))),
  );
  const answer = live(() => ({ ask: "findings" }));
  const fixable = $derived([...new Set(answer.value?.flatMap((group) => group.fixable))]);

  async function showFindings(skill: Handle): Promise<void> {
    workspace.detailTab = "checks";
    await workspace.showAnywhere(skill);
  }
</script>

<div class="page stack">
  <header class="line">
    <span class="dim">{t("What the checks find in your skills, and settings that an agent cannot use.")}</span>
    {#if fixable.length > 0}<button class="button main end" onclick={() => fix(workspace, fixable, null)}>
        {t("Fix {skills}…", { skills: skillCount(fixable.length) })}
      </button>{/if}
  </header>
  {#each problems as { name, tag, text, file }, index (index)}
    <p class="note warn line">
      <span><b>{name} · {tag}</b> · <Sentence {text} /></span>
      {#if file}<button class="link end" onclick={() => app.attempt(openInEditor(file))}>
          {t("Open the file")}
        </button>{/if}
    </p>
  {/each}
  <Loaded from={answer}>
    {#snippet children(groups)}
      {#each groups as { code, title: heading, severity, total, fixable, findings } (code + severity)}
        <Disclosure class="card" startsOpen={severity === "error"} label={heading}>
          {#snippet title()}
            <SeverityTag {severity} /> <b>{heading}</b> <span class="dim">{number(total)}</span>
          {/snippet}
          <div class="body">
            <p class="line small dim">
              <span>{findings[0]?.[2].explanation}</span>
              <span class="end"></span>
              {#if fixable.length > 1}<button class="link" onclick={() => fix(workspace, fixable, code)}>
                  {t("Fix all {total}", { total: fixable.length })}
                </button>{/if}
              <button
                class="link"
                title={t("You can turn this check back on in Settings")}
                onclick={() => workspace.set({ set: "silence", code, silenced: true })}
              >
                {t("Silence")}
              </button>
            </p>
            {#each findings as [skill, name, finding], index (index)}
              <div class="finding">
                <button class="link whole-name" title={skill} onclick={() => showFindings(skill)}>
                  {name}
                </button>
                <span><Sentence text={finding.message} /> <span class="path">{finding.file}:{finding.line}</span></span>
                {#if finding.fix}<button class="link" onclick={() => fix(workspace, [skill], code)}>
                    {finding.fix}
                  </button>{/if}
              </div>
            {/each}
            {#if total > findings.length}<p class="dim small">
                {t("And {total} more, which skillscope check lists.", { total: number(total - findings.length) })}
              </p>{/if}
          </div>
        </Disclosure>
      {:else}
        {#if problems.length === 0}<Nothing
            text={t("No problems: every settings file is usable, and the checks find nothing.")}
            step={t("See what each skill costs")}
            onstep={() => workspace.go("prompt")}
          />{/if}
      {/each}
    {/snippet}
  </Loaded>
</div>

<style>
  .page {
    gap: 8px;
  }
  header {
    min-height: 31px;
    margin-bottom: 4px;
  }

  .body {
    padding: 8px 14px;
    display: grid;
    gap: 5px;
  }
  .body .line {
    gap: 12px;
    align-items: baseline;
  }
  .finding {
    display: grid;
    grid-template-columns: 24% 1fr auto;
    gap: 12px;
    align-items: baseline;
    overflow-wrap: anywhere;
  }
</style>
