/** Gives the focus back to what opened a dialog or a menu, unless something else has taken it by then. */
export function returnFocus(opener: Element | null): void {
  setTimeout(() => {
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
  });
}

/** WebKit sends no event when the element that has the focus leaves the page. Returns what ends the watch. */
export function onFocusedRemoved(run: () => void): () => void {
  let focused = document.activeElement;
  const note = (): void => void (focused = document.activeElement);
  const observer = new MutationObserver(() => {
    if (focused?.isConnected === false) run();
    note();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  document.addEventListener("focusin", note);
  return () => {
    observer.disconnect();
    document.removeEventListener("focusin", note);
  };
}

/** WebKit's own `:focus-visible` misses some moves by key, and holds at the start, before any. */
export function noteInput(event: Event): void {
  const isKey = event instanceof KeyboardEvent;
  // Who clicks types too.
  if (isKey && event.key !== "Tab" && event.target instanceof Element && event.target.matches(".box")) return;
  document.documentElement.toggleAttribute("data-by-keys", isKey);
}

export const isByKeys = (): boolean => document.documentElement.hasAttribute("data-by-keys");
