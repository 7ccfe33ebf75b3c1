<!-- A section that folds. Once shown, it stays as the user leaves it, whatever is refreshed. -->
<script lang="ts">
  import { untrack, type Snippet } from "svelte";

  interface Props {
    startsOpen: boolean;
    label?: string;
    class?: string;
    title: Snippet;
    children: Snippet;
  }
  const { startsOpen, label, class: look, title, children }: Props = $props();
  let open = $state(untrack(() => startsOpen));
</script>

<details class={look} aria-label={label} bind:open>
  <summary class="card-head">{@render title()}</summary>
  {#if open}{@render children()}{/if}
</details>

<style>
  summary {
    cursor: pointer;
  }
</style>
