<!-- Where skills come from: the sources that are here, their updates, and the ways to new ones. -->
<script lang="ts">
  import { size } from "../../parts/format";

  import Sentence from "../../parts/Sentence.svelte";
  import { useFetching } from "../../state/context";
  import { t } from "../../words";
  import Market from "../install/Market.svelte";
  import Source from "../install/Source.svelte";
  import SourceList from "./SourceList.svelte";
  import Updates from "./Updates.svelte";

  const fetching = useFetching();

  const Tab = $derived({ list: SourceList, updates: Updates, source: Source, market: Market }[fetching.tab]);
</script>

<div class="page stack">
  <Tab>
    {#if fetching.bytes !== undefined}
      <p class="note line" role="status">
        <span>{t("Fetching… {bytes} so far", { bytes: size(fetching.bytes) })}</span>
        <button class="link end" onclick={() => fetching.cancel()}>{t("Cancel")}</button>
      </p>
    {:else if fetching.failure?.tab === fetching.tab}
      <p class="note bad" role="alert"><Sentence text={fetching.failure.message} /></p>
    {/if}
  </Tab>
</div>
