<!-- The sets that one skill is in, and the user's private note on it. -->
<script lang="ts">
  import { untrack } from "svelte";
  import type { Detail } from "../../backend";
  import Menu from "../../parts/Menu.svelte";
  import SetNames from "../../parts/SetNames.svelte";
  import { useList, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { perform } from "../changes/actions";
  import { addToSetMenu, changeSet } from "./actions";

  const workspace = useWorkspace();
  const list = useList();

  const { detail, note }: { detail: Detail; note: string } = $props();
  const sets = $derived(list.setsOf.get(detail.name) ?? []);
  const leaving = $derived(
    sets.map((name) => ({
      label: t("Take out of {name}", { name }),
      run: () => changeSet(workspace, name, { remove: [detail.name] }),
    })),
  );
  let isWriting = $state(false);

  /** The note is saved when its field is left or goes, as when another skill is chosen. */
  function writing(field: HTMLTextAreaElement): () => void {
    const skill = detail.id;
    const before = note;
    field.value = before;
    field.focus();
    return () => {
      if (field.value.trim() !== before) void perform(workspace, { do: "note", skill, text: field.value });
    };
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void {
    if (event.key === "Escape") event.currentTarget.value = note;
    else if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    isWriting = false;
  }
</script>

<div class="line wrap small">
  <SetNames names={sets} />
  <Menu
    label={t("Sets")}
    class="link"
    align="start"
    isWorded
    groups={[leaving, ...addToSetMenu(workspace, [detail.id], sets)]}
  >
    {sets.length > 0 ? t("Change its sets") : t("Add to a set")}
  </Menu>
  {#if !isWriting}
    <button class="link" onclick={() => (isWriting = true)}>
      {note ? t("Edit the note") : t("Add a private note")}
    </button>
  {/if}
</div>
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
{:else if note}
  <p class="note">{note}</p>
{/if}

<style>
  .line {
    gap: 4px 10px;
  }
  .note {
    white-space: pre-wrap;
  }
</style>
