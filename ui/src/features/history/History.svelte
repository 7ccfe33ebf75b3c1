<script lang="ts">
  import Tabs from "../../parts/Tabs.svelte";
  import { t } from "../../words";
  import Changes from "./Changes.svelte";
  import Trash from "./Trash.svelte";
  import UnsavedText from "./UnsavedText.svelte";

  let tab = $state<"changes" | "trash" | "unsaved">("changes");
</script>

<div class="page stack">
  <h1>{t("History and trash")}</h1>
  <Tabs
    label={t("History")}
    bind:value={tab}
    tabs={[
      ["changes", t("Changes")],
      ["trash", t("Trash")],
      ["unsaved", t("Unsaved text")],
    ]}
  />
  {#if tab === "changes"}<Changes />{:else if tab === "trash"}<Trash />{:else}<UnsavedText />{/if}
</div>
