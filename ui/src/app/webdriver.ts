/** Without OpenGL, WebKitWebDriver's screenshot waits for the next paint, which a page at rest never has. */
export function keepPaintingForWebDriver(): void {
  if (!navigator.webdriver) return;
  const dot = document.body.appendChild(document.createElement("div"));
  dot.id = "webdriver-dot";
  dot.style.cssText = "position: fixed; inset: 0 auto auto 0; width: 1px; height: 1px; background: #00000001";
  setInterval(() => (dot.hidden = !dot.hidden), 1000);
}
