<!-- What agents cannot be made to do for a project's sets, each with its reason. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Unmet } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { code, listed, t } from "../../words";

  const workspace = useWorkspace();

  /** More names than this are folded. */
  const NAMED = 4;

  interface Props {
    unmet: Unmet[];
    namesProjects?: boolean;
    step?: Snippet<[Unmet]>;
  }
  const { unmet, namesProjects = false, step }: Props = $props();

  /** Agents that have the same to say share a row. */
  const rows = $derived.by(() => {
    const all: { key: string; one: Unmet; agents: string[] }[] = [];
    for (const one of unmet) {
      const key = JSON.stringify([one.project, one.gap, one.reason, one.skills]);
      const agent = one.agent === null ? t("All agents") : workspace.nameOf(one.agent);
      const known = all.find((row) => row.key === key);
      if (known) known.agents.push(agent);
      else all.push({ key, one, agents: [agent] });
    }
    return all;
  });

  function what({ gap, skills }: Unmet): string {
    const names = skills.length > NAMED ? skillCount(skills.length) : listed(skills.map(code));
    switch (gap) {
      case "missing":
        return t("Missing: {names}", { names });
      case "stays-on":
        return t("Still on: {names}", { names });
      case "untrusted":
        return t("Not switched on or off yet: {names}", { names });
      case "fault":
        return t("Could not be changed");
    }
  }
</script>

<ul class="plain" aria-label={t("Does not match the sets")}>
  {#each rows as { key, one, agents } (key)}
    <li class="line">
      <span class="who">
        {listed(agents)}
        {#if namesProjects}<span class="path">{one.project}</span>{/if}
      </span>
      <div>
        {#if one.skills.length > NAMED}
          <details>
            <summary>{what(one)}</summary>
            <p>{listed(one.skills)}</p>
          </details>
        {:else}
          <p><Sentence text={what(one)} /></p>
        {/if}
        <p class="dim small"><Sentence text={one.reason} /></p>
      </div>
      {@render step?.(one)}
    </li>
  {/each}
</ul>

<style>
  li {
    align-items: start;
    gap: 14px;
    padding: 8px 14px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  .who {
    display: grid;
    flex: none;
    width: 110px;
    font-weight: 500;
  }
  div {
    flex: 1;
  }
  summary {
    cursor: pointer;
  }
</style>
