<!-- Searches the community index, once the user has allowed that. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Nothing from "../../parts/Nothing.svelte";
  import TextBox from "../../parts/TextBox.svelte";
  import { useFetching, useWorkspace } from "../../state/context";
  import { t } from "../../words";

  const workspace = useWorkspace();
  const fetching = useFetching();

  const { children: progress }: { children: Snippet } = $props();
  const endpoint = $derived(workspace.overview?.marketEndpoint ?? "");
  let text = $state("");

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void fetching.search(text);
  }
</script>

{#if workspace.overview?.market}
  <form class="line" {onsubmit}>
    <TextBox
      name="words"
      required
      aria-label={t("Search the market")}
      placeholder={t("Search {endpoint}", { endpoint })}
      bind:value={text}
    />
    <button class="button main">{t("Search")}</button>
  </form>
  {@render progress()}
  {#if fetching.listings?.length === 0}
    <Nothing
      text={t("The index has no skill for that.")}
      step={t("Install from a source")}
      onstep={() => (fetching.tab = "source")}
    />
  {:else if fetching.listings}
    <table class="rows" aria-label={t("Results")}>
      <tbody>
        {#each fetching.listings as { name, source, installs }, index (index)}
          <tr>
            <th><b>{name}</b> <span class="path">{source}</span></th>
            <td class="tight dim">{t("Installs: {installs}", { installs })}</td>
            <td class="tight">
              <button class="link" onclick={() => fetching.fetch(source)}>{t("Preview")}</button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  {:else}
    <p class="dim">
      {t("Anyone can publish to this index, and nobody reviews it. Read a skill before you install it.")}
    </p>
  {/if}
{:else}
  <p>
    {t("The market is off. A search sends your words to {endpoint}, a community index. Settings can name another.", {
      endpoint,
    })}
  </p>
  <div>
    <button class="button main" onclick={() => workspace.set({ set: "market", on: true })}>
      {t("Turn the market on")}
    </button>
  </div>
{/if}
