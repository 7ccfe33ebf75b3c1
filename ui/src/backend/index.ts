// The one module that talks to the backend.
import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Answers, Failure, Handle, MenuCommand, Request } from "./types";

export * from "./names";
export type * from "./types";

export function ask<R extends Request>(request: R): Promise<Answers[R["ask"]]> {
  return invoke("ask", { request });
}

export async function onChanged(handler: () => void): Promise<void> {
  await listen("changed", handler);
}

export async function onMenu(handler: (command: MenuCommand) => void): Promise<void> {
  await listen<MenuCommand>("menu", ({ payload }) => handler(payload));
}

export async function onDropped(handler: (path: string) => unknown): Promise<void> {
  await listen<{ paths: string[] }>("tauri://drag-drop", ({ payload }) => {
    const [first] = payload.paths;
    if (first !== undefined) handler(first);
  });
}

export const pick = (kind: "folder" | "archive"): Promise<string | null> =>
  invoke("pick", { archive: kind === "archive" });
export const openInEditor = (handle: Handle, file?: string): Promise<void> =>
  invoke("open_in_editor", { handle, file });
export const reveal = (handle: Handle, file?: string): Promise<void> => invoke("reveal", { handle, file });
export const openLink = (address: string): Promise<void> => invoke("open_link", { address });

/** Whatever was thrown, as a failure that can be shown. */
export function asFailure(thrown: unknown): Failure {
  const isFailure = typeof thrown === "object" && thrown !== null && "kind" in thrown && "message" in thrown;
  return isFailure ? (thrown as Failure) : { kind: "other", message: String(thrown) };
}
