import { expect, test } from "vitest";
import type { AgentChange, AgentId } from "../src/backend";
import { elsewhere } from "../src/features/changes/agent-changes";

const change = (project: string, agent: AgentId, lost: string[], shares: number[] = []): AgentChange => ({
  agent,
  project,
  project_path: project,
  is_shown: project === "shop",
  before: { listed: 9, budget_share: shares[0] ?? null },
  after: { listed: 9 - lost.length, budget_share: shares[1] ?? null },
  lost,
  gained: [],
  unlisted: [],
  relisted: [],
  replaced: [],
});

test("another project has rows only for the agents that fare otherwise", () => {
  const { alike, unlike } = elsewhere([
    change("shop", "pi", ["a"]),
    change("shop", "claude", [], [160, 90]),
    change("shop", "codex", ["a"]),
    change("wiki", "pi", ["a"]),
    change("wiki", "claude", [], [140, 71]),
    change("wiki", "codex", ["a"]),
    change("blog", "pi", ["a"]),
    change("blog", "claude", [], [140, 97]),
  ]);
  expect(alike.map(({ projects }) => projects)).toEqual([["wiki"]]);
  expect(unlike).toMatchObject([
    { projects: ["blog"], changes: [{ agent: "claude" }], unchanged: ["codex"], asHere: ["pi"] },
  ]);
});
