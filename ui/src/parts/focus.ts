/** Gives the focus back to what opened a dialog or a menu, unless something else has taken it by then. */
export function returnFocus(opener: Element | null): void {
  setTimeout(() => {
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
  });
}

/** WebKit's own `:focus-visible` misses some moves by key, and holds at the start, before any. */
export function noteInput(event: Event): void {
  const isKey = event instanceof KeyboardEvent;
  // Who clicks types too.
  if (isKey && event.key !== "Tab" && event.target instanceof Element && event.target.matches(".box")) return;
  document.documentElement.toggleAttribute("data-by-keys", isKey);
}

export const isByKeys = (): boolean => document.documentElement.hasAttribute("data-by-keys");
