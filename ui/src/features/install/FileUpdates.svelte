<!-- The files of a version on offer, each with its diff or its conflicts. One that needs a look is never folded. -->
<script lang="ts">
  import type { FileUpdate, Handle, Review } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { spelt } from "../../parts/format";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";
  import Conflicts from "./Conflicts.svelte";

  const {
    skill,
    files,
    review,
    heads,
  }: { skill: Handle; files: FileUpdate[]; review: Review; heads: [string, string] } = $props();
  const needsALook = (file: string): boolean =>
    review.points.some((point) => point.file === file && point.level === "look");
</script>

{#each files as file, index (file.file)}
  <Disclosure startsOpen={file.conflict || index < 2 || needsALook(file.file)}>
    {#snippet title()}<code>{spelt(file.file)}</code>
      {#if file.conflict}<Tag mark="rejected" word={t("Conflict")} />{/if}{/snippet}
    {#if file.conflict}
      <Conflicts {skill} {file} />
    {:else if file.rows?.length}
      <Diff rows={file.rows} {heads} />
    {:else}
      <p class="dim">{t("It has no lines of text to compare.")}</p>
    {/if}
  </Disclosure>
{/each}

<style>
  p {
    padding: 8px 14px;
  }
</style>
