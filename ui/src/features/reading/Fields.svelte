<script lang="ts">
  import type { Page } from "../../backend";
  import Sentence from "../../parts/Sentence.svelte";
  import { t } from "../../words";

  const { page }: { page: Page } = $props();
</script>

{#if page.fault}<p class="note bad"><Sentence text={page.fault} /></p>{/if}
{#if page.fields.length > 0}
  <table class="rows" aria-label={t("Frontmatter")}>
    <tbody>
      {#each page.fields as { key, value, kind }, index (index)}
        <tr>
          <th class="path">{key}</th>
          <td>
            {#if kind === "text"}<p>{value}</p>{:else}<pre>{value}</pre>{/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
{:else if !page.fault}
  <p class="nothing">{t("It has no frontmatter.")}</p>
{/if}

<style>
  th {
    width: 30%;
  }
  p {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
