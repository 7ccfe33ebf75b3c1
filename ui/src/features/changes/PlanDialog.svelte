<!-- Shows what an intent would do, keeps that current as the user types, and applies exactly what it showed. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { asFailure, ask, type Applied, type HeldPlan, type Intent } from "../../backend";
  import { andMore } from "../../parts/format";
  import Modal from "../../parts/Modal.svelte";
  import { oneAtATime } from "../../parts/one-at-a-time";
  import { useApp, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Effects from "./Effects.svelte";
  import FileChanges from "./FileChanges.svelte";
  import LeftOutList from "./LeftOutList.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  interface Props {
    title: string;
    confirm: string;
    /** Missing until the form is filled in. */
    intent: Intent | undefined;
    ondone?: (applied: Applied) => unknown;
    children?: Snippet;
  }
  const { title, confirm, intent, ondone, children }: Props = $props();

  let held = $state.raw<HeldPlan>();
  let refusal = $state<string>();
  let busy = $state(false);
  /** The intent that `held` or `refusal` is about. */
  let answered = $state<string>();
  const isWorking = $derived(intent !== undefined && answered !== JSON.stringify(intent));

  function refuse(thrown: unknown): void {
    held = undefined;
    refusal = asFailure(thrown).message;
  }

  const preview = oneAtATime(async () => {
    if (busy) return;
    const asked = JSON.stringify(intent);
    try {
      held = intent ? await ask({ ask: "preview", intent }) : undefined;
      refusal = undefined;
    } catch (thrown) {
      refuse(thrown);
    }
    answered = asked;
  });
  let previewed = Promise.resolve();
  $effect(() => {
    void [JSON.stringify(intent), workspace.revision];
    previewed = preview();
  });

  async function apply(): Promise<void> {
    // Enter may come before the preview of the last key has.
    await previewed;
    if (!held || held.empty || busy) return;
    busy = true;
    try {
      // The props go with the dialog.
      const done = ondone;
      const applied = await ask({ ask: "apply", plan: held.plan });
      app.dialog = undefined;
      app.toast = undefined;
      await workspace.settle(applied);
      done?.(applied);
    } catch (thrown) {
      refuse(thrown);
      busy = false;
    }
  }
</script>

<Modal
  {title}
  {confirm}
  disabled={busy}
  dimmed={!held || held.empty}
  onconfirm={apply}
  onclose={() => (app.dialog = undefined)}
>
  {@render children?.()}
  <div class="stack outcome" aria-live="polite" aria-busy={isWorking}>
    {#if isWorking && !held && !refusal}<p>{t("Loading…")}</p>{/if}
    {#if refusal}
      <p class="note bad">{refusal}</p>
    {:else if held}
      {#if held.empty}<p class="note">{t("There is nothing to change.")}</p>{/if}
      {#if held.preview.headline}<p><b>{held.preview.headline}</b></p>{/if}
      {#if held.preview.leftOut.length > 0}<LeftOutList skills={held.preview.leftOut} />{/if}
      {#each held.preview.notes.slice(0, 6) as note, index (index)}<p class="note warn">{note}</p>{/each}
      {#if held.preview.notes.length > 6}<p class="dim small">{andMore(held.preview.notes.length - 6)}</p>{/if}
      {#if !held.empty}
        <Effects effects={held.preview.effects} />
        <FileChanges files={held.preview.files} />
      {/if}
    {/if}
  </div>
</Modal>

<style>
  /* Most previews come before this would be seen. */
  .outcome[aria-busy="true"] {
    opacity: 0.35;
    transition: opacity 0s 0.3s;
  }
</style>
