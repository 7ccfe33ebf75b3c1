<!-- What has just been done, with its notes, or a failure. It stands in the middle, below what the user works on. -->
<script lang="ts">
  import X from "~icons/lucide/x";
  import type { Change } from "../backend";
  import { redo, undo } from "../features/changes/actions";
  import { onFirstClick } from "../parts/clicks";
  import Sentence from "../parts/Sentence.svelte";
  import { useApp, useWorkspace } from "../state/context";
  import { t } from "../words";

  const app = useApp();
  const workspace = useWorkspace();
  /** The selection's bar has its buttons where this would be. */
  const hasBar = $derived(workspace.view === "skills" && workspace.list.chosen.length > 0);

  const turn = ({ id, undone }: Change): Promise<void> => (undone ? redo : undo)(workspace, id);

  $effect(() => {
    if (app.toast?.failed !== false) return;
    const timer = setTimeout(() => (app.toast = undefined), app.toast.lines.length > 0 ? 12_000 : 6_000);
    return () => clearTimeout(timer);
  });
</script>

{#if app.toast}
  {const { lines, failed, change } = $derived(app.toast)}
  <div class={["toast note line", { bad: failed, raised: hasBar }]} role={lines.length > 0 ? "alert" : undefined}>
    <div>
      {#if change}
        <b><Sentence text={change.undone ? t("Undone: {summary}", { summary: change.summary }) : change.summary} /></b>
      {/if}
      {#each lines as line, index (index)}<p><Sentence text={line} /></p>{/each}
    </div>
    {#if change}
      <button class="link" onclick={onFirstClick(() => turn(change))}>{change.undone ? t("Redo") : t("Undo")}</button>
    {/if}
    <button class="close" aria-label={t("Dismiss")} onclick={() => (app.toast = undefined)}><X /></button>
  </div>
{/if}

<style>
  .toast {
    position: absolute;
    inset: auto 0 16px;
    z-index: 4;
    width: fit-content;
    max-width: min(620px, 92%);
    max-height: 50%;
    overflow: auto;
    margin: 0 auto;
    gap: 14px;
    align-items: start;
    border: 1px solid var(--edge);
    box-shadow: var(--lift);
  }
  .toast:not(.bad) {
    background: var(--pick);
  }
  /* What lies under a plain success can still be clicked. */
  .toast:not([role]) {
    pointer-events: none;
  }
  .raised {
    bottom: 96px;
  }
  button {
    pointer-events: auto;
  }
  .close {
    flex: none;
    padding-top: 2px;
  }
</style>
