<!-- Marks what needs a look, a loss, or what cannot be told. Other changes have no colour. -->
<script lang="ts">
  import type { ChangedSkill } from "../../backend";
  import { ABILITIES } from "../../parts/abilities";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";

  const { change }: { change: ChangedSkill } = $props();

  function word({ kind, overwritesAnEdit }: ChangedSkill): string {
    if (kind === "gone") return t("Gone");
    return overwritesAnEdit ? t("Edit overwritten") : t("No longer loaded");
  }
</script>

{#if change.toLookAt}<Tag mark="warning" word={ABILITIES[change.toLookAt]()} />
{:else if change.isLoss}
  <Tag mark="warning" word={word(change)} />
{:else if change.kind === "unreadable"}
  <Tag mark="skipped" word={t("Unknown")} />
{/if}
