<!-- An open menu, beside an element or at a point. -->
<script lang="ts">
  import { DropdownMenu } from "bits-ui";
  import { untrack } from "svelte";
  import Check from "~icons/lucide/check";
  import { isByKeys, returnFocus } from "./focus";
  import type { MenuItem } from "./menu-item";
  import Sentence from "./Sentence.svelte";

  interface Props {
    label: string;
    groups: MenuItem[][];
    align: "start" | "end";
    anchor: { getBoundingClientRect: () => DOMRect };
    /** What gets the focus back. */
    opener: HTMLElement | null;
    onclose: () => void;
  }
  const { label, groups, align, anchor, opener, onclose }: Props = $props();
  const home = untrack(() => opener);
  const place = untrack(() => anchor);

  function close(): void {
    onclose();
    returnFocus(home);
  }

  function focusFirstItem(event: Event): void {
    if (!isByKeys()) return;
    event.preventDefault();
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".menu-item")?.focus());
  }

  /** A click on the button that opened it closes it by itself. */
  function spareButton(event: PointerEvent): void {
    if (place instanceof Node && place.contains(event.target as Node)) event.preventDefault();
  }
</script>

<DropdownMenu.Root open onOpenChange={close}>
  <DropdownMenu.Portal>
    <DropdownMenu.Content
      class="menu"
      aria-label={label}
      customAnchor={place}
      {align}
      sideOffset={4}
      collisionPadding={8}
      preventScroll={false}
      onInteractOutside={spareButton}
      onOpenAutoFocus={focusFirstItem}
    >
      {#each groups.filter((group) => group.length > 0) as group, index (index)}
        {#if index > 0}<DropdownMenu.Separator class="menu-rule" />{/if}
        {#each group as { label, hint, meaning, figure, isOn, run }, position (position)}
          <DropdownMenu.Item class="menu-item" aria-current={isOn} onSelect={() => setTimeout(run, 1)}>
            <div class="line">
              {#if isOn !== undefined}<Check aria-hidden="true" visibility={isOn ? undefined : "hidden"} />{/if}
              <span><Sentence text={label} /></span>
              {#if figure}<span class="end dim small fixed">{figure}</span>{/if}
            </div>
            {#if hint}<div class="path clip">{hint}</div>{/if}
            {#if meaning}<div class="dim small">{meaning}</div>{/if}
          </DropdownMenu.Item>
        {/each}
      {/each}
    </DropdownMenu.Content>
  </DropdownMenu.Portal>
</DropdownMenu.Root>
