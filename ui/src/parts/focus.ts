/** Gives the focus back to what opened a dialog or a menu, unless something else has taken it by then. */
export function returnFocus(opener: Element | null): void {
  setTimeout(() => {
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
  });
}
