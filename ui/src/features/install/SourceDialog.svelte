<!-- Asks where a skill comes from, so that it can be updated. -->
<script lang="ts">
  import type { Handle } from "../../backend";
  import Modal from "../../parts/Modal.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useApp, useFetching } from "../../state/context";
  import { t } from "../../words";

  const app = useApp();
  const fetching = useFetching();

  const { skill, name, suggestion }: { skill: Handle; name: string; suggestion: string } = $props();
  let source = $derived(suggestion);

  function fetch(): void {
    void fetching.giveSource(skill, source);
    app.dialog = undefined;
  }
</script>

<Modal
  title={t("Set the source of {name}", { name })}
  confirm={t("Fetch and compare")}
  disabled={source.trim() === ""}
  onconfirm={fetch}
  onclose={() => (app.dialog = undefined)}
>
  <label class="field">
    <span>{t("Source")}</span>
    <TextBox name="source" placeholder={t("owner/repo, an address, a folder or an archive")} bind:value={source} />
  </label>
  <p class="dim">
    {t("The version closest to yours is taken as the original. What differs from it stays as your edits.")}
  </p>
</Modal>
