<script lang="ts">
  import { size } from "../../parts/format";
  import Tabs from "../../parts/Tabs.svelte";
  import { useFetching } from "../../state/context";
  import { t } from "../../words";
  import Market from "./Market.svelte";
  import Source from "./Source.svelte";

  import Updates from "./Updates.svelte";

  const fetching = useFetching();

  const Tab = $derived({ source: Source, market: Market, updates: Updates }[fetching.tab]);
</script>

<div class="page stack">
  <h1>{t("Install and update")}</h1>
  <Tabs
    label={t("Install and update")}
    bind:value={fetching.tab}
    tabs={[
      ["source", t("From a source")],
      ["market", t("Market")],
      ["updates", t("Updates")],
    ]}
  />
  <Tab>
    {#if fetching.bytes !== undefined}
      <p class="note line" role="status">
        <span>{t("Fetching… {bytes} so far", { bytes: size(fetching.bytes) })}</span>
        <button class="link end" onclick={() => fetching.cancel()}>{t("Cancel")}</button>
      </p>
    {:else if fetching.failure?.tab === fetching.tab}
      <p class="note bad" role="alert">{fetching.failure.message}</p>
    {/if}
  </Tab>
</div>
