<!-- What to do first, across all agents. It is a page, and stands beside a list in which no skill is open. -->
<script lang="ts">
  import Loaded from "../../parts/Loaded.svelte";
  import { skillCount } from "../../parts/format";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Costs from "./Costs.svelte";
  import { buttonFor, LOOKS } from "./steps";

  const workspace = useWorkspace();

  const total = $derived(workspace.checkup.value?.actions.length);
  const overview = $derived(workspace.overview);

  function headline(): string {
    if (total === undefined) return t("Overview");
    if (total === 0) return t("Nothing needs a look");
    return t("{total, plural, one {# thing needs a look} other {# things need a look}}", { total });
  }
</script>

<div class="page stack">
  <header>
    <h1>{headline()}</h1>
    {#if overview && !overview.quick}
      <p class="dim">
        {t("{skills}, as they load in {project}", {
          skills: skillCount(overview.skills),
          project: overview.project.name,
        })}
      </p>
    {/if}
  </header>
  <div class="columns">
    <section class="field" aria-label={t("Most important first")}>
      <Loaded from={workspace.checkup}>
        {#snippet children({ actions })}
          {#if actions.length === 0}
            <p class="note">
              {t("Every agent loads all your skills, within its budget, and none holds a key or exists twice.")}
            </p>
          {:else}
            <h2 class="dim small">{t("Most important first")}</h2>
            <ul class="plain card">
              {#each actions as { kind, title, gain, step }, index (index)}
                {const look = $derived(LOOKS[kind])}
                {const button = $derived(buttonFor(workspace, step))}
                <li class="line">
                  <span class="icon" data-tone={look.tone}><look.icon aria-hidden="true" /></span>
                  <div>
                    <b>{title}</b>
                    <p class="dim">{gain}</p>
                  </div>
                  <button class={["button end", { main: index === 0 }]} onclick={button.run}>{button.label}</button>
                </li>
              {/each}
            </ul>
          {/if}
        {/snippet}
      </Loaded>
    </section>
    {#if overview && !overview.quick}<Costs />{/if}
  </div>
</div>

<style>
  .page {
    container-type: inline-size;
    gap: 16px;
  }
  .columns {
    display: grid;
    gap: 20px 28px;
    align-items: start;
    max-width: 1100px;
  }
  @container (min-width: 860px) {
    .columns {
      grid-template-columns: 1fr 300px;
    }
  }
  section > .note:first-child {
    font-weight: inherit;
  }
  li {
    gap: 14px;
    padding: 11px 14px;
    overflow-wrap: anywhere;
  }
  li + li {
    border-top: 1px solid var(--line);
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
