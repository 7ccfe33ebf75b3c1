<!-- What concerns the whole window, and stays until it is dealt with. -->
<script lang="ts">
  import { ask, type Overview } from "../backend";
  import { trust } from "../features/changes/actions";
  import { andMore, skillCount } from "../parts/format";
  import Sentence from "../parts/Sentence.svelte";
  import { useApp, useWorkspace } from "../state/context";
  import { live } from "../state/live.svelte";
  import { code, listed, some, t } from "../words";

  const app = useApp();
  const workspace = useWorkspace();

  const NOTICES_SHOWN = 3;
  const { overview }: { overview: Overview } = $props();
  const concerned = $derived(
    workspace.view === "skills" && !workspace.editing
      ? overview.agents.filter(({ id }) => workspace.agent === null || id === workspace.agent)
      : [],
  );
  const problems = $derived(workspace.agent === null ? [] : concerned.flatMap((agent) => agent.problems));
  // It must not compete with the first paint.
  const setup = live(() => (workspace.hasAllRows ? { ask: "setup" } : undefined));
  const unsynced = $derived(setup.value?.drifts.filter(({ syncMends }) => syncMends).map(({ name }) => name) ?? []);
  /** For all agents, only distrust that costs a skill is worth a line. */
  const distrusting = $derived(
    concerned.filter(({ ifTrusted }) => ifTrusted && (ifTrusted.length > 0 || workspace.agent !== null)),
  );
  const withheld = $derived([...new Set(distrusting.flatMap(({ ifTrusted }) => ifTrusted ?? []))]);
</script>

{#if overview.demo}
  <p class="line">
    <span>
      <b>{t("This is a demo.")}</b>
      {t("Change whatever you like: it is a scratch copy, and goes when you leave.")}
    </span>
    <button class="link end" onclick={() => workspace.set({ set: "demo", on: false })}>{t("Leave the demo")}</button>
  </p>
{/if}
{#each [...overview.troubles, ...(workspace.failure ? [workspace.failure] : [])] as trouble, index (index)}
  <p class="bad" role="alert"><Sentence text={trouble} /></p>
{/each}
{#if workspace.allSets.failure}<p class="bad" role="alert">
    <Sentence text={workspace.allSets.failure.message} />
  </p>{/if}
{#if overview.isProjectGone}
  <p class="line warn" role="status">
    <span>
      <b><Sentence text={t("{path} is no longer there.", { path: overview.project.path })} /></b>
      {t("The project's folder was renamed, moved or removed, so only your own skills are shown.")}
    </span>
    <button class="link end" onclick={() => (app.dialog = { kind: "folder", purpose: "project" })}>
      {t("Open another project…")}
    </button>
  </p>
{/if}
{#if overview.stuck}
  <p class="line bad" role="alert">
    <span>{overview.stuck}</span>
    <button class="link end" onclick={() => app.attempt(ask({ ask: "rescan" }))}>{t("Try again")}</button>
    <button class="link" onclick={() => app.attempt(ask({ ask: "giveUpRecovery" }))}>
      {t("Keep the files as they are")}
    </button>
  </p>
{/if}
{#if overview.notices.length > 0}
  <p class="line warn" role="status">
    <span>
      {overview.notices.slice(0, NOTICES_SHOWN).join(" ")}
      {#if overview.notices.length > NOTICES_SHOWN}{andMore(overview.notices.length - NOTICES_SHOWN)}{/if}
    </span>
    <button class="link end" onclick={() => app.attempt(ask({ ask: "dismissNotices" }))}>{t("Got it")}</button>
  </p>
{/if}
{#if overview.unwatched}
  <p class="line warn">
    <span>
      <b>{t("Some changes on disk cannot be detected automatically.")}</b>
      {t("Skillscope rescans whenever you return to this window. The cause: {unwatched}", {
        unwatched: overview.unwatched,
      })}
    </span>
    <button class="link end" onclick={() => app.attempt(ask({ ask: "rescan" }))}>{t("Rescan now")}</button>
  </p>
{/if}
{#if setup.value && unsynced.length > 0 && workspace.view !== "projects"}
  <p class="line warn">
    <span>
      <b><Sentence text={t("This project does not match its {file}.", { file: setup.value.file })} /></b>
      <Sentence text={t("Missing or different: {names}.", { names: some([...new Set(unsynced)].map(code)) })} />
    </span>
    <button class="link end" onclick={() => workspace.go("projects")}>{t("See what a sync would do")}</button>
  </p>
{/if}
{#if setup.failure && workspace.view !== "projects"}<p class="warn" role="status">
    <Sentence text={setup.failure.message} />
  </p>{/if}
{#if distrusting.length > 0}
  <p class="line wrap warn">
    <span class="words">
      <b>
        {t("{agents} {total, plural, one {does} other {do}} not trust this project.", {
          agents: listed(distrusting.map(({ name }) => name)),
          total: distrusting.length,
        })}
      </b>
      <Sentence
        text={withheld.length === 0
          ? t("The project's settings are ignored.")
          : t("Not loaded from this project: {skills}.", {
              skills: withheld.length > 3 ? skillCount(withheld.length) : listed(withheld.map(code)),
            })}
      />
    </span>
    {#each distrusting as { id, name } (id)}
      <button class="link" onclick={() => trust(workspace, id)}>
        {distrusting.length > 1 ? t("Trust it in {agent}…", { agent: name }) : t("Trust the project…")}
      </button>
    {/each}
  </p>
{/if}
{#if problems[0]}
  <p class="line warn">
    <span class="clip" title={problems[0].text}><b>{problems[0].tag}</b> · <Sentence text={problems[0].text} /></span>
    <button class="link end" onclick={() => workspace.go("problems")}>
      {problems.length > 1 ? t("See all {total}", { total: problems.length }) : t("See the problem")}
    </button>
  </p>
{/if}

<style>
  p {
    padding: 6px 12px;
    border-bottom: 1px solid var(--line);
    background: var(--side);
    font-size: 12.5px;
    overflow-wrap: anywhere;
  }
  button {
    flex: none;
  }
  .words {
    flex: 1 1 300px;
  }
  .warn {
    background: var(--warn-bg);
  }
  .bad {
    background: var(--bad-bg);
  }
</style>
