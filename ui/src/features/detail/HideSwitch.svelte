<script lang="ts">
  import type { Detail } from "../../backend";
  import { onFirstClick } from "../../parts/clicks";
  import Knob from "../../parts/Knob.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { confirm, hide } from "../changes/actions";
  import { hideMeaning } from "../changes/meanings";

  const workspace = useWorkspace();

  const { detail, hidden }: { detail: Detail; hidden: boolean } = $props();

  function toggle(): void {
    const skills = workspace.list.withCopies([detail.id]);
    if (!detail.owner) {
      void hide(workspace, skills, !hidden);
      return;
    }
    const title = hidden ? t("Unhide {name}?", { name: detail.name }) : t("Hide {name}?", { name: detail.name });
    const verb = hidden ? t("Unhide it anyway") : t("Hide it anyway");
    confirm(workspace, title, verb, { do: "hide", skills, hidden: !hidden });
  }
</script>

<button
  class="line"
  role="switch"
  aria-checked={hidden}
  disabled={detail.readOnly}
  title={hideMeaning()}
  onclick={onFirstClick(toggle)}
>
  {t("Hide from the model")}<Knob isOn={hidden} />
</button>

<style>
  button {
    font-weight: 500;
    outline-offset: 2px;
  }
</style>
