<!-- The open project against its manifest, with the buttons that pin and sync it. -->
<script lang="ts">
  import { asFailure, ask, type SetupStatus } from "../../backend";
  import { skillCount } from "../../parts/format";
  import { returnFocus } from "../../parts/focus";
  import Loaded from "../../parts/Loaded.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useApp } from "../../state/context";
  import type { Dialog } from "../../state/dialog";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";

  const app = useApp();

  const { project }: { project: string } = $props();
  const setup = live(() => ({ ask: "setup" }));
  let isFetching = $state(false);
  let failure = $state<string>();

  let title = $state<HTMLElement>();

  // The banner that leads here goes, and so does the button once it has synced.
  $effect(() => {
    void [setup.value?.drifts.length, app.dialog];
    returnFocus(title ?? null);
  });

  async function fetchFor(dialog: Dialog, work: Promise<unknown>): Promise<void> {
    isFetching = true;
    failure = undefined;
    try {
      await work;
      app.dialog = dialog;
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      failure = kind === "cancelled" ? undefined : message;
    }
    isFetching = false;
  }

  const pin = (): Promise<void> =>
    fetchFor(
      {
        kind: "confirm",
        title: t("Pin this project's skills"),
        confirm: t("Save to skillscope.toml"),
        intent: { do: "pin" },
      },
      ask({ ask: "preparePin" }),
    );
  const sync = ({ file, hash }: SetupStatus): Promise<void> =>
    fetchFor({ kind: "sync", file }, ask({ ask: "prepareSync", hash }));
</script>

<section class="card" aria-label={t("Pin and sync")}>
  <Loaded from={setup}>
    {#snippet children(status)}
      {const canSync = $derived(status?.drifts.some(({ syncMends }) => syncMends))}
      <div class="part line wrap">
        <b tabindex="-1" bind:this={title}>{t("Share {project} with your team", { project })}</b>
        {#if status}
          <span class="dim">
            {t("{skills} in {source}", { skills: skillCount(status.skills), source: status.file })}
          </span>
          {#if status.drifts.length + status.remarks.length === 0}<Tag
              mark="listed"
              word={t("Everything matches")}
            />{/if}
        {/if}
        <button class="button end" onclick={pin}>{t("Pin this project's skills…")}</button>
        {#if status && canSync}
          <button class="button main" onclick={() => sync(status)}>
            {status.sources.length > 0 ? t("Fetch and sync…") : t("Sync…")}
          </button>
        {/if}
      </div>
      {#if isFetching}
        <p class="part line" role="status">
          <span>{t("Loading…")}</span>
          <button class="link end" onclick={() => app.attempt(ask({ ask: "cancel" }))}>{t("Cancel")}</button>
        </p>
      {:else if failure}
        <div class="part"><p class="note bad" role="alert"><Sentence text={failure} /></p></div>
      {/if}
      {#if !status}
        <p class="part dim">
          {t(
            "Pinning records this project's skills in skillscope.toml. Commit it, with the folder of each skill that has no source, and a teammate gets the same skills.",
          )}
        </p>
      {:else}
        {#if canSync && status.sources.length > 0}
          <div class="part">
            <p class="dim">{t("A sync may fetch from:")}</p>
            {#each status.sources as source (source)}<p><code>{source}</code></p>{/each}
          </div>
        {/if}
        {#each status.drifts as { name, text, syncMends }, index (index)}
          <p class="part drift"><b>{name}</b><span class={{ dim: !syncMends }}><Sentence {text} /></span></p>
        {/each}
        {#each status.remarks as remark (remark)}<p class="part dim"><Sentence text={remark} /></p>{/each}
      {/if}
    {/snippet}
  </Loaded>
</section>

<style>
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .drift {
    display: grid;
    grid-template-columns: minmax(120px, 25%) 1fr;
    gap: 12px;
    border-top: 1px solid var(--line);
  }
</style>
