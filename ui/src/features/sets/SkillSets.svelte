<!-- The sets that one skill is in. -->
<script lang="ts">
  import type { Detail } from "../../backend";
  import Menu from "../../parts/Menu.svelte";
  import SetNames from "../../parts/SetNames.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { addToSetMenu, changeSet } from "./actions";

  const workspace = useWorkspace();
  const list = useList();

  const { detail }: { detail: Detail } = $props();
  const sets = $derived(list.setsOf.get(detail.name) ?? []);
  const leaving = $derived(
    sets.map((name) => ({
      label: t("Take out of {name}", { name }),
      run: () => changeSet(workspace, name, { remove: [detail.name] }),
    })),
  );
</script>

<SetNames names={sets} />
<!-- The bar for ticked skills has a control of the same name. -->
{#if list.chosen.length === 0}<Menu
    label={t("Sets")}
    class="link"
    align="start"
    isWorded
    groups={[leaving, ...addToSetMenu(workspace, [detail.id], sets)]}
  >
    {sets.length > 0 ? t("Change its sets") : t("Add to a set")}
  </Menu>{/if}
