<!-- The context menu of the selected skills. -->
<script lang="ts">
  import { live } from "../app/live.svelte";
  import { bulkActions, skillActions } from "../changes/menu";
  import Popup from "../parts/Popup.svelte";
  import { t } from "../words";
  import { list } from "./list.svelte";

  const { skills, at }: NonNullable<typeof list.menu> = $props();
  const detail = live(() => (skills.length === 1 && skills[0] ? { ask: "detail", skill: skills[0] } : undefined));
  const groups = $derived(skills.length > 1 ? [bulkActions(skills)] : detail.value && skillActions(detail.value));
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
