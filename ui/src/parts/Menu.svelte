<!-- A button that opens a menu. The menu's own code is loaded only then. -->

<script lang="ts">
  import type { Snippet } from "svelte";
  import type { MenuItem } from "./menu-item";

  interface Props {
    label: string;
    /** Its own words name it, and `label` only its menu. */
    isWorded?: boolean;
    /** A line is drawn between groups. */
    groups: MenuItem[][];
    align?: "start" | "end";
    class?: string;
    children: Snippet;
  }
  const { label, isWorded = false, groups, align = "end", class: look = "button", children }: Props = $props();
  let anchor = $state<HTMLElement>();
</script>

<button
  type="button"
  class={look}
  aria-label={isWorded ? undefined : label}
  disabled={groups.every((group) => group.length === 0)}
  aria-haspopup="menu"
  aria-expanded={anchor !== undefined}
  onclick={({ currentTarget }) => (anchor = anchor ? undefined : currentTarget)}
>
  {@render children()}
</button>
{#if anchor}
  {#await import("./Popup.svelte") then { default: Popup }}
    <Popup {label} {groups} {align} {anchor} opener={anchor} onclose={() => (anchor = undefined)} />
  {/await}
{/if}
