<!-- A change that was made here or on the command line. -->
<script lang="ts">
  import type { Change, TrashItem } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import { when } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Long from "../../parts/Long.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { perform, redo, undo } from "../changes/actions";
  import Arrivals from "../changes/Arrivals.svelte";
  import FileChanges from "../changes/FileChanges.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  interface Props {
    change: Change;
    trashed: TrashItem[];
    isForgotten: boolean;
    /** How many changes after it still stand. */
    later: number;
  }
  const { change, trashed, isForgotten, later }: Props = $props();
  const { summary, at, undone } = $derived(change);
  const arrivals = live(() => ({ ask: "arrivals", id: change.id }));
  const files = live(() => ({ ask: "changedFiles", id: change.id }));

  function turn({ id, undone }: Change): void {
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

<header class="line">
  <h2 class="title"><Sentence text={undone ? t("Undone: {summary}", { summary }) : summary} /></h2>
  {#if !isForgotten}<button
      class="button end"
      aria-label={undone ? t("Redo: {summary}", { summary }) : t("Undo: {summary}", { summary })}
      onclick={onFirstClick(() => turn(change))}
    >
      {undone ? t("Redo") : t("Undo")}
    </button>{/if}
</header>
<p class="dim">{t("In Skillscope")} · {when(at)} · {t("Change {id}", { id: String(change.id) })}</p>
<Arrivals arrivals={arrivals.value ?? []} />
{#if isForgotten}<p class="note">
    {t("The versions of its files were erased, so it cannot be undone or redone.")}
  </p>{/if}
<Long items={trashed}>
  {#snippet children(shown)}
    {#each shown as { id, name } (id)}
      <p class="note line">
        <Sentence text={t("{name} is in the trash.", { name })} />
        <button class="link end" onclick={onFirstClick(() => perform(workspace, { do: "restore", item: id }))}>
          {t("Restore")}
        </button>
      </p>
    {/each}
  {/snippet}
</Long>
<Loaded from={files}>{#snippet children(files)}<FileChanges unfolded={12} {files} />{/snippet}</Loaded>
