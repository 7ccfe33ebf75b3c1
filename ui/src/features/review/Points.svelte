<!-- The rows of a review. A point that needs a look shows its line, and ordinary ones of a kind share a row. -->
<script lang="ts">
  import type { Point, Unread, WhyUnread } from "../../backend";
  import { ABILITIES } from "../../parts/abilities";
  import { spelt } from "../../parts/format";
  import Long from "../../parts/Long.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";
  import Several from "../../parts/Several.svelte";

  const WHY: Record<WhyUnread, string> = {
    "too-large": t("over 8 MiB"),
    "not-text": t("not text"),
    dependencies: t("installed packages or a cache"),
    link: t("a link"),
    "too-many-files": t("this and all later files: over the limit of 20,000"),
    "too-many-points": t("over the limit of 500 matches of one kind"),
    unreadable: t("cannot be opened"),
  };
  interface Props {
    points: Point[];
    unread?: Unread[];
    /** Missing where the files cannot be opened. */
    onshow?: (file: string, line: number) => unknown;
  }
  const { points, unread = [], onshow }: Props = $props();
  const looks = $derived(points.filter(({ level }) => level === "look"));
  const ordinary = $derived(points.filter(({ level }) => level !== "look"));
  const kinds = $derived([...new Set(ordinary.map(({ kind }) => kind))]);
</script>

{#snippet place({ file, line }: Point)}
  {#if onshow}
    <button type="button" class="link path" onclick={() => onshow(file, line)}>{spelt(file)}:{line}</button>
  {:else}
    <span class="path">{spelt(file)}:{line}</span>
  {/if}
{/snippet}

<Long items={looks}>
  {#snippet children(shown)}
    {#each shown as point, index (point.key)}
      <div class="row">
        <span>
          {#if point.accepted}{t("{ability}, accepted", { ability: ABILITIES[point.kind]() })}{:else}<Tag
              mark="warning"
              word={ABILITIES[point.kind]()}
            />{/if}
        </span>
        <div>
          <p class="line"><code>{point.what}</code><span class="end place">{@render place(point)}</span></p>
          {#if point.excerpt && ![point.what, shown[index - 1]?.excerpt].includes(point.excerpt)}<pre
              class="dim">{point.excerpt}</pre>{/if}
        </div>
      </div>
    {/each}
  {/snippet}
</Long>
{#each kinds as kind (kind)}
  <div class="row">
    <span class="dim">{ABILITIES[kind]()}</span>
    <Several items={ordinary.filter((point) => point.kind === kind)}>
      {#snippet children(point)}
        <p class="line" title={point.excerpt || point.what}>
          <code class="clip">{point.what}</code><span class="end place">{@render place(point)}</span>
        </p>
      {/snippet}
    </Several>
  </div>
{/each}
{#if unread.length > 0}
  <div class="row">
    <span class="dim">{t("Not read")}</span>
    <Several items={unread}>
      {#snippet children({ file, why })}
        <p class="line"><code>{spelt(file)}</code><span class="end place dim small">{WHY[why]}</span></p>
      {/snippet}
    </Several>
  </div>
{/if}

<style>
  .row {
    display: grid;
    grid-template-columns: 156px minmax(0, 1fr);
    gap: 10px;
    padding: 7px 14px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  .line {
    align-items: baseline;
  }
  .place {
    flex: none;
    max-width: 45%;
    text-align: end;
  }
  @media (max-width: 1100px) {
    .row {
      grid-template-columns: 100%;
      gap: 2px;
    }
  }
</style>
