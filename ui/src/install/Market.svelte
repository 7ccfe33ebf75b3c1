<!-- Searches the community index, once the user has allowed that. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { app } from "../app/state.svelte";
  import { fetching } from "./fetching.svelte";

  const { children: progress }: { children: Snippet } = $props();
  const endpoint = $derived(app.overview?.marketEndpoint ?? "");
  let text = $state("");
</script>

{#if app.overview?.market}
  <form class="line" onsubmit={(event) => (event.preventDefault(), fetching.search(text))}>
    <input
      class="box"
      type="text"
      name="words"
      required
      aria-label="Search the market"
      placeholder="Search {endpoint}"
      autocomplete="off"
      bind:value={text}
    />
    <button class="button main">Search</button>
  </form>
  {@render progress()}
  {#if fetching.listings?.length === 0}
    <p class="nothing">The index has no skill for that.</p>
  {:else if fetching.listings}
    <table class="rows" aria-label="Results">
      <tbody>
        {#each fetching.listings as { name, source, installs }, index (index)}
          <tr>
            <th><b>{name}</b> <span class="path">{source}</span></th>
            <td class="tight dim">Installs: {installs}</td>
            <td class="tight"><button class="link" onclick={() => fetching.fetch(source)}>Fetch and look</button></td>
          </tr>
        {/each}
      </tbody>
    </table>
  {:else}
    <p class="dim">Anyone can publish to this index, and nobody reviews it. Read a skill before you install it.</p>
  {/if}
{:else}
  <p>The market is off. A search sends your words to {endpoint}, a community index. Settings can name another.</p>
  <div>
    <button class="button main" onclick={() => app.set({ set: "market", on: true })}>Turn the market on</button>
  </div>
{/if}
