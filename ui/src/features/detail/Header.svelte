<script lang="ts">
  import Ellipsis from "~icons/lucide/ellipsis";
  import X from "~icons/lucide/x";
  import type { Detail } from "../../backend";
  import Menu from "../../parts/Menu.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { edit, rename } from "../changes/actions";
  import { moreActions } from "../changes/menu";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const { detail, onclose }: { detail: Detail; onclose: () => void } = $props();
</script>

<header>
  <div class="line">
    <h1>{detail.name.slice(0, 200)}</h1>
    <span class="end"></span>
    {#if detail.page}
      <button class="button" onclick={() => edit(workspace, detail)}>
        {detail.readOnly ? t("Copy and edit") : t("Edit")}
      </button>
      {#if !detail.readOnly}<button class="button" onclick={() => rename(workspace, detail)}>{t("Rename")}</button>{/if}
    {/if}
    <Menu label={t("More actions")} groups={moreActions(workspace, detail)}><Ellipsis aria-hidden="true" /></Menu>
    <button class="button" aria-label={t("Close the details")} onclick={onclose}><X /></button>
  </div>
  <p class="path">{detail.path}{detail.linkTo ? ` → ${detail.linkTo}` : ""}</p>
  {#if detail.owner && !detail.readOnly}
    <p class="dim small">
      {t("{owner}: its next update will overwrite any change made here.", { owner: detail.owner })}
    </p>
  {:else if detail.origin && !detail.owner}
    <p class="dim small">
      {t("Its source is {origin}.", { origin: detail.origin })}
      <button class="link" onclick={() => fetching.checkUpdates([detail.id])}>{t("Check for updates")}</button>
    </p>
  {/if}
  {#each detail.files.filter((file) => file.unsaved) as { path } (path)}
    <p class="note warn line">
      <span>{t("You have unsaved text in {path}.", { path })}</span>
      <button class="link end" onclick={() => (workspace.editing = { skill: detail.id, file: path })}>
        {t("Go on editing")}
      </button>
    </p>
  {/each}
</header>

<style>
  header > .line:first-child {
    align-items: start;
  }
  .note {
    margin-top: 10px;
  }
</style>
