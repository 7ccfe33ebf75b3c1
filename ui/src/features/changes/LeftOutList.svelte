<!-- The skills that a bulk change passes over, and why. -->
<script lang="ts">
  import type { LeftOut } from "../../backend";
  import { andMore, skillCount } from "../../parts/format";
  import { t } from "../../words";

  const SHOWN = 30;
  const { skills }: { skills: LeftOut[] } = $props();
</script>

<section class="note warn" aria-label={t("Left out")}>
  <b>{t("{skills} left out", { skills: skillCount(skills.length) })}</b>
  <ul>
    {#each skills.slice(0, SHOWN) as { name, path, why }, index (index)}
      <li title={path}><b>{name}</b> · {why}</li>
    {/each}
  </ul>
  {#if skills.length > SHOWN}<p class="dim small">{andMore(skills.length - SHOWN)}</p>{/if}
</section>

<style>
  ul {
    margin: 4px 0 0;
    padding-left: 18px;
    overflow-wrap: anywhere;
  }
</style>
