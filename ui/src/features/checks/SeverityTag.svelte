<script lang="ts">
  import type { Severity } from "../../backend";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";

  const LOOKS = {
    error: ["rejected", t("Error")],
    warning: ["warning", t("Warning")],
    hint: ["hint", t("Hint")],
  } as const;
  const { severity }: { severity: Severity } = $props();
</script>

<Tag mark={LOOKS[severity][0]} word={LOOKS[severity][1]} />
