<!-- What a change would do, with what matters most first. -->
<script lang="ts">
  import type { AgentId, PendingPlan } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { distinct } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import Several from "../../parts/Several.svelte";
  import { useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";
  import { elsewhere, type ProjectGroup } from "./agent-changes";
  import AgentRows from "./AgentRows.svelte";
  import Arrivals from "./Arrivals.svelte";
  import Effects from "./Effects.svelte";
  import Extras from "./Extras.svelte";
  import FileChanges from "./FileChanges.svelte";
  import type { Inclusions } from "./inclusions.svelte";
  import LeftOut from "./LeftOut.svelte";
  import UnmetList from "./UnmetList.svelte";

  const workspace = useWorkspace();

  /** More notes than this, and more groups of projects, are folded. Warnings never are. */
  const UNFOLDED = 3;

  interface Props {
    pending: PendingPlan;
    inclusions: Inclusions;
    /** The agent that is to be fitted to its budget once the change is made. */
    thenFit: AgentId | undefined;
  }

  let { pending, inclusions, thenFit = $bindable() }: Props = $props();

  const preview = $derived(pending.preview);
  const here = $derived(preview.agents.filter(({ is_shown }) => is_shown));
  const unchanged = $derived(
    workspace.agents.map(({ id }) => id).filter((id) => !here.some(({ agent }) => agent === id)),
  );
  const others = $derived(elsewhere(preview.agents));
  const told = $derived(new Set(others.unlike.flatMap(({ projects }) => projects)));
  const onlyWritten = $derived(preview.written_projects.filter((project) => !told.has(project)));
  const held = $derived(preview.new.filter(({ is_held }) => is_held).map(({ name }) => name));
  const leftOut = $derived(preview.left_out.filter(({ name }) => !held.includes(name)));
  const waitsForATick = $derived(leftOut.some(({ choices }) => Object.keys(choices).length > 0));
  const strayAgents = $derived(distinct(preview.unmet.flatMap(({ agent }) => agent ?? [])));
  const warnings = $derived(preview.notes.filter(({ severity }) => severity === "warning"));
  const notes = $derived(preview.notes.filter(({ severity }) => severity !== "warning"));

  const count = (groups: ProjectGroup[]): number => groups.reduce((sum, { projects }) => sum + projects.length, 0);
</script>

{#snippet remedy(agent: AgentId)}
  <label class="line">
    <input
      type="checkbox"
      checked={thenFit === agent}
      onchange={() => (thenFit = thenFit === agent ? undefined : agent)}
    />
    {t("Fit to budget next")}
  </label>
{/snippet}

{#snippet projects(groups: ProjectGroup[])}
  {#each groups as { projects, changes, unchanged, asHere } (projects[0])}
    <AgentRows heading={t("In {projects}", { projects: listed(projects) })} {changes} {unchanged} {asHere} />
  {/each}
{/snippet}

{#snippet folded(words: string, groups: ProjectGroup[])}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{words}{/snippet}
    <div class="inside stack">{@render projects(groups)}</div>
  </Disclosure>
{/snippet}

{#snippet plainNotes()}
  {#each notes as { message } (message)}<p class="dim"><Sentence text={message} /></p>{/each}
{/snippet}

<Arrivals arrivals={preview.new} {inclusions} />
<Extras extras={preview.extras} {inclusions} />
{#if pending.empty}<p class="note">
    {#if held.length > 0}{t("Nothing changes until you accept what is new.")}{:else if waitsForATick}{t(
        "Nothing changes unless you tick one of the choices below.",
      )}{:else}{t("There is nothing to change.")}{/if}
  </p>{/if}
{#if preview.details.length > 0}
  <Several items={preview.details}>
    {#snippet children([name, what])}<p><code>{name}</code> <Sentence text={what} /></p>{/snippet}
  </Several>
{/if}
{#if preview.headline}<p class="headline"><Sentence text={preview.headline} /></p>{/if}
{#each warnings as { message } (message)}<p class="note warn"><Sentence text={message} /></p>{/each}
{#if strayAgents > 0}<p class="note warn">
    {t("{total, plural, one {# agent} other {# agents}} cannot follow the sets in full. The reasons are below.", {
      total: strayAgents,
    })}
  </p>{/if}
{#if here.length > 0}<AgentRows heading={t("Agent")} changes={here} {unchanged} {remedy} />{/if}
{#if preview.unmet.length > 0}
  <section class="card">
    <b class="heading">{t("Does not match the sets")}</b>
    <UnmetList
      unmet={preview.unmet}
      namesProjects={preview.unmet.some(({ project }) => project !== here[0]?.project_path)}
    />
  </section>
{/if}
{#if others.alike.length > 0}
  {@render folded(
    t("The same in {total, plural, one {# other project} other {# other projects}}", { total: count(others.alike) }),
    others.alike,
  )}
{/if}
{@render projects(others.unlike.slice(0, UNFOLDED))}
{#if others.unlike.length > UNFOLDED}
  {const rest = $derived(others.unlike.slice(UNFOLDED))}
  {@render folded(
    t("{total, plural, one {# more project changes} other {# more projects change}} in other ways", {
      total: count(rest),
    }),
    rest,
  )}
{/if}
{#if onlyWritten.length > 0}<p class="dim">
    {t("Links or settings change in {projects} too.", { projects: listed(onlyWritten) })}
  </p>{/if}
<LeftOut skills={leftOut} {inclusions} />
{#if notes.length > UNFOLDED}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{t("{total, number} notes", { total: notes.length })}{/snippet}
    <div class="inside">{@render plainNotes()}</div>
  </Disclosure>
{:else}
  {@render plainNotes()}
{/if}
{#if !pending.empty}
  <Effects effects={preview.effects} />
  <FileChanges files={preview.files} />
{/if}

<style>
  p {
    overflow-wrap: anywhere;
  }
  .headline {
    font-weight: 500;
  }
  .heading {
    display: block;
  }
  .heading,
  .inside {
    padding: 8px 14px;
  }
</style>
