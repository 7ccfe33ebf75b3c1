<!-- A card of names, each with a sentence. A long one is folded, and an empty one is not shown. -->
<script lang="ts" generics="Row extends { name: string; text: string }">
  import type { Snippet } from "svelte";
  import { number } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import { t } from "../../words";

  const FIRST = 12;
  const { title, rows, more }: { title: string; rows: Row[]; more?: Snippet<[Row]> } = $props();
  let isWhole = $state(false);
</script>

{#if rows.length > 0}
  <section class="card" aria-label={title}>
    <h3 class="part line">{title}<span class="dim">{number(rows.length)}</span></h3>
    {#each isWhole ? rows : rows.slice(0, FIRST) as row, index (index)}
      <div class="part row">
        <b>{row.name}</b>
        <div class="about"><span><Sentence text={row.text} /></span>{@render more?.(row)}</div>
      </div>
    {/each}
    {#if rows.length > FIRST && !isWhole}
      <p class="part row">
        <span>
          <button class="link" onclick={() => (isWhole = true)}>{t("See all {total}", { total: rows.length })}</button>
        </span>
      </p>
    {/if}
  </section>
{/if}

<style>
  h3 {
    margin: 0;
    font-size: inherit;
  }
  .part {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .row {
    display: grid;
    grid-template-columns: minmax(120px, 25%) minmax(0, 1fr);
    gap: 12px;
    border-top: 1px solid var(--line);
  }
  .about {
    display: grid;
    gap: 4px;
  }
</style>
