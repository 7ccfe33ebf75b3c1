<!-- All that one skill can do. It is an aid to reading, and never calls a skill safe. -->
<script lang="ts">
  import type { Review } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { t } from "../../words";
  import Points from "./Points.svelte";

  interface Props {
    review: Review;
    onshow: (file: string, line: number) => unknown;
    /** Gets the keys of the points that are shown. Missing for a skill that is not installed. */
    onaccept?: (keys: string[]) => unknown;
  }
  const { review, onshow, onaccept }: Props = $props();
  const accepted = $derived(review.points.filter(({ accepted }) => accepted));
  const open = $derived(review.points.filter(({ accepted }) => !accepted));

  let heading = $state<HTMLElement>();

  function accept(): void {
    // The button is about to go.
    heading?.focus();
    onaccept?.(open.map(({ key }) => key));
  }

  function title(): string {
    if (review.needs_look) return accepted.length > 0 ? t("Something new needs review") : t("It needs review");
    if (open.length > 0)
      return accepted.length > 0
        ? t("New since you accepted it")
        : t("It can do the following, none of which needs review");
    return accepted.length > 0 ? t("Nothing is new since you accepted it") : t("No known pattern was found");
  }
</script>

<section class="card" aria-label={t("What it can do")}>
  <div class="head line">
    <b tabindex="-1" bind:this={heading}>{title()}</b>
    {#if onaccept && open.length > 0 && (review.needs_look || accepted.length > 0)}
      <button class="button end" onclick={accept}>
        {t("Accept these capabilities")}
      </button>
    {/if}
  </div>
  <Points points={open} unread={review.unread} {onshow} />
</section>
{#if accepted.length > 0}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{t("{total, plural, one {# accepted capability} other {# accepted capabilities}}", {
        total: accepted.length,
      })}{/snippet}
    <Points points={accepted} {onshow} />
  </Disclosure>
{/if}
<p class="dim">
  {t("Ordinary text can tell an agent to do anything. Read the whole skill to know what it does.")}
</p>

<style>
  .head {
    padding: 8px 14px;
    min-height: 44px;
  }
</style>
