<!-- What agents cannot be made to do for a project's sets, each with its reason. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Unmet } from "../../backend";
  import { skillCount } from "../../parts/format";
  import { useWorkspace } from "../../state/context";
  import { listed, t } from "../../words";

  const workspace = useWorkspace();

  /** More names than this are folded. */
  const NAMED = 4;

  interface Props {
    unmet: Unmet[];
    namesProjects?: boolean;
    step?: Snippet<[Unmet]>;
  }
  const { unmet, namesProjects = false, step }: Props = $props();

  function what({ gap, skills }: Unmet): string {
    const names = skills.length > NAMED ? skillCount(skills.length) : listed(skills);
    switch (gap) {
      case "missing":
        return t("Missing: {names}", { names });
      case "stays-on":
        return t("Still on: {names}", { names });
      case "untrusted":
        return t("Waiting for trust: {names}", { names });
      case "fault":
        return t("Could not be changed");
    }
  }
</script>

<ul class="plain" aria-label={t("Not as the sets say")}>
  {#each unmet as one (`${one.project} ${one.agent} ${one.gap} ${one.reason}`)}
    <li class="line">
      <span class="who">
        {one.agent === null ? t("All agents") : workspace.nameOf(one.agent)}
        {#if namesProjects}<span class="path">{one.project}</span>{/if}
      </span>
      <div>
        {#if one.skills.length > NAMED}
          <details>
            <summary>{what(one)}</summary>
            <p>{listed(one.skills)}</p>
          </details>
        {:else}
          <p>{what(one)}</p>
        {/if}
        <p class="dim small">{one.reason}</p>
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
