<!-- What a project's sync would change once its sources have been fetched, with the conflicts to settle. -->
<script lang="ts">
  import Tag from "../../parts/Tag.svelte";
  import { useFetching } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import PlanDialog from "../changes/PlanDialog.svelte";
  import ConflictFiles from "./ConflictFiles.svelte";

  const { merges } = useFetching();

  const { file }: { file: string } = $props();
  const conflicts = live(() => ({ ask: "syncConflicts" }));
  const keyOf = (name: string): string => `team ${name}`;
  const resolved = $derived(
    Object.fromEntries(
      conflicts.value?.map(({ name, files }) => [name, merges.settlements(keyOf(name), files) ?? {}]) ?? [],
    ),
  );
</script>

<PlanDialog title={t("Sync with {file}", { file })} confirm={t("Sync")} intent={{ do: "sync", resolved }}>
  {#each conflicts.value ?? [] as { name, files } (name)}
    <section class="card" aria-label={name}>
      <p class="line"><b>{name}</b><Tag mark="rejected" word={t("Conflict")} /></p>
      <ConflictFiles key={keyOf(name)} {files} other="team" />
    </section>
  {/each}
</PlanDialog>

<style>
  p {
    padding: 8px 14px;
  }
</style>
