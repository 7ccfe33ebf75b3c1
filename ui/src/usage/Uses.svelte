<!-- The two steps to a skill being used: was it listed, and was it ever loaded? -->
<script lang="ts">
  import { live } from "../app/live.svelte";
  import { app } from "../app/state.svelte";
  import type { Handle } from "../backend";
  import { count, when } from "../parts/format";
  import Loaded from "../parts/Loaded.svelte";
  import Tag from "../parts/Tag.svelte";

  const { skill }: { skill: Handle } = $props();
  const answer = live(() => ({ ask: "uses", skill }));
</script>

<Loaded from={answer}>
  {#snippet children(rows)}
    <table class="rows" aria-label="Usage">
      <tbody>
        {#each rows as { agent, status, uses } (agent)}
          <tr>
            <th class="tight">{app.nameOf(agent)}</th>
            <td class="tight"><Tag mark={status} /></td>
            <td class={{ dim: !uses?.last }}>
              {#if !uses}
                No data
              {:else if uses.last}
                Loaded {count(uses.byModel, "time")} by the model and {count(uses.byCommand, "time")} by command, last on
                {when(Date.parse(uses.last))}
              {:else}
                Never loaded in the logs that there are
              {/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="dim small">
      From the conversation logs that Pi, Claude Code and Codex keep on this machine. A skill that is listed but never
      loaded usually needs a better description.
    </p>
  {/snippet}
</Loaded>
