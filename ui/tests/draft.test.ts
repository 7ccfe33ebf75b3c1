import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Request, Unsaved } from "../src/backend";
import { Draft, LONGEST_WAIT_MS, PAUSE_MS } from "../src/features/editor/draft.svelte";
import { App } from "../src/state/app.svelte";
import { backend } from "./world";

let disk: { text: string; unsaved: Unsaved | null };
let asked: Request[];

/** The file's text serves as its hash. */
beforeEach(() => {
  vi.useFakeTimers();
  disk = { text: "old", unsaved: null };
  asked = backend({
    openFile: () => ({ ...disk, hash: disk.text, locked: null }),
    keepUnsaved({ unsaved }) {
      disk.unsaved = unsaved;
      return null;
    },
    perform({ intent }) {
      if (intent.do !== "save-file" || intent.base !== disk.text) throw { kind: "changed", message: "It changed." };
      disk.text = intent.text;
      return { notes: [] };
    },
  });
});
afterEach(() => {
  vi.useRealTimers();
});

async function open(): Promise<Draft> {
  const draft = new Draft(new App(), "skill", "SKILL.md");
  await draft.read();
  return draft;
}

const timesKept = (): number => asked.filter(({ ask }) => ask === "keepUnsaved").length;

test("a burst of typing is sent once, when it pauses", async () => {
  const draft = await open();
  for (const text of ["n", "ne", "new"]) {
    draft.type(text);
    await vi.advanceTimersByTimeAsync(PAUSE_MS / 2);
  }
  expect(draft.restedText).toBe("old");
  await vi.advanceTimersByTimeAsync(PAUSE_MS);
  expect(draft.restedText).toBe("new");
  expect(disk.unsaved).toEqual({ text: "new", base: "old" });
  await draft.flushed();
  expect(timesKept()).toBe(1);
});

test("typing that never pauses is still kept", async () => {
  const draft = await open();
  for (let time = 0; time <= LONGEST_WAIT_MS; time += PAUSE_MS / 2) {
    draft.type(`at ${time}`);
    await vi.advanceTimersByTimeAsync(PAUSE_MS / 2);
  }
  expect(timesKept()).toBe(1);
});

test("leaving keeps the text at once, and the next editor goes on from it", async () => {
  const draft = await open();
  draft.type("new");
  await draft.flushed();
  const next = await open();
  expect(next.text).toBe("new");
  expect(next.isDirty).toBe(true);
});

test("saving writes the last key too, and leaves no unsaved text", async () => {
  const draft = await open();
  draft.type("ne");
  await draft.flushed();
  draft.type("new");
  await draft.save();
  expect(disk).toEqual({ text: "new", unsaved: null });
  expect(draft.isDirty).toBe(false);
});

test("untouched text follows the disk", async () => {
  const draft = await open();
  disk.text = "theirs";
  await draft.read();
  expect(draft.text).toBe("theirs");
  expect(draft.restedText).toBe("theirs");
});

test("a save over a changed file becomes a conflict, until the user chooses", async () => {
  const draft = await open();
  draft.type("mine");
  disk.text = "theirs";
  await draft.save();
  expect(draft.isInConflict).toBe(true);
  expect(disk).toEqual({ text: "theirs", unsaved: { text: "mine", base: "old" } });
  draft.goOnWith(draft.text);
  await draft.save();
  expect(disk).toEqual({ text: "mine", unsaved: null });
});
