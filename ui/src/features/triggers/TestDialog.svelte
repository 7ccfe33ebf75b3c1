<script lang="ts">
  import type { Handle } from "../../backend";
  import { skillCount } from "../../parts/format";
  import Modal from "../../parts/Modal.svelte";
  import { t } from "../../words";
  import Ready from "./Ready.svelte";
  import TestSelection from "./TestSelection.svelte";

  const { skills, onclose }: { skills: Handle[]; onclose: () => void } = $props();
</script>

<Modal title={t("Run the examples of {skills}", { skills: skillCount(skills.length) })} wide {onclose}>
  <Ready>
    {#snippet children(agent, settings)}
      {#if settings}<TestSelection {agent} {skills} runs={settings.runs} />{/if}
    {/snippet}
  </Ready>
</Modal>
