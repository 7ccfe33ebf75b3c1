<!-- What is new in the versions that a change brings. One that needs a look is never folded, and has its tick here. -->
<script lang="ts">
  import type { Arrival } from "../../backend";
  import Disclosure from "../../parts/Disclosure.svelte";
  import Long from "../../parts/Long.svelte";
  import { t } from "../../words";
  import NewInVersion from "../review/NewInVersion.svelte";
  import type { Inclusions } from "./inclusions.svelte";

  /** More ordinary ones than this are folded. */
  const UNFOLDED = 2;

  const { arrivals, inclusions }: { arrivals: Arrival[]; inclusions?: Inclusions } = $props();
  const ordinary = $derived(arrivals.filter(({ needs_look }) => !needs_look));
</script>

{#snippet cards(all: Arrival[])}
  <Long items={all}>
    {#snippet children(shown)}
      {#each shown as arrival, index (index)}
        {const { name, choice } = $derived(arrival)}
        <NewInVersion review={arrival} {name} isFirst={arrival.is_first}>
          {#if choice !== null && inclusions}
            <label class="line">
              <input
                type="checkbox"
                aria-label={t("Accept {name}", { name })}
                checked={inclusions.has([choice])}
                onchange={() => inclusions.toggleOne(choice)}
              />
              {arrival.is_held ? t("Held back. Accept it") : t("Accepted")}
            </label>
          {/if}
        </NewInVersion>
      {/each}
    {/snippet}
  </Long>
{/snippet}

{@render cards(arrivals.filter(({ needs_look }) => needs_look))}
{#if ordinary.length > UNFOLDED}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{t("{total, number} skills can do something new and ordinary", {
        total: ordinary.length,
      })}{/snippet}
    <div class="inside stack">{@render cards(ordinary)}</div>
  </Disclosure>
{:else}
  {@render cards(ordinary)}
{/if}

<style>
  .inside {
    padding: 8px 14px;
  }
</style>
