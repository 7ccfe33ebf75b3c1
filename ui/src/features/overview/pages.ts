// The overview's other pages, each with its count once that is known.
import type { View } from "../../state/places";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";

export function otherPages(workspace: Workspace): [View, string, number?][] {
  const attention = workspace.attention.value;
  const problems =
    attention && workspace.agents.reduce((sum, { problems }) => sum + problems.length, attention.findings);
  return [
    ["collisions", t("Name collisions"), workspace.collisions],
    ["problems", t("Problems"), problems],
    ["unused", t("Never used"), attention?.unused ?? undefined],
  ];
}
