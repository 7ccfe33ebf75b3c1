<!-- Copies a text for a bug report, and shows it, so that the user knows what they share. -->
<script lang="ts">
  import { ask } from "../../backend";
  import Modal from "../../parts/Modal.svelte";
  import { useApp } from "../../state/context";
  import { t } from "../../words";

  const app = useApp();

  let text = $state<string>();
  let isCopied = $state(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text ?? "");
    isCopied = true;
  }

  async function gather(): Promise<void> {
    text = await app.attempt(ask({ ask: "diagnostics" }));
    // Some web views open the clipboard only during a click, which the Copy button then provides.
    if (text !== undefined) await copy().catch(() => undefined);
  }
  void gather();
</script>

<Modal
  title={t("Diagnostics")}
  confirm={isCopied ? undefined : t("Copy")}
  disabled={text === undefined}
  onconfirm={() => app.attempt(copy())}
  onclose={() => (app.dialog = undefined)}
>
  <p class="dim" role="status">
    {#if isCopied}<b>{t("Copied")}</b> ·{/if}
    {t("For a bug report. It names files and skills, but holds none of their text and no secrets.")}
  </p>
  <textarea class="box path" readonly rows="16" aria-label={t("Diagnostics")} value={text ?? t("Loading…")}></textarea>
</Modal>

<style>
  textarea {
    height: auto;
    resize: none;
  }
</style>
