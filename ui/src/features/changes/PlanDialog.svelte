<!-- Shows what an intent would do, keeps that current as the user types, and applies exactly what it showed. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { asFailure, ask, type AgentId, type Applied, type PendingPlan, type Intent } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import type { Wording } from "../../state/dialog";
  import Modal from "../../parts/Modal.svelte";
  import { oneAtATime } from "../../parts/one-at-a-time";
  import { useApp, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { strainsBudget } from "./agent-changes";
  import { Inclusions } from "./inclusions.svelte";
  import Preview from "./Preview.svelte";

  const app = useApp();
  const workspace = useWorkspace();

  interface Props {
    title: Wording;
    confirm: Wording;
    /** Missing until the form is filled in. */
    intent: Intent | undefined;
    ondone?: (applied: Applied) => unknown;
    children?: Snippet;
  }
  const { title, confirm, intent, ondone, children }: Props = $props();

  const inclusions = new Inclusions();
  let thenFit = $state<AgentId>();
  let pending = $state.raw<PendingPlan>();
  let refusal = $state<string>();
  /** Why the last try to apply it failed. */
  let failure = $state<string>();
  let busy = $state(false);
  /** The intent that `pending` or `refusal` is about. */
  let answered = $state<string>();
  const request = $derived(intent && ({ ask: "preview", intent, include: inclusions.ids } as const));
  const question = $derived(JSON.stringify(request));
  const isWorking = $derived(request !== undefined && answered !== question);

  /** A count comes from the preview, which knows what is left out. */
  const worded = (wording: Wording): string =>
    typeof wording === "string" ? wording : wording(pending && !pending.empty ? pending.preview : undefined);

  const preview = oneAtATime(async () => {
    if (busy) return;
    const asked = question;
    try {
      pending = request && (await ask(request));
      refusal = undefined;
    } catch (thrown) {
      pending = undefined;
      refusal = asFailure(thrown).message;
    }
    answered = asked;
  });
  let previewed = Promise.resolve();
  $effect(() => {
    void question;
    failure = undefined;
  });
  $effect(() => {
    void [question, workspace.revision];
    previewed = preview();
  });

  async function apply(): Promise<void> {
    // Enter may come before the preview of the last key has.
    await previewed;
    if (!pending || pending.empty || busy) return;
    busy = true;
    failure = undefined;
    try {
      // The props go with the dialog.
      const done = ondone;
      const agent = pending.preview.agents.find((change) => change.agent === thenFit && strainsBudget(change))?.agent;
      const applied = await ask({ ask: "apply", plan: pending.plan });
      app.dialog = undefined;
      app.toast = undefined;
      await workspace.catchUpWith(applied);
      done?.(applied);
      if (agent) app.dialog = { kind: "fit", agent };
    } catch (thrown) {
      // What stopped it may have changed the outcome too.
      failure = asFailure(thrown).message;
      busy = false;
      previewed = preview();
    }
  }
</script>

<Modal
  title={worded(title)}
  confirm={worded(confirm)}
  disabled={busy}
  dimmed={!pending || pending.empty}
  onconfirm={apply}
  onclose={() => (app.dialog = undefined)}
>
  {@render children?.()}
  <div class={["stack outcome", { refused: refusal }]} aria-live="polite" aria-busy={isWorking}>
    {#if isWorking && !pending && !refusal}<p>{t("Loading…")}</p>{/if}
    {#if failure && failure !== refusal}<p
        class="note bad"
        role="alert"
        {@attach (note) => note.scrollIntoView({ block: "nearest" })}
      >
        <Sentence text={failure} />
      </p>{/if}
    {#if refusal}
      <p class="note bad"><Sentence text={refusal} /></p>
    {:else if pending}
      <Preview {pending} {inclusions} bind:thenFit />
    {/if}
  </div>
</Modal>

<style>
  /* A long form must not hide why it is refused. */
  .refused {
    position: sticky;
    bottom: 0;
  }
  /* Most previews come before this would be seen. */
  .outcome[aria-busy="true"] {
    opacity: 0.35;
    transition: opacity 0s 0.3s;
  }
</style>
