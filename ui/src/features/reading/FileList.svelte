<script lang="ts">
  import type { Detail } from "../../backend";
  import { andMore, size } from "../../parts/format";
  import { t } from "../../words";

  const { detail, current, onpick }: { detail: Detail; current: string; onpick: (file: string) => unknown } = $props();
</script>

<div class="card">
  <ul class="plain" aria-label={t("Files")}>
    {#each detail.files as { path, size: bytes } (path)}
      <li>
        <button class="choice" aria-current={path === current} onclick={() => onpick(path)}>
          <span class="line">
            <code class="clip">{path}</code><span class="end dim small fixed">{size(bytes)}</span>
          </span>
        </button>
      </li>
    {/each}
    {#if detail.moreFiles > 0}<li class="choice dim">{andMore(detail.moreFiles)}</li>{/if}
  </ul>
</div>

<style>
  ul {
    max-height: 190px;
    overflow: auto;
  }
  .choice {
    padding-block: 3px;
  }
</style>
