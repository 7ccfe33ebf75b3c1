<!-- A row's checkbox. The keyboard reaches it with Space on the row. -->
<script lang="ts">
  import type { Row } from "../../backend";
  import { useList } from "../../state/context";
  import { t } from "../../words";
  import { focusRows } from "./mouse";

  const list = useList();
  const { row }: { row: Row } = $props();

  function onclick(event: MouseEvent & { currentTarget: HTMLInputElement }): void {
    if (event.shiftKey) list.extendTo(row);
    else list.toggleTick(row);
    // A range can leave the row ticked, though the click has just emptied its box.
    event.currentTarget.checked = list.isTicked(row.id);
    event.stopPropagation();
    focusRows();
  }
</script>

<input
  type="checkbox"
  tabindex="-1"
  aria-label={t("Select {name}", { name: row.name })}
  checked={list.isTicked(row.id)}
  {onclick}
/>

<style>
  input {
    position: absolute;
    left: 12px;
    top: var(--tick-top);
    cursor: pointer;
  }
  /* A near miss should not open the skill instead. */
  input::before {
    content: "";
    position: absolute;
    inset: -8px -8px -10px -12px;
  }
</style>
