<script lang="ts">
  import { ask, type TrashItem } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  const app = useApp();
  const workspace = useWorkspace();

  const trash = live(() => ({ ask: "trash" }));

  function erase(doomed: TrashItem[]): void {
    app.dialog = {
      kind: "warn",
      title:
        doomed.length === 1
          ? t("Delete {name} permanently?", { name: doomed[0]?.name })
          : t("Delete {total} items permanently?", { total: doomed.length }),
      text: t("That cannot be undone. The kept versions of a deleted skill are erased too."),
      confirm: t("Delete permanently"),
      run: () => app.attempt(ask({ ask: "eraseFromTrash", items: doomed.map(({ id }) => id) })),
    };
  }
</script>

<Loaded from={trash}>
  {#snippet children(items)}
    {#if items.length === 0}
      <Nothing
        text={t("The trash is empty. What you put here stays until you delete it.")}
        step={t("Go to the skills")}
        onstep={() => workspace.go("skills")}
      />
    {:else}
      <div class="line">
        <span class="dim">{t("Items stay here until you delete them.")}</span><button
          class="button end"
          onclick={() => erase(items)}
        >
          {t("Empty the trash")}
        </button>
      </div>
      <table class="rows" aria-label={t("Trash")}>
        <tbody>
          {#each items as item (item.id)}
            <tr>
              <th><b>{item.name}</b> <span class="path">{item.from}</span></th>
              <td class="tight dim small">{when(item.at)}</td>
              <td class="tight">
                <button class="link" onclick={onFirstClick(() => perform(workspace, { do: "restore", item: item.id }))}>
                  {t("Restore")}
                </button>
              </td>
              <td class="tight"><button class="link" onclick={() => erase([item])}>{t("Delete")}</button></td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  {/snippet}
</Loaded>
