<!-- What a version can do that the last could not. An install, an update, a sync and an outside change all lead with it. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Review } from "../../backend";
  import { t } from "../../words";
  import Points from "./Points.svelte";

  interface Props {
    review: Review;
    /** Where there are several skills. */
    name?: string;
    /** There is no earlier version. */
    isFirst?: boolean;
    /** It lies in a card already. */
    isPart?: boolean;
    onshow?: (file: string, line: number) => unknown;
    /** The way to accept it. */
    children?: Snippet;
  }
  const { review, name, isFirst = false, isPart = false, onshow, children }: Props = $props();

  function title(): string {
    if (name === undefined) return isFirst ? t("What it can do") : t("New in this version");
    return isFirst ? t("What {name} can do", { name }) : t("New in this version of {name}", { name });
  }
</script>

{#if review.points.length + review.unread.length > 0}
  <section class={isPart ? "part" : "card"} aria-label={title()}>
    <div class="head line"><b>{title()}</b><span class="line end fixed">{@render children?.()}</span></div>
    <Points points={review.points} unread={review.unread} {onshow} />
  </section>
{/if}

<style>
  .head {
    padding: 8px 14px;
    overflow-wrap: anywhere;
  }
  .part {
    border-block: 1px solid var(--line);
  }
</style>
