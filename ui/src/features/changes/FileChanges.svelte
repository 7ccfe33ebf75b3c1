<script lang="ts">
  import type { FileChange, FileChangeKind } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { spelt } from "../../parts/format";
  import Long from "../../parts/Long.svelte";
  import { t } from "../../words";

  /** A change to this few files shows them at once. */
  const UNFOLDED = 2;
  /** In rows. A longer diff starts folded. */
  const SHORT_DIFF = 20;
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
  const { files, unfolded = UNFOLDED }: { files: FileChange[]; unfolded?: number } = $props();
</script>

{#snippet list()}
  <Long items={files}>
    {#snippet children(shown)}{#each shown as { kind, path, to, rows }, index (index)}
        {#snippet title()}<b class="small">{VERBS[kind]}</b>
          <span class="path">{spelt(to ? `${path} → ${to}` : path)}</span>{/snippet}
        {#if rows.length > 0}
          <Disclosure {title} startsOpen={kind === "edit" && index < 4 && rows.length <= SHORT_DIFF}>
            <Diff {rows} />
          </Disclosure>
        {:else}
          <div class="card-head">{@render title()}</div>
        {/if}
      {/each}{/snippet}
  </Long>
{/snippet}

{#if files.length > unfolded}
  <Disclosure class="card files" startsOpen={false} children={list}>
    {#snippet title()}{t("{total} changes to files", { total: files.length })}{/snippet}
  </Disclosure>
{:else if files.length > 0}
  <div class="card files">{@render list()}</div>
{/if}

<style>
  :global(.card.files > :not(:first-child)) {
    border-top: 1px solid var(--line);
  }
</style>
