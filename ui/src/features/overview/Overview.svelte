<!-- What to do first, across all agents. It is a page, and stands beside a list in which no skill is open. -->
<script lang="ts">
  import X from "~icons/lucide/x";
  import { ask, type Advice } from "../../backend";
  import Loaded from "../../parts/Loaded.svelte";
  import { number, skillCount } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Costs from "./Costs.svelte";
  import Legend from "./Legend.svelte";
  import { otherPages } from "./pages";
  import { buttonFor, LOOKS } from "./steps";

  const workspace = useWorkspace();

  const { isBeside = false }: { isBeside?: boolean } = $props();
  const total = $derived(workspace.checkup.value?.actions.length);
  const overview = $derived(workspace.overview);

  async function dismiss({ kind, agent, skills }: Advice): Promise<void> {
    await workspace.app.attempt(ask({ ask: "dismiss", kind, agent, skills }));
    await workspace.refresh();
  }

  async function showDismissed(): Promise<void> {
    await workspace.app.attempt(ask({ ask: "showDismissed" }));
    await workspace.refresh();
  }

  function headline(): string {
    if (total === undefined) return t("Overview");
    if (total === 0) return t("Nothing needs attention");
    return t("{total, plural, one {# thing needs attention} other {# things need attention}}", { total });
  }
</script>

<div class="page stack">
  <header>
    <svelte:element this={isBeside ? "h1" : "h2"} class="headline">{headline()}</svelte:element>
    {#if overview}
      <p class="dim">
        {t("{skills}, as they load in {project}", {
          skills: skillCount(overview.skills),
          project: overview.project.name,
        })}
      </p>
    {/if}
    {#if isBeside}<p class="line wrap pages">
        {#each otherPages(workspace) as [view, label, total] (view)}
          <button class="link" onclick={() => workspace.go(view)}>
            {label}
            {total ? number(total) : ""}
          </button>
        {/each}
      </p>
      <Legend />{/if}
  </header>
  <div class="columns">
    <section class="field" aria-label={t("Most important first")}>
      <Loaded from={workspace.checkup}>
        {#snippet children({ actions, dismissed, remarks })}
          {#if actions.length === 0 && dismissed === 0}
            <p class="note">{t("No agent rejects a skill or is over its budget, and no skill holds a key.")}</p>
          {:else if actions.length > 0}
            <h2 class="dim small">{t("Most important first")}</h2>
            <ul class="plain card">
              {#each actions as advice, index (index)}
                {const { kind, title, gain, step } = $derived(advice)}
                {const look = $derived(LOOKS[kind])}
                {const button = $derived(buttonFor(workspace, step))}
                <li class="line wrap">
                  <span class="icon" data-tone={look.tone}><look.icon aria-hidden="true" /></span>
                  <div>
                    <b><Sentence text={title} /></b>
                    <p class="dim"><Sentence text={gain} /></p>
                  </div>
                  <span class="line end steps">
                    <button class={["button", { main: index === 0 }]} onclick={button.run}>{button.label}</button>
                    <button
                      class="dismiss dim"
                      style:visibility={kind === "look" ? "hidden" : undefined}
                      title={t("Dismiss")}
                      aria-label={t("Dismiss: {title}", { title })}
                      onclick={() => dismiss(advice)}
                    >
                      <X aria-hidden="true" />
                    </button>
                  </span>
                </li>{/each}
            </ul>{/if}
          {#if remarks.length > 0}
            <h2 class="dim small later">{t("Left as it is")}</h2>
            {#each remarks as remark (remark)}<p class="dim"><Sentence text={remark} /></p>{/each}
          {/if}
          {#if dismissed > 0}
            <p class="later">
              <button class="link" onclick={showDismissed}>
                {t("Show {total, plural, one {# dismissed item} other {# dismissed items}} again", {
                  total: dismissed,
                })}
              </button>
            </p>
          {/if}
        {/snippet}
      </Loaded>
    </section>
    {#if overview}<Costs />{/if}
  </div>
</div>

<style>
  .page {
    gap: 16px;
  }
  h2.headline {
    font-size: 16px;
  }
  .pages {
    gap: 2px 16px;
    margin-top: 4px;
  }
  /* WebKit's container queries ignore the zoom, so both this and the items wrap by their own widths. */
  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: 20px 28px;
    align-items: start;
    max-width: 1280px;
  }
  .columns > section {
    flex: 1000 1 530px;
  }
  .columns > :global(div) {
    flex: 1 1 300px;
  }
  section > .note:first-child {
    font-weight: inherit;
  }
  li {
    gap: 6px 14px;
    padding: 11px 14px;
    overflow-wrap: anywhere;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  li > div {
    flex: 1 1 240px;
  }
  .later {
    margin-top: 12px;
  }
  .steps {
    gap: 14px;
  }
  .dismiss {
    display: grid;
    place-items: center;
    flex: none;
    width: 24px;
    height: 24px;
    margin: 0 -6px;
  }
  .icon {
    display: grid;
    place-items: center;
    flex: none;
    width: 30px;
    height: 30px;
    border-radius: 8px;
  }
</style>
