<!-- Chooses whose skills the list shows. -->
<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import { number, skillCount } from "../../parts/format";
  import Menu from "../../parts/Menu.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  const all = $derived({
    label: t("All agents"),
    figure: skillCount(workspace.overview?.skills ?? 0),
    isOn: workspace.agent === null,
    run: () => workspace.showList(null),
  });
  const each = $derived(
    workspace.agents.map(({ id, name, listed }) => ({
      label: name,
      figure: t("{total} listed", { total: number(listed) }),
      isOn: workspace.agent === id,
      run: () => workspace.showList(id),
    })),
  );
  const more = { label: t("Choose which agents are shown…"), isOn: false, run: () => workspace.go("settings") };
</script>

<Menu
  label={t("Agent")}
  class="button agent"
  isWorded
  align="start"
  groups={[each.length > 1 ? [all] : [], each, [more]]}
>
  {workspace.summary(workspace.agent)?.name ?? all.label}<ChevronDown aria-hidden="true" />
</Menu>
