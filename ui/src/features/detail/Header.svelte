<script lang="ts">
  import Ellipsis from "~icons/lucide/ellipsis";
  import X from "~icons/lucide/x";
  import type { Detail } from "../../backend";
  import Menu from "../../parts/Menu.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { edit, rename } from "../changes/actions";
  import { moreActions } from "../changes/menu";

  const workspace = useWorkspace();

  const { detail, onclose }: { detail: Detail; onclose: () => void } = $props();
  const description = $derived(detail.page?.fields.find(({ key }) => key === "description")?.value);
  let isWhole = $state(false);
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
  {#if !detail.page}
    <p class="path">{detail.path}{detail.linkTo ? ` → ${detail.linkTo}` : ""}</p>
  {:else if description}
    <button class={["description", { whole: isWhole }]} aria-expanded={isWhole} onclick={() => (isWhole = !isWhole)}>
      <span>{description.slice(0, 4000)}</span>
    </button>
  {/if}
  {#each detail.files.filter((file) => file.unsaved) as { path } (path)}
    <p class="note warn line">
      <span><Sentence text={t("You have unsaved text in {path}.", { path })} /></span>
      <button class="link end" onclick={() => (workspace.editing = { skill: detail.id, file: path })}>
        {t("Go on editing")}
      </button>
    </p>
  {/each}
</header>

<style>
  header > .line:first-child {
    align-items: start;
    gap: 6px;
  }
  .description {
    display: block;
    margin-top: 6px;
    overflow-wrap: anywhere;
    -webkit-user-select: text;
    user-select: text;
  }
  .description:not(.whole) span {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    overflow: hidden;
  }
  h1 {
    font-size: clamp(16px, 1.5vw, 20px);
    align-self: center;
  }
  .note {
    margin-top: 10px;
  }
  @media (max-width: 1100px) {
    header :global(.button) {
      min-height: 26px;
      padding: 2px 6px;
      font-size: 12px;
    }
    .description {
      margin-top: 3px;
    }
  }
</style>
