<script lang="ts">
  import ChevronDown from "~icons/lucide/chevron-down";
  import ChevronRight from "~icons/lucide/chevron-right";
  import { number } from "../../parts/format";
  import Sentence from "../../parts/Sentence.svelte";
  import type { Heading } from "../../state/items";
  import { t } from "../../words";

  const { heading }: { heading: Heading } = $props();
</script>

<div class="heading line" title={heading.group?.root}>
  {#if heading.folded}<ChevronRight aria-hidden="true" />{:else}<ChevronDown aria-hidden="true" />{/if}
  <b><Sentence text={heading.title} /></b>
  <span class="path clip">{heading.group?.path}{heading.group?.kind === "added" ? ` ${t("(as --skill)")}` : ""}</span>
  <b class="end dim">{number(heading.total)}</b>
</div>

<style>
  .heading {
    min-height: 28px;
    padding: 0 12px 0 8px;
    gap: 6px;
    background: var(--side);
    border-block: 1px solid var(--line);
    font-size: 12px;
  }
  b {
    flex: none;
    max-width: 70%;
    overflow-wrap: anywhere;
  }
  .heading :global(svg) {
    color: var(--dim);
    width: 12px;
  }
</style>
