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
    onclick: () => unknown;
  }
  const { icon: Icon, label, total, isWarning = false, isCurrent = false, onclick }: Props = $props();
</script>

<button
  class={["line", { strong: isCurrent, warning: isWarning }]}
  title={label}
  aria-current={isCurrent ? "page" : undefined}
  {onclick}
>
  <Icon class="dim" aria-hidden="true" />
  <span class="label">{label}</span>
  {#if isWarning}<span class="end"><Tag mark="warning" word={String(total)} /></span>
  {:else if total !== undefined}<span class="end dim small">
      {typeof total === "number" ? number(total) : total}
    </span>{/if}
</button>

<style>
  button {
    flex: none;
    width: 100%;
    padding: 5px 8px;
    flex-wrap: wrap;
    row-gap: 2px;
    border-radius: 6px;
  }
  button:hover {
    background: var(--hover);
  }
  button[aria-current] {
    background: var(--pick);
  }
  .label {
    flex: 1 1 0;
    min-width: 4em;
    max-width: calc(100% - 22px);
    overflow-wrap: break-word;
  }
  .strong {
    font-weight: 560;
  }
  .end {
    flex: none;
    font-weight: 420;
  }
  @media (max-width: 860px) {
    button {
      position: relative;
      justify-content: center;
      padding: 8px 0;
    }
    .label,
    .end {
      position: absolute;
      min-width: 0;
      width: 1px;
      height: 1px;
      overflow: hidden;
      opacity: 0;
    }
    .warning {
      background: var(--warn-bg);
    }
  }
</style>
