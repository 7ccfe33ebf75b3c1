<!-- What is left to do once a skill is in a checkout. -->
<script lang="ts">
  import type { Handover } from "../../backend";
  import Modal from "../../parts/Modal.svelte";
  import { useApp } from "../../state/context";
  import { t } from "../../words";

  const app = useApp();

  const { name, handover, onclose }: { name: string; handover: Handover; onclose: () => void } = $props();
  let isCopied = $state(false);

  async function copy(): Promise<void> {
    await app.attempt(navigator.clipboard.writeText(handover.installLine).then(() => (isCopied = true)));
  }
</script>

<Modal title={t("{name} is in {folder}", { name, folder: handover.folder })} {onclose}>
  <p>
    {handover.hasRemote
      ? t("Commit and push it. Then others install it with this line, in a terminal or in Skillscope:")
      : t("The repository has no remote yet, so this line works only on this machine. Add one, and push.")}
  </p>
  <div class="note line">
    <code>{handover.installLine}</code>
    <button type="button" class="button end" onclick={copy}>{isCopied ? t("Copied") : t("Copy")}</button>
  </div>
  <p class="dim small">{t("After an edit, add it again. What others have changed there stays.")}</p>
</Modal>

<style>
  code {
    overflow-wrap: anywhere;
    user-select: all;
  }
</style>
