<script lang="ts">
  import type { Severity } from "../backend";
  import Tag from "../parts/Tag.svelte";

  const LOOKS = { error: ["rejected", "Error"], warning: ["warning", "Warning"], hint: ["hint", "Hint"] } as const;
  const { severity }: { severity: Severity } = $props();
</script>

<Tag mark={LOOKS[severity][0]} word={LOOKS[severity][1]} />
