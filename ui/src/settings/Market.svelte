<script lang="ts">
  import { app } from "../app/state.svelte";
  import { t } from "../words";
</script>

<h2>{t("Market")}</h2>
<label class="line">
  <input
    type="checkbox"
    checked={app.overview?.market}
    onchange={({ currentTarget }) => app.set({ set: "market", on: currentTarget.checked })}
  />
  {t("Allow searches of a community index")}
</label>
<input
  class="box"
  type="url"
  name="endpoint"
  aria-label={t("Address of the index")}
  spellcheck="false"
  value={app.overview?.marketEndpoint}
  onchange={({ currentTarget }) =>
    currentTarget.reportValidity() && app.set({ set: "market-endpoint", address: currentTarget.value || null })}
/>
