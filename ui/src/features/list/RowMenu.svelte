<!-- The context menu of the selected skills. -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import Popup from "../../parts/Popup.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { bulkActions, skillActions } from "../changes/menu";

  const workspace = useWorkspace();
  const list = useList();

  const { skills, at }: { skills: Handle[]; at: DOMRect } = $props();
  const isOneFile = $derived(list.withCopies(skills).length === 1);
  const detail = live(() => (isOneFile && skills[0] ? { ask: "detail", skill: skills[0], copies: null } : undefined));
  const groups = $derived(
    !isOneFile ? [bulkActions(workspace, skills)] : detail.value && skillActions(workspace, detail.value),
  );
</script>

{#if groups}
  <Popup
    label={t("More actions")}
    {groups}
    align="start"
    anchor={{ getBoundingClientRect: () => at }}
    opener={document.getElementById("rows")}
    onclose={() => (list.menu = undefined)}
  />
{/if}
