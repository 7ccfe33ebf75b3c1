<!-- Two versions of a skill, file by file. `null` stands for no files at all. -->
<script lang="ts">
  import type { Difference, SkillVersions } from "../../backend";
  import Diff from "../../parts/Diff.svelte";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { spelt } from "../../parts/format";
  import Loaded from "../../parts/Loaded.svelte";
  import Long from "../../parts/Long.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { live } from "../../state/live.svelte";
  import { t } from "../../words";
  import { restore } from "./actions";

  const workspace = useWorkspace();

  const WORDS: Record<Difference, string> = {
    changed: t("changed"),
    "only-left": t("removed"),
    "only-right": t("new"),
  };
  const { of, left, right }: { of: SkillVersions; left: number | null; right: number | null } = $props();
  const answer = live(() => ({ ask: "compareVersions", skill: of.skill, left, right }));
  const current = $derived(of.versions.find(({ current }) => current)?.version);
  const head = (version: number | null): string =>
    version === current ? t("Version {version}, on the disk", { version }) : t("Version {version}", { version });
  const canRestoreFiles = $derived(!of.isOwned && current !== undefined && left !== null && left !== current);
</script>

<Loaded from={answer}>
  {#snippet children(files)}
    <Long items={files}>
      {#snippet children(shown)}
        {#each shown as { file, difference, rows, note }, index (file)}
          <Disclosure class="card" startsOpen={index < (right === null ? 1 : 4)}>
            {#snippet title()}<code>{spelt(file)}</code> <span class="dim small">{WORDS[difference]}</span>{/snippet}
            {#if note}<p class="part dim"><Sentence text={note} /></p>{/if}
            {#if rows?.length}
              <Diff {rows} heads={difference === "changed" ? [head(left), head(right)] : undefined} />
            {:else if !note}
              <p class="part dim">{t("It has no lines of text to compare.")}</p>
            {/if}
            {#if canRestoreFiles && difference !== "only-right" && files.length > 1}
              <p class="part">
                <button
                  class="link"
                  onclick={() => restore(workspace, file, [{ skill: of.skill, version: left, file }])}
                >
                  {t("Restore only this file…")}
                </button>
              </p>
            {/if}
          </Disclosure>
        {:else}
          <p class="note">{t("These versions have the same files.")}</p>
        {/each}
      {/snippet}
    </Long>
  {/snippet}
</Loaded>

<style>
  .part {
    padding: 6px 14px;
  }
</style>
