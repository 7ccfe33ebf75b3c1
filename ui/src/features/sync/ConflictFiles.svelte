<!-- A skill's files in conflict, each settled as in an update. -->
<script lang="ts">
  import type { FileUpdate } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import Conflicts from "../install/Conflicts.svelte";

  const { key, files, other }: { key: string; files: FileUpdate[]; other: "machine" | "team" } = $props();
</script>

{#each files as file (file.file)}
  <Disclosure startsOpen>
    {#snippet title()}<code>{file.file}</code>{/snippet}
    <Conflicts skill={key} {file} {other} />
  </Disclosure>
{/each}
