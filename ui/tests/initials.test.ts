import { expect, test } from "vitest";
import { initialsOf } from "../src/state/initials";

test("no two agents have the same mark, and one that the core names is kept for its agent", () => {
  const agents = [["Cxyz"], ["Codex", "Cx"], ["Claude Code"], ["Clarity"], ["C"], ["通义灵码"]];
  const marks = initialsOf(agents.map(([name = "", initials = null]) => ({ id: name, name, initials })));
  expect([...marks.values()]).toEqual(["Cy", "Cx", "Cl", "Ca", "C5", "通义"]);
});
