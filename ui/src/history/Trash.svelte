<script lang="ts">
  import { live } from "../app/live.svelte";
  import { app } from "../app/state.svelte";
  import { ask, type TrashItem } from "../backend";
  import { perform } from "../changes/actions";
  import { count, when } from "../parts/format";
  import Loaded from "../parts/Loaded.svelte";

  const trash = live(() => ({ ask: "trash" }));

  function erase(doomed: TrashItem[]): void {
    app.dialog = {
      kind: "warn",
      title: `Delete ${doomed.length === 1 ? doomed[0]?.name : count(doomed.length, "item")} for good?`,
      text: "This is the one thing in Skillscope that cannot be undone.",
      confirm: "Delete for good",
      run: () => app.attempt(ask({ ask: "eraseFromTrash", items: doomed.map(({ id }) => id) })),
    };
  }
</script>

<Loaded from={trash}>
  {#snippet children(items)}
    {#if items.length === 0}
      <p class="nothing">The trash is empty. What you put here stays until you delete it.</p>
    {:else}
      <div class="line">
        <span class="dim">Items stay here until you delete them.</span><button
          class="button end"
          onclick={() => erase(items)}
        >
          Empty the trash
        </button>
      </div>
      <table class="rows" aria-label="Trash">
        <tbody>
          {#each items as item (item.id)}
            <tr>
              <th><b>{item.name}</b> <span class="path">{item.from}</span></th>
              <td class="tight dim small">{when(item.at)}</td>
              <td class="tight">
                <button class="link" onclick={() => perform({ do: "restore", item: item.id })}>Restore</button>
              </td>
              <td class="tight"><button class="link" onclick={() => erase([item])}>Delete</button></td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  {/snippet}
</Loaded>
