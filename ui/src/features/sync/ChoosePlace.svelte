<!-- Asks for the place to sync with, and shows what the first sync would do. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { asFailure, ask, pick, type SyncStatus } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Differences from "./Differences.svelte";

  const app = useApp();
  const workspace = useWorkspace();
  const { syncing } = workspace;

  const { suggestion, ondone }: { suggestion: string; ondone: () => void } = $props();
  let typed = $state(untrack(() => suggestion));
  let isByItself = $state(untrack(() => workspace.overview?.syncByItself ?? false));
  let isLooking = $state(false);
  let answer = $state.raw<{ place: string; status?: SyncStatus; refusal?: string }>();
  const place = $derived(typed.trim());
  const shown = $derived(answer?.place === place ? answer : undefined);

  async function look(): Promise<void> {
    const asked = place;
    isLooking = true;
    try {
      answer = { place: asked, status: await ask({ ask: "lookAtPlace", place: asked }) };
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      answer = kind === "cancelled" ? undefined : { place: asked, refusal: message };
    }
    isLooking = false;
  }

  async function start(): Promise<void> {
    // The form goes once the place is remembered.
    const on = isByItself;
    const done = ondone;
    if (await syncing.run({}, place)) {
      await workspace.set({ set: "sync-by-itself", on });
      done();
    } else {
      answer = { place, refusal: syncing.failure };
    }
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (place && !isLooking) void look();
  }

  async function browse(): Promise<void> {
    typed = (await app.attempt(pick("folder"))) ?? typed;
  }
</script>

<p class="dim">
  {t(
    "Your skills, sets, switches and notes are merged with those of every machine that syncs to the same place. Use a folder, such as one in Dropbox, or a git repository, which should be private.",
  )}
</p>
<form class="line" {onsubmit}>
  <TextBox
    name="place"
    aria-label={t("A folder or a git address")}
    placeholder={t("A folder or a git address")}
    bind:value={typed}
  />
  <button type="button" class="button" onclick={browse}>{t("Browse…")}</button>
  <button class={["button", { main: !shown?.status }]} disabled={!place}>{t("Preview")}</button>
  {#if suggestion}<button type="button" class="button" onclick={ondone}>{t("Cancel")}</button>{/if}
</form>
{#if isLooking || syncing.isRunning}
  <p class="note line" role="status">
    <span>{isLooking ? t("Loading…") : t("Syncing…")}</span>
    <button class="link end" onclick={() => syncing.cancel()}>{t("Cancel")}</button>
  </p>
{:else if shown?.refusal}
  <p class="note bad" role="alert"><Sentence text={shown.refusal} /></p>
{:else if shown?.status}
  <div class="line wrap">
    <label class="line">
      <input type="checkbox" name="by-itself" bind:checked={isByItself} />{t(
        "Sync automatically, at start and after changes",
      )}
    </label>
    <button class="button main end" onclick={start}>{t("Sync")}</button>
  </div>
  {#if shown.status.isNew}
    <p class="note">
      <Sentence text={t("Nothing has been synced with {place} yet.", { place: shown.status.place })} />
    </p>
  {:else if shown.status.differences.length === 0}
    <p class="note">{t("This machine has all that is there.")}</p>
  {/if}
  <Differences status={shown.status} canDecide={false} />
{/if}
