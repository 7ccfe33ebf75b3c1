<script lang="ts">
  import { chord } from "../../parts/keyboard";
  import Modal from "../../parts/Modal.svelte";
  import { useApp, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { commands } from "./commands";

  const app = useApp();
  const workspace = useWorkspace();

  const anywhere = commands(workspace).flatMap(({ keys, label }): [string[], string][] =>
    keys ? [[keys, label]] : [],
  );
  const inTheList: [string[], string][] = [
    [["↑", "↓", "Home", "End"], t("Move; with Shift, select several")],
    [["←", "→"], t("Fold a group, or move between a skill's agents")],
    [["Space"], t("Select the skill, or unselect it")],
    [["Mod+A"], t("Select every skill shown")],
    [["Enter"], t("Edit the skill; on an agent, switch or share it")],
    [["F2"], t("Rename")],
    [["H"], t("Hide or unhide")],
    [["Delete"], t("Move to the trash")],
    [["Shift+F10"], t("More actions")],
  ];
</script>

{#snippet table(title: string, rows: [string[], string][])}
  <h3>{title}</h3>
  <table class="rows" aria-label={title}>
    <tbody>
      {#each rows as [keys, does] (keys)}<tr>
          <th>{does}</th><td class="tight"><kbd>{keys.map((key) => chord(key)).join("  ·  ")}</kbd></td>
        </tr>{/each}
    </tbody>
  </table>
{/snippet}

<Modal title={t("Keyboard shortcuts")} wide onclose={() => (app.dialog = undefined)}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
  <div class="columns" tabindex="0">
    <div class="stack">{@render table(t("Anywhere"), anywhere)}</div>
    <div class="stack">
      {@render table(t("In the list"), inTheList)}
      {@render table(t("In the editor"), [
        [["Mod+S"], t("Save")],
        [["Mod+F"], t("Find and replace")],
      ])}
    </div>
  </div>
</Modal>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr));
    gap: 32px;
  }
  h3 {
    font-size: 13px;
  }
  table.rows td.tight {
    text-align: right;
  }
</style>
