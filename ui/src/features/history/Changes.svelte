<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import ChevronRight from "~icons/lucide/chevron-right";
  import { onFirstClick } from "../../parts/clicks";
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { redo, undo } from "../changes/actions";
  import FileChanges from "../changes/FileChanges.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  const PAGE = 100;
  let limit = $state(PAGE);
  let opened = $state<number>();
  const history = live(() => ({ ask: "history", limit }));
  const files = live(() => (opened === undefined ? undefined : { ask: "changedFiles", id: opened }));

  function turn(id: number, undone: boolean, later: number): void {
    const run = (): unknown => (undone ? redo(workspace, id) : undo(workspace, id));
    if (later === 0) {
      run();
      return;
    }
    const text = t(
      "It is followed by {later, plural, one {# change} other {# changes}} that will stay. No file is overwritten, but a link or a setting made since may then lead nowhere.",
      { later },
    );
    const title = undone ? t("Redo an earlier change?") : t("Undo an earlier change?");
    const confirm = undone ? t("Redo it") : t("Undo it");
    app.dialog = { kind: "warn", title, text, confirm, run };
  }
</script>

<Loaded from={history}>
  {#snippet children(changes)}
    <ul class="plain" aria-label={t("Changes")}>
      {#each changes as { id, summary, at, undone } (id)}
        <li>
          <div class="line">
            <button
              class={["line", { dim: undone }]}
              aria-expanded={opened === id}
              onclick={() => (opened = opened === id ? undefined : id)}
            >
              {#if opened === id}<ChevronDown aria-hidden="true" />{:else}<ChevronRight aria-hidden="true" />{/if}
              <span class="clip">{undone ? t("Undone: {summary}", { summary }) : summary}</span>
              <span class="end dim small">{when(at)}</span>
            </button>
            <button
              class="link"
              aria-label={undone ? t("Redo: {summary}", { summary }) : t("Undo: {summary}", { summary })}
              onclick={onFirstClick(() =>
                turn(id, undone, changes.filter((later) => later.id > id && !later.undone).length),
              )}
            >
              {undone ? t("Redo") : t("Undo")}
            </button>
          </div>
          {#if opened === id}
            <div class="files">
              <Loaded from={files}>{#snippet children(files)}<FileChanges unfolded={12} {files} />{/snippet}</Loaded>
            </div>
          {/if}
        </li>
      {:else}
        <li class="empty">
          <Nothing
            text={t(
              "No changes yet. Each one made here or on the command line will be listed with its diff, and can be undone.",
            )}
            step={t("Go to the skills")}
            onstep={() => workspace.go("skills")}
          />
        </li>
      {/each}
    </ul>
    {#if changes.length === limit}<button class="link" onclick={() => (limit += PAGE)}>
        {t("Show earlier changes")}
      </button>{/if}
  {/snippet}
</Loaded>

<style>
  li:not(.empty) {
    border-bottom: 1px solid var(--line);
  }
  button.line {
    flex: 1;
    padding: 7px 8px 7px 0;
  }
  .end {
    flex: none;
  }
  .files {
    padding: 0 0 12px 22px;
  }
</style>
