<!-- What is new in the versions that a change brings. One that needs a look is never folded, and has its tick here. -->
<script lang="ts">
  import type { Arrival } from "../../backend";
  import { ABILITIES } from "../../parts/abilities";
  import Disclosure from "../../parts/Disclosure.svelte";
  import { skillCount } from "../../parts/format";
  import Long from "../../parts/Long.svelte";
  import Tag from "../../parts/Tag.svelte";
  import { t } from "../../words";
  import NewInVersion from "../review/NewInVersion.svelte";
  import type { Inclusions } from "./inclusions.svelte";

  /** With more ordinary points than this they are folded, so that what agents gain and lose stays in sight. */
  const UNFOLDED = 4;

  const { arrivals, inclusions }: { arrivals: Arrival[]; inclusions?: Inclusions } = $props();
  const ordinary = $derived(arrivals.filter(({ needs_look }) => !needs_look));
  const kinds = $derived([...new Set(ordinary.flatMap(({ points }) => points.map(({ kind }) => kind)))]);
</script>

{#snippet cards(all: Arrival[])}
  <Long items={all}>
    {#snippet children(shown)}
      {#each shown as arrival, index (index)}
        {const { name, choice } = $derived(arrival)}
        <NewInVersion review={arrival} {name} isFirst={arrival.is_first}>
          {#if choice !== null && inclusions}
            {#if arrival.is_held}<Tag mark="warning" word={t("Held back")} />{/if}
            <label class="line">
              <input
                type="checkbox"
                aria-label={t("Accept {name}", { name })}
                checked={inclusions.has([choice])}
                onchange={() => inclusions.toggleOne(choice)}
              />
              {t("Accept it")}
            </label>
          {/if}
        </NewInVersion>
      {/each}
    {/snippet}
  </Long>
{/snippet}

{@render cards(arrivals.filter(({ needs_look }) => needs_look))}
{#if ordinary.flatMap(({ points, unread }) => [...points, ...unread]).length > UNFOLDED}
  <Disclosure class="card" startsOpen={false}>
    {#snippet title()}{t("New ordinary capabilities in {skills}:", {
        skills: ordinary.length === 1 ? ordinary[0]?.name : skillCount(ordinary.length),
      })}
      <span class="dim small">{kinds.map((kind) => ABILITIES[kind]()).join(" · ")}</span>{/snippet}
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
