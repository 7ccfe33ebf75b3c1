/**
 * A click handler that lets the second click of a double click pass. By then the first has done its work, and the
 * button under the pointer may be the opposite one, or another row's.
 */
export function onFirstClick(act: () => unknown): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) act();
  };
}
