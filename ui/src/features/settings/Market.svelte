<script lang="ts">
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();

  function setEndpoint(input: HTMLInputElement): void {
    if (input.reportValidity()) void workspace.set({ set: "market-endpoint", address: input.value || null });
  }
</script>

<h2>{t("Market")}</h2>
<label class="line">
  <input
    type="checkbox"
    checked={workspace.overview?.market}
    onchange={({ currentTarget }) => workspace.set({ set: "market", on: currentTarget.checked })}
  />
  {t("Allow searches of a community index")}
</label>
<input
  class="box"
  spellcheck="false"
  autocorrect="off"
  type="url"
  name="endpoint"
  aria-label={t("Address of the index")}
  value={workspace.overview?.marketEndpoint}
  onchange={({ currentTarget }) => setEndpoint(currentTarget)}
/>
