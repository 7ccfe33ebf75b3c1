<!-- One item from outside: a skill's change, or all that one event did. -->
<script lang="ts">
  import type { ChangedSkill, OutsideItem, OutsideKind } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { skillCount, when } from "../../parts/format";
  import Long from "../../parts/Long.svelte";
  import Sentence from "../../parts/Sentence.svelte";
  import { useWorkspace } from "../../state/context";
  import { t } from "../../words";
  import { markAsSeen, restore } from "../versions/actions";
  import SkillChange from "./SkillChange.svelte";

  const workspace = useWorkspace();

  const KINDS: Record<OutsideKind, string> = {
    gone: t("gone"),
    unloaded: t("no longer loaded"),
    changed: t("changed"),
    new: t("new"),
    moved: t("moved"),
    unreadable: t("unknown"),
  };
  const { item, isNews }: { item: OutsideItem; isNews: boolean } = $props();
  const only = $derived(item.changes.length === 1 ? item.changes[0] : undefined);
  const restorable = $derived(item.changes.filter(({ canRestore, isByGit }) => canRestore && !isByGit));
  const gone = $derived(restorable.filter(({ kind }) => kind === "gone"));

  const roots = $derived([...new Set(item.changes.map(({ root }) => root))].sort());

  function label({ kind, before }: ChangedSkill): string {
    if (kind === "unloaded") return t("Restore its links…");
    return kind === "changed" ? t("Restore version {version}…", { version: before }) : t("Restore it…");
  }
  const bringBack = (changes: ChangedSkill[]): void =>
    restore(
      workspace,
      changes.length === 1 ? (changes[0]?.name ?? "") : skillCount(changes.length),
      changes.map(({ skill, before }) => ({ skill, version: before, file: null })),
    );
</script>

<header class="line wrap">
  <h2 class="title"><Sentence text={item.title} /></h2>
  <div class="line wrap end">
    {#if isNews}
      <button class="button" onclick={() => markAsSeen(workspace, item.changes)}>{t("Mark as seen")}</button>
    {/if}
    {#if gone.length > 0 && gone.length < restorable.length}
      <button class="button" onclick={() => bringBack(gone)}>{t("Restore only what is gone…")}</button>
    {/if}
    {#if restorable.length > 0}
      <button
        class={[
          "button",
          { main: isNews && only?.kind !== "unreadable" && !only?.overwritesAnEdit && !only?.includesOurs },
        ]}
        onclick={() => bringBack(restorable)}
      >
        {only ? label(only) : t("Restore {skills}…", { skills: skillCount(restorable.length) })}
      </button>
    {/if}
  </div>
</header>
<p class="dim"><Sentence text={item.summary} /> · {when(item.at)}</p>
{#if item.changes[0]?.isByGit}
  <p class="note">{t("A branch switch did this.")}</p>
{/if}
{#if only}
  <SkillChange change={only} />
{:else}
  {#if roots.length > 1}
    <Long items={roots}>
      {#snippet children(shown)}{#each shown as root (root)}
          {const inside = $derived(restorable.filter((change) => change.root === root))}
          <p class="line">
            <span class="path">{root}</span>
            {#if inside.length > 0}<button class="link end" onclick={() => bringBack(inside)}>
                {t("Restore {skills}…", { skills: skillCount(inside.length) })}
              </button>{/if}
          </p>
        {/each}{/snippet}
    </Long>
  {/if}
  <div class="card">
    <Long
      items={[...item.changes].sort((one, other) => Number(one.toLookAt === null) - Number(other.toLookAt === null))}
    >
      {#snippet children(shown)}
        {#each shown as change (`${change.skill} ${change.event}`)}
          <Disclosure class="member" startsOpen={change.toLookAt !== null}>
            {#snippet title()}<b>{change.name}</b>
              <span class="dim small">{change.overwritesAnEdit ? t("edit overwritten") : KINDS[change.kind]}</span>
            {/snippet}
            <div class="stack inside">
              {#if change.canRestore}
                <div><button class="button" onclick={() => bringBack([change])}>{label(change)}</button></div>
              {/if}
              <SkillChange {change} />
            </div>
          </Disclosure>
        {/each}
      {/snippet}
    </Long>
  </div>
{/if}

<style>
  .card > :global(.member + .member) {
    border-top: 1px solid var(--line);
  }
  .inside {
    padding: 12px 14px;
  }
</style>
