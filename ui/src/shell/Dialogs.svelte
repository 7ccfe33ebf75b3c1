<script lang="ts">
  import FileDialog from "../features/changes/FileDialog.svelte";
  import FolderDialog from "../features/changes/FolderDialog.svelte";
  import NewSkill from "../features/changes/NewSkill.svelte";
  import PlaceDialog from "../features/changes/PlaceDialog.svelte";
  import PlanDialog from "../features/changes/PlanDialog.svelte";
  import ScopeDialog from "../features/changes/ScopeDialog.svelte";
  import Comparison from "../features/collisions/Comparison.svelte";
  import KeySheet from "../features/commands/KeySheet.svelte";
  import Palette from "../features/commands/Palette.svelte";
  import ExportDialog from "../features/install/ExportDialog.svelte";
  import InstallDialog from "../features/install/InstallDialog.svelte";
  import PublishDialog from "../features/install/PublishDialog.svelte";
  import Published from "../features/install/Published.svelte";
  import SourceDialog from "../features/install/SourceDialog.svelte";

  import ApproveDialog from "../features/library/ApproveDialog.svelte";
  import KeepOn from "../features/sets/KeepOn.svelte";
  import NewSet from "../features/sets/NewSet.svelte";
  import UseSets from "../features/sets/UseSets.svelte";
  import Diagnostics from "../features/settings/Diagnostics.svelte";
  import SyncDialog from "../features/sync/SyncDialog.svelte";
  import TestDialog from "../features/triggers/TestDialog.svelte";
  import Fit from "../features/usage/Fit.svelte";
  import Modal from "../parts/Modal.svelte";
  import Sentence from "../parts/Sentence.svelte";
  import { useApp } from "../state/context";
  import { t } from "../words";

  const app = useApp();

  const onclose = (): void => (app.dialog = undefined);
</script>

<!-- Keyed by the dialog itself, so that each starts afresh and keeps its own values while it closes. -->
{#each app.dialog ? [app.dialog] : [] as dialog (dialog)}
  {#if dialog.kind === "new"}
    <NewSkill />
  {:else if dialog.kind === "palette"}<Palette />{:else if dialog.kind === "keys"}<KeySheet />
  {:else if dialog.kind === "diagnostics"}
    <Diagnostics />
  {:else if dialog.kind === "confirm"}
    <PlanDialog title={dialog.title} confirm={dialog.confirm} intent={dialog.intent} ondone={dialog.ondone} />
  {:else if dialog.kind === "install"}
    <InstallDialog offers={dialog.offers} chosen={dialog.chosen} />
  {:else if dialog.kind === "source"}
    <SourceDialog skill={dialog.skill} name={dialog.name} suggestion={dialog.source} />
  {:else if dialog.kind === "sync"}
    <SyncDialog file={dialog.file} />
  {:else if dialog.kind === "approve"}
    <ApproveDialog skill={dialog.skill} approval={dialog.approval} />
  {:else if dialog.kind === "export"}
    <ExportDialog skills={dialog.skills} name={dialog.name} />
  {:else if dialog.kind === "publish"}
    <PublishDialog skill={dialog.skill} name={dialog.name} />
  {:else if dialog.kind === "published"}
    <Published name={dialog.name} handover={dialog.handover} {onclose} />
  {:else if dialog.kind === "scoped"}
    <ScopeDialog title={dialog.title} confirm={dialog.confirm} intent={dialog.intent} />
  {:else if dialog.kind === "fit"}
    <Fit agent={dialog.agent} />
  {:else if dialog.kind === "test"}
    <TestDialog skills={dialog.skills} {onclose} />
  {:else if dialog.kind === "new-set"}
    <NewSet skills={dialog.skills} />
  {:else if dialog.kind === "use-sets"}
    <UseSets project={dialog.project} />
  {:else if dialog.kind === "keep-on"}
    <KeepOn project={dialog.project} />
  {:else if dialog.kind === "file"}
    <FileDialog skill={dialog.skill} file={dialog.file} ondone={dialog.ondone} />
  {:else if dialog.kind === "folder"}
    <FolderDialog purpose={dialog.purpose} />
  {:else if dialog.kind === "compare"}
    <Modal title={t("Full comparison")} wide {onclose}>
      <Comparison left={dialog.left} right={dialog.right} heads={dialog.heads} />
    </Modal>
  {:else if dialog.kind === "warn"}
    <Modal
      title={dialog.title}
      confirm={dialog.confirm}
      cautious
      onconfirm={() => {
        dialog.run();
        onclose();
      }}
      {onclose}
    >
      <p><Sentence text={dialog.text} /></p>
    </Modal>
  {:else}
    <PlaceDialog {dialog} />
  {/if}
{/each}
