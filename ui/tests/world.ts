// Rows and a backend for the tests, with only what matters to a test spelt out.
import { mockIPC } from "@tauri-apps/api/mocks";
import { vi } from "vitest";
import type { AgentId, Group, Request, Row } from "../src/backend";
import { isRow } from "../src/state/items";
import type { List } from "../src/state/list.svelte";

const group = (title: string): Group => ({
  root: `/home/ann/${title}`,
  title,
  path: `~/${title}`,
  kind: "standard",
  exists: true,
});
export const GROUPS = [group("project"), group("user")];

export function row(name: string, more: Partial<Row> = {}): Row {
  const group = more.group ?? 0;
  const id = `${GROUPS[group]?.root}/${name}`;
  return { id, name, description: "", group, tokens: 0, cells: [{ status: "listed" }], ...more };
}

export function show(list: List, rows: Row[], agent: AgentId | null = "first"): void {
  list.update(agent, { revision: 1, groups: GROUPS, start: 0, keep: 0, rows });
}

export const names = (skills: string[]): (string | undefined)[] => skills.map((skill) => skill.split("/").at(-1));

/** The list as it is drawn, with each heading in brackets. */
export const drawn = (list: List): string[] => list.items.map((item) => (isRow(item) ? item.name : `[${item.title}]`));

type Answering = { [R in Request as R["ask"]]?: (request: R) => unknown };

/** Stands in for the backend, and returns the requests that it gets. */
export function backend(answers: Answering): Request[] {
  const asked: Request[] = [];
  mockIPC((_, payload) => {
    const { request } = payload as { request: Request };
    asked.push(request);
    const answer = answers[request.ask] as ((request: Request) => unknown) | undefined;
    if (!answer) throw new Error(`no answer to ${request.ask}`);
    return answer(request);
  });
  return asked;
}

export function onMac(): void {
  vi.spyOn(navigator, "userAgent", "get").mockReturnValue("Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)");
}
