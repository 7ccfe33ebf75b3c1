<script lang="ts">
  import type { Component } from "svelte";
  import { number } from "../parts/format";
  import Tag from "../parts/Tag.svelte";

  interface Props {
    icon: Component;
    label: string;
    /** A count, or the words for why there is none. */
    total?: number | string;
    /** The count includes a loss. */
    isWarning?: boolean;
    isCurrent?: boolean;
    /** It is the agent that the other pages are about. */
    isInForce?: boolean;
    onclick: () => unknown;
  }
  const {
    icon: Icon,
    label,
    total,
    isWarning = false,
    isCurrent = false,
    isInForce = false,
    onclick,
  }: Props = $props();
</script>

<button class={["line", { strong: isCurrent || isInForce }]} aria-current={isCurrent ? "page" : undefined} {onclick}>
  <Icon class="dim" aria-hidden="true" />
  <span class="clip">{label}</span>
  {#if isWarning}<span class="end"><Tag mark="warning" word={String(total)} /></span>
  {:else if total !== undefined}<span class="end dim small">
      {typeof total === "number" ? number(total) : total}
    </span>{/if}
</button>

<style>
  button {
    width: 100%;
    padding: 4px 8px;
    border-radius: 6px;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current] {
    background: var(--pick);
  }
  .strong {
    font-weight: 560;
  }
  .end {
    flex: none;
    font-weight: 420;
  }
  @media (max-height: 700px) {
    button {
      padding-block: 1.5px;
    }
  }
</style>
