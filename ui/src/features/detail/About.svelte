<!-- Where a skill lies and comes from, the user's note on it, its frontmatter and its use. -->
<script lang="ts">
  import type { Detail, Page } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import Fields from "../reading/Fields.svelte";
  import Uses from "../usage/Uses.svelte";
  import Note from "./Note.svelte";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const { detail, page, note }: { detail: Detail; page: Page; note: string } = $props();
</script>

<div class="field">
  <h2>{t("Location")}</h2>
  <p class="path">{detail.path}{detail.linkTo ? ` → ${detail.linkTo}` : ""}</p>
  {#if detail.owner && !detail.readOnly}
    <p class="dim">{t("{owner}: its next update will overwrite any change made here.", { owner: detail.owner })}</p>
  {:else if detail.origin && !detail.owner}
    <p class="dim">
      <Sentence text={t("Its source is {origin}.", { origin: detail.origin })} />
      <button class="link" onclick={() => fetching.checkUpdates([detail.id])}>{t("Check for updates")}</button>
    </p>
  {/if}
</div>
{#key detail.id}<Note skill={detail.id} {note} />{/key}
<div class="field">
  <h2>{t("Frontmatter")}</h2>
  <Fields {page} />
</div>
{#if workspace.overview?.readsUsage}
  <div class="field">
    <h2>{t("Usage")}</h2>
    <Uses skill={detail.id} />
  </div>
{/if}
