<!-- How much of an agent's budget its skills would need. -->
<script lang="ts">
  import type { Budget } from "../backend";

  const { budget }: { budget: Budget } = $props();
</script>

<div class="meter" aria-hidden="true">
  <div
    class={{ over: budget.needed > budget.limit }}
    style:width="{Math.min(100, (100 * budget.needed) / budget.limit)}%"
  ></div>
</div>

<style>
  .meter {
    height: 4px;
    border-radius: 2px;
    background: var(--line);
    margin-top: 4px;
  }
  .meter div {
    height: 4px;
    border-radius: 2px;
    background: var(--accent);
  }
  .meter .over {
    background: var(--warn);
  }
</style>
