import { expect, test } from "vitest";
import { App } from "../src/state/app.svelte";

const refusal = (message: string): Promise<never> => Promise.reject({ kind: "io", message });

test("a failure stays while its cause does, and goes with it", async () => {
  const app = new App();
  let isBroken = true;
  const work = (): Promise<void> => (isBroken ? refusal("The file is broken.") : Promise.resolve());
  await app.attempt(work(), work);
  await app.recheck();
  expect(app.toast?.lines).toEqual(["The file is broken."]);
  isBroken = false;
  await app.recheck();
  expect(app.toast).toBeUndefined();
});

test("a failure that its retry does not meet stays", async () => {
  const app = new App();
  await app.attempt(refusal("The disk is full."), () => Promise.resolve());
  await app.recheck();
  expect(app.toast?.lines).toEqual(["The disk is full."]);
});
