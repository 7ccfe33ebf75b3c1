<!-- One source: its figures, its updates and its switch, and on request its skills. -->
<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import ChevronRight from "~icons/lucide/chevron-right";
  import type { Handle, SourceSummary, Upstream } from "../../backend";
  import { distinct, number } from "../../parts/format";
  import Knob from "../../parts/Knob.svelte";
  import Long from "../../parts/Long.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { switchPlugin } from "../changes/actions";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const { source, upstreams }: { source: SourceSummary; upstreams: ReadonlyMap<Handle, Upstream> } = $props();
  const { title, agent, plugin, isOn, skills, address } = $derived(source);
  /** One for each skill, which is missing until that has been checked. */
  const states = $derived(skills.map(({ at }) => at.map((handle) => upstreams.get(handle)?.state).find(Boolean)));
  const available = $derived(states.filter((state) => state === "available").length);
  const hasTrouble = $derived(states.some((state) => state === "failed" || state === "differs"));
  let isOpen = $state(false);
  const Chevron = $derived(isOpen ? ChevronDown : ChevronRight);

  function flip(): void {
    if (plugin !== null && agent !== null) return switchPlugin(workspace, !isOn, plugin, agent);
    workspace.app.dialog = {
      kind: "scoped",
      title: isOn ? t("Switch off the source “{title}”", { title }) : t("Switch on the source “{title}”", { title }),
      confirm: isOn ? t("Switch off") : t("Switch on"),
      intent: {
        do: "switch-source",
        source: source.key,
        skills: skills.map(({ skill }) => skill),
        on: !isOn,
        scope: null,
      },
    };
  }
</script>

<div class={["columns", { dim: !isOn }]}>
  <button class="line name" aria-expanded={isOpen} {title} onclick={() => (isOpen = !isOpen)}>
    <Chevron class="fixed" aria-hidden="true" />
    <b class="clip"><Sentence text={title} /></b>
    {#if agent}<span class="dim small fixed">{workspace.nameOf(agent)}</span>{/if}
  </button>
  <span>{number(distinct(skills.map(({ name }) => name)))}</span>
  <span>{number(source.tokens)}</span>
  <span>{source.uses === null ? "–" : number(source.uses)}</span>
  <span class="updates">
    {#if available > 0}
      <button class="link" onclick={() => (fetching.tab = "updates")}>
        {t("{total, plural, one {# update} other {# updates}}", { total: available })}
      </button>
    {:else if hasTrouble}
      <button class="link" onclick={() => (fetching.tab = "updates")}>{t("Cannot be checked")}</button>
    {:else if states.length > 0 && states.every((state) => state === "current")}
      <span class="dim">{t("Up to date")}</span>
    {:else if source.kind === "installed"}
      <button class="link" onclick={() => fetching.checkUpdates(skills.map(({ skill }) => skill))}>
        {t("Check for updates")}
      </button>
    {:else if source.unchecked !== null}
      <button class="dim" title={source.unchecked} onclick={() => (isOpen = true)}>{t("Cannot be checked")}</button>
    {/if}
  </span>
  {#if source.canSwitch}
    <button
      role="switch"
      aria-checked={isOn}
      aria-label={title}
      title={isOn ? t("Switch off…") : t("Switch on…")}
      onclick={flip}
    >
      <Knob {isOn} />
    </button>
  {/if}
</div>
{#if isOpen}
  <div class="inside stack">
    {#if source.unchecked !== null}<p class="dim"><Sentence text={source.unchecked} /></p>{/if}
    <Long items={skills}>
      {#snippet children(shown)}
        <ul class="plain line wrap" aria-label={t("Skills")}>
          {#each shown as { skill, name, isOff } (skill)}
            <li>
              <button class="link" onclick={() => workspace.showAnywhere(skill)}>{name}</button>
              {#if isOff}<span class="dim small">{t("Off")}</span>{/if}
            </li>
          {:else}
            <li class="dim">{t("No skills")}</li>
          {/each}
        </ul>
      {/snippet}
    </Long>
    {#if address !== null}
      <div><button class="button" onclick={() => fetching.fetch(address)}>{t("Install more from it")}</button></div>
    {/if}
  </div>
{/if}

<style>
  .columns {
    border-top: 1px solid var(--line);
  }
  .name {
    gap: 6px;
    min-width: 0;
    text-align: start;
  }
  b {
    font-weight: 520;
  }
  .inside {
    gap: 8px;
    padding: 0 14px 12px 36px;
    overflow-wrap: anywhere;
  }
  ul {
    gap: 2px 16px;
  }
</style>
