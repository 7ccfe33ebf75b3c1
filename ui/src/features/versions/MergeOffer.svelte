<!-- Offers to merge an edit that the present version has overwritten. Conflicts are settled as in an update. -->
<script lang="ts">
  import type { SkillVersions } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { confirm } from "../changes/actions";
  import Conflicts from "../install/Conflicts.svelte";

  const workspace = useWorkspace();
  const { merges } = useFetching();

  const { of }: { of: SkillVersions } = $props();
  const key = $derived(`versions ${of.skill}`);
  const conflicts = $derived(of.overwritten?.files.filter(({ conflict }) => conflict) ?? []);
  const resolved = $derived(merges.settlements(key, conflicts));

  function merge(): void {
    if (!resolved) return;
    const title = t("Merge the edit into {name}?", { name: of.name });
    confirm(workspace, title, t("Merge"), { do: "merge-edit", skill: of.skill, resolved });
  }
</script>

{#if of.overwritten}
  <div class="card">
    <div class="offer line">
      <span>
        {t("The present version lacks an edit that version {version} had in {files}.", {
          version: of.overwritten.version,
          files: of.overwritten.files.map(({ file }) => file).join(", "),
        })}
        {#if !resolved}{t("Choose a side in each conflict to merge it.")}{/if}
      </span>
      <button class="button main end" disabled={!resolved} onclick={merge}>{t("Merge the edit…")}</button>
    </div>
    {#each conflicts as file (file.file)}
      <Disclosure startsOpen>
        {#snippet title()}<code>{file.file}</code> <Tag mark="rejected" word={t("Conflict")} />{/snippet}
        <Conflicts skill={key} {file} />
      </Disclosure>
    {/each}
  </div>
{/if}

<style>
  .offer {
    padding: 8px 14px;
    background: var(--warn-bg);
    overflow-wrap: anywhere;
  }
</style>
