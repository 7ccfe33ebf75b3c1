<!-- The two steps to a skill being used: was it listed, and was it ever loaded? -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const { skill }: { skill: Handle } = $props();
  const answer = live(() => ({ ask: "uses", skill }));
</script>

<Loaded from={answer}>
  {#snippet children(rows)}
    <table class="rows" aria-label={t("Usage")}>
      <tbody>
        {#each rows as { agent, status, uses } (agent)}
          <tr>
            <th class="tight">{workspace.nameOf(agent)}</th>
            <td class="tight"><Tag mark={status} /></td>
            <td class={{ dim: !uses?.last }}>
              {#if !uses}
                {t("No data")}
              {:else if uses.last && uses.unlogged > 0}
                {t("Used {count, plural, one {# time} other {# times}} by the agent's own count, last on {date}", {
                  count: uses.byModel + uses.byCommand + uses.unlogged,
                  date: when(Date.parse(uses.last)),
                })}
              {:else if uses.last}
                {t(
                  "Loaded {model, plural, one {# time} other {# times}} by the model and {command, plural, one {# time} other {# times}} by command, last on {date}",
                  { model: uses.byModel, command: uses.byCommand, date: when(Date.parse(uses.last)) },
                )}
              {:else}
                {t("No use found in the logs")}
              {/if}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
    <p class="dim small">
      {t(
        "From the conversation logs and counts that the agents keep on this machine. A skill that is listed but never loaded usually needs a better description.",
      )}
    </p>
  {/snippet}
</Loaded>
