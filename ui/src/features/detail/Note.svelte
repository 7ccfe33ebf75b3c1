<!-- The user's private note on a skill. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Handle } from "../../backend";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { perform } from "../changes/actions";

  const workspace = useWorkspace();

  const { skill, note }: { skill: Handle; note: string } = $props();
  let isWriting = $state(false);

  /** The note is saved when its field is left or goes, as when another skill is chosen. */
  function writing(field: HTMLTextAreaElement): () => void {
    const subject = skill;
    const before = note;
    field.value = before;
    field.focus();
    return () => {
      if (field.value.trim() !== before) void perform(workspace, { do: "note", skill: subject, text: field.value });
    };
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (event.key === "Escape") event.currentTarget.value = note;
    else if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    isWriting = false;
  }
</script>

{#if isWriting}
  <textarea
    class="box"
    rows="2"
    spellcheck="false"
    aria-label={t("Private note")}
    placeholder={t("Kept by Skillscope, outside the skill's files")}
    onblur={() => (isWriting = false)}
    {onkeydown}
    {@attach (field) => untrack(() => writing(field))}></textarea>
{:else}
  <p>
    <button class="link" onclick={() => (isWriting = true)}>
      {note ? t("Edit the note") : t("Add a private note")}
    </button>
  </p>
{/if}
