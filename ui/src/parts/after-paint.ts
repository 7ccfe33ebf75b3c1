/** A window that is out of sight paints nothing. */
const PATIENCE = 100;

/** Resolves once what the page holds now is on the screen. */
export function afterPaint(): Promise<void> {
  return new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, PATIENCE);
  });
}
