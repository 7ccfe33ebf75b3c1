<script lang="ts">
  import type { FileChange, FileChangeKind } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { andMore } from "../../parts/format";
  import { t } from "../../words";

  const SHOWN = 50;
  const UNFOLDED = 12;
  const VERBS: Record<FileChangeKind, string> = {
    create: t("Create"),
    edit: t("Edit"),
    delete: t("Delete"),
    move: t("Move"),
    link: t("Link"),
    unlink: t("Unlink"),
    trash: t("Trash"),
    restore: t("Restore"),
  };
  const { files }: { files: FileChange[] } = $props();
</script>

{#snippet list()}
  {#each files.slice(0, SHOWN) as { kind, path, to, rows }, index (index)}
    {#snippet title()}<b class="small">{VERBS[kind]}</b>
      <span class="path">{path}{to ? ` → ${to}` : ""}</span>{/snippet}
    {#if rows.length > 0}
      <Disclosure {title} startsOpen={kind === "edit" && index < 4}>
        <Diff {rows} />
      </Disclosure>
    {:else}
      <div class="card-head">{@render title()}</div>
    {/if}
  {/each}
  {#if files.length > SHOWN}<div class="card-head dim small">{andMore(files.length - SHOWN)}</div>{/if}
{/snippet}

{#if files.length > UNFOLDED}
  <Disclosure class="card files" startsOpen={false} children={list}>
    {#snippet title()}{t("{total} changes to files", { total: files.length })}{/snippet}
  </Disclosure>
{:else}
  <div class="card files">{@render list()}</div>
{/if}

<style>
  :global(.card.files > :not(:first-child)) {
    border-top: 1px solid var(--line);
  }
</style>
