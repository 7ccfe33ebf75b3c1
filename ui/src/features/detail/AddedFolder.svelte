<!-- A reminder that a skill from an added folder is in Skillscope's view of Pi, not yet in Pi. -->
<script lang="ts">
  import type { Handle, Row } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Sentence from "../../parts/Sentence.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  const workspace = useWorkspace();
  const list = useList();

  const { skill }: { skill: Handle } = $props();
  const find = (skill: Handle): Row | undefined => list.rows.find(({ id }) => id === skill);
  const group = $derived(
    list.groups.some(({ kind }) => kind === "added") ? list.groups[find(skill)?.group ?? -1] : undefined,
  );
</script>

{#if group?.kind === "added"}
  <p class="note line">
    <span><Sentence text={t("Pi reads {path} only when it is started with --skill.", { path: group.path })} /></span>
    <button
      class="link end"
      onclick={onFirstClick(() =>
        perform(workspace, { do: "add-root", agent: workspace.referenceAgent, root: group.root }),
      )}
    >
      {t("Put it in Pi's settings")}
    </button>
  </p>
{/if}
