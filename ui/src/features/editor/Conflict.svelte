<!-- The file changed on disk under unsaved text. Both versions stay until the user chooses. -->
<script lang="ts">
  import Diff from "../../parts/Diff.svelte";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import type { Draft } from "./draft.svelte";

  const { draft }: { draft: Draft } = $props();
  const theirs = $derived(draft.disk?.text ?? "");
  const rows = live(() => ({ ask: "diffTexts", left: theirs, right: draft.restedText }));

  async function saveMine(): Promise<void> {
    draft.goOnWith(draft.text);
    await draft.save();
  }
</script>

<section aria-label={t("Conflict")}>
  <div class="line wrap" role="alert">
    <p>
      <b>{t("This file changed on disk while you were editing.")}</b>
      {t("Neither version has been overwritten. Merge by hand below, or choose one.")}
    </p>
    <button class="button" title={t("The editor's undo brings your text back")} onclick={() => draft.goOnWith(theirs)}>
      {t("Take the disk's version")}
    </button>
    <button class="button" title={t("The disk's version stays in the history")} onclick={saveMine}>
      {t("Save mine over it")}
    </button>
  </div>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <div class="versions" tabindex="0"><Diff rows={rows.value ?? []} heads={[t("On disk now"), t("Yours")]} /></div>
</section>

<style>
  section {
    border-bottom: 1px solid var(--edge);
  }
  .line {
    padding: 8px 12px;
    background: var(--warn-bg);
  }
  p {
    flex: 1 1 300px;
  }
  .versions {
    max-height: 30vh;
    overflow: auto;
  }
</style>
