<!-- Rename, duplicate or move: a new name, a new folder, or both. -->
<script lang="ts">
  import { SKILL_FILE } from "../../backend";
  import type { Applied, Handle, Intent } from "../../backend";
  import TextBox from "../../parts/TextBox.svelte";
  import { useWorkspace } from "../../state/context";
  import type { Dialog } from "../../state/dialog";
  import { live } from "../../state/live.svelte";
  import { code, t } from "../../words";
  import PlanDialog from "./PlanDialog.svelte";
  import RootChoice from "./RootChoice.svelte";

  const workspace = useWorkspace();

  const { dialog }: { dialog: Extract<Dialog, { suggestion: string }> } = $props();
  const choices = live(() => (dialog.kind === "rename" ? undefined : { ask: "choices" }));
  let name = $derived(dialog.suggestion);
  let root = $state<Handle>();

  const verb = $derived(
    { rename: t("Rename"), duplicate: dialog.thenEdit ? t("Copy and edit") : t("Duplicate"), move: t("Move") }[
      dialog.kind
    ],
  );
  const roots = $derived(
    choices.value?.roots.filter(
      ({ root }) => dialog.kind !== "move" || !["/", "\\"].some((slash) => dialog.skill.startsWith(root + slash)),
    ),
  );
  const intent = $derived.by((): Intent | undefined => {
    const { kind, skill } = dialog;
    if (kind === "rename") return name ? { do: kind, skill, name } : undefined;
    if (root === undefined) return undefined;
    return kind === "move" ? { do: kind, skill, root } : { do: kind, skill, name, root };
  });

  function edit({ focus }: Applied): void {
    if (focus !== null) workspace.editing = { skill: focus, file: SKILL_FILE };
  }
</script>

<PlanDialog title={`${verb} ${code(dialog.name)}`} confirm={verb} {intent} ondone={dialog.thenEdit ? edit : undefined}>
  {#if dialog.kind !== "move"}
    <label class="field">
      <span>{t("New name")}</span>
      <TextBox name="name" bind:value={name} />
    </label>
  {/if}
  {#if roots}<RootChoice {roots} agent={dialog.agent} bind:value={root} />{/if}
</PlanDialog>
