<!-- Any command, an action on the selected skill, or a skill, by typing part of its name. -->
<script lang="ts">
  import { chord } from "../../parts/keyboard";
  import Modal from "../../parts/Modal.svelte";
  import { useApp, useList, useWorkspace } from "../../state/context";
  import { fold } from "../../state/filter";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { skillActions } from "../changes/menu";
  import { commands } from "./commands";

  const app = useApp();
  const workspace = useWorkspace();
  const list = useList();

  const SKILLS_SHOWN = 20;
  const detail = live(() =>
    workspace.view === "skills" && list.selected !== undefined ? { ask: "detail", skill: list.selected } : undefined,
  );
  let query = $state("");
  let cursor = $state(0);
  const onclose = (): void => (app.dialog = undefined);

  const entries = $derived.by(() => {
    const words = fold(query).split(/\s+/).filter(Boolean);
    const fits = (text: string): boolean => words.every((word) => fold(text).includes(word));
    const general = commands(workspace)
      .filter(({ id }) => id !== "palette")
      .map(({ label, keys, run }) => ({ label, hint: chord(keys?.[0] ?? ""), run }));
    const own = detail.value
      ? skillActions(workspace, detail.value)
          .flat()
          .map((item) => ({ ...item, hint: detail.value?.name }))
      : [];
    const skills = words.length > 0 ? list.rows.filter(({ name }) => fits(name)).slice(0, SKILLS_SHOWN) : [];
    return [
      ...[...general, ...own].filter(({ label }) => fits(label)),
      ...skills.map(({ id, name, group }) => ({
        label: name,
        hint: list.groups[group]?.path,
        run: () => workspace.showSkill(id),
      })),
    ];
  });

  function run(index: number): void {
    const entry = entries[index];
    if (!entry) return;
    onclose();
    setTimeout(entry.run);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    cursor = (cursor + step) % entries.length || 0;
    document.getElementById(`entry-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }
</script>

<Modal title={t("Command palette")} bare onconfirm={() => run(cursor)} {onclose}>
  <input
    class="box"
    spellcheck="false"
    autocorrect="off"
    type="text"
    role="combobox"
    aria-label={t("Type a command or the name of a skill")}
    placeholder={t("Type a command or the name of a skill")}
    aria-expanded="true"
    aria-controls="entries"
    aria-activedescendant={entries[cursor] && `entry-${cursor}`}
    autocomplete="off"
    bind:value={() => query, (text) => ([query, cursor] = [text, 0])}
    {onkeydown}
  />
  <div id="entries" role="listbox" aria-label={t("Commands")} tabindex="-1" hidden={entries.length === 0}>
    {#each entries as { label, hint }, index (index)}
      <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the field has the focus and the keys) -->
      <div id="entry-{index}" role="option" class="line" aria-selected={index === cursor} onclick={() => run(index)}>
        <span class="clip">{label}</span><span class="end dim small clip">{hint}</span>
      </div>
    {/each}
  </div>
  {#if entries.length === 0}<p class="nothing">{t("Nothing matches.")}</p>{/if}
</Modal>

<style>
  #entries {
    max-height: 50vh;
    overflow: auto;
  }
  [role="option"] {
    padding: 6px 10px;
    border-radius: 6px;
    cursor: pointer;
  }
  [role="option"]:hover {
    background: var(--hover);
  }
  [role="option"][aria-selected="true"] {
    background: var(--pick);
  }
</style>
