<script lang="ts" module>
  export interface MenuItem {
    label: string;
    hint?: string;
    run: () => unknown;
  }
</script>

<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import type { Snippet } from "svelte";

  interface Props {
    label: string;
    /** A line is drawn between groups. */
    groups: MenuItem[][];
    align?: "start" | "end";
    class?: string;
    children: Snippet;
  }
  const { label, groups, align = "end", class: look = "button", children }: Props = $props();
</script>

<DropdownMenu.Root>
  <DropdownMenu.Trigger class={look} aria-label={label}>{@render children()}</DropdownMenu.Trigger>
  <DropdownMenu.Portal>
    <DropdownMenu.Content class="menu" {align} sideOffset={4} preventScroll={false}>
      {#each groups.filter((group) => group.length > 0) as group, index (index)}
        {#if index > 0}<DropdownMenu.Separator class="menu-rule" />{/if}
        {#each group as item, place (place)}
          <DropdownMenu.Item class="menu-item" onSelect={() => setTimeout(item.run)}>
            {item.label}
            {#if item.hint}<div class="path clip">{item.hint}</div>{/if}
          </DropdownMenu.Item>
        {/each}
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>

<style>
  :global {
    .menu {
      min-width: 200px;
      max-width: 360px;
      max-height: var(--bits-dropdown-menu-content-available-height);
      overflow: auto;
      padding: 4px;
      background: var(--bg);
      border: 1px solid var(--edge);
      border-radius: 9px;
      box-shadow: var(--lift);
      outline: none;
      z-index: 5;
    }
    .menu-item {
      padding: 5px 10px;
      border-radius: 5px;
      outline: none;
      cursor: pointer;
    }
    .menu-item[data-highlighted] {
      background: var(--pick);
    }
    .menu-rule {
      height: 1px;
      margin: 4px 0;
      background: var(--line);
    }
  }
</style>
