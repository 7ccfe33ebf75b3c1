// What differs between a Mac's keyboard and the others.
const isMac = (): boolean => navigator.userAgent.includes("Mac");

/** Whether the key for commands is held: ⌘ on a Mac, where Ctrl moves the cursor in text, and Ctrl elsewhere. */
export function hasMod({ ctrlKey, metaKey }: KeyboardEvent | MouseEvent): boolean {
  return isMac() ? metaKey && !ctrlKey : ctrlKey && !metaKey;
}

/** A key press as commands name it, such as "Mod+Shift+P" or "?". With any other modifier it has no name. */
export function chordOf(event: KeyboardEvent): string | undefined {
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  if (event.altKey) return undefined;
  if (!event.ctrlKey && !event.metaKey) return key;
  if (!hasMod(event)) return undefined;
  // Some layouts need Shift for digits and punctuation, so it counts only with a letter.
  return event.shiftKey && /^[A-Z]$/.test(key) ? `Mod+Shift+${key}` : `Mod+${key}`;
}

/** Keys as they are printed on this system's keyboard. */
export const chord = (keys: string): string => keys.replace("Mod", isMac() ? "⌘" : "Ctrl").replace(/\+(?=.)/g, " ");
