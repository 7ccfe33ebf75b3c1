<!-- Settings that an agent cannot use, and skills that it rejects or warns about. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import { openInEditor } from "../backend";
  import { list } from "../list/list.svelte";
  import Tag from "../parts/Tag.svelte";

  const SHOWN = 300;
  const agents = $derived(app.agents.filter(({ id }) => app.agent === null || id === app.agent));
  const problems = $derived(agents.flatMap(({ name, problems }) => problems.map((problem) => ({ name, ...problem }))));
  const flaws = $derived(
    list.rows.flatMap((row) =>
      row.cells.flatMap((cell, at) =>
        cell && (cell.warning || cell.status === "rejected") ? [{ row, cell, agent: agents[at] }] : [],
      ),
    ),
  );
</script>

<div class="page stack">
  <h1>Problems</h1>
  {#each problems as { name, tag, text, file }, index (index)}
    <p class="note warn line">
      <span><b>{name}: {tag.toLowerCase()}.</b> {text}</span>
      {#if file}<button class="link end" onclick={() => app.attempt(openInEditor(file))}>Open the file</button>{/if}
    </p>
  {/each}
  <table class="rows" aria-label="Skills with problems">
    <tbody>
      {#each flaws.slice(0, SHOWN) as { row, cell, agent }, index (index)}
        <tr>
          <td class="tight"><button class="link" onclick={() => app.showSkill(row.id)}>{row.name}</button></td>
          <td class="tight">{agent?.name}</td>
          <td class="tight"><Tag mark={cell.warning ? "warning" : cell.status} word={cell.warning} /></td>
          <td class="dim">{row.cause}</td>
        </tr>
      {/each}
    </tbody>
  </table>
  {#if problems.length + flaws.length === 0}<p class="nothing">
      No problems: every settings file is usable, and no skill is rejected or has a warning.
    </p>{/if}
</div>
