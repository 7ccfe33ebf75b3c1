import type { MenuItem } from "../../parts/menu-item";
import type { Workspace } from "../../state/workspace.svelte";

/** An entry that opens each of the other known projects. */
export const projectItems = (workspace: Workspace): MenuItem[] =>
  (workspace.otherProjects.value ?? []).map(({ id, name, path }) => ({
    label: name,
    hint: path,
    run: () => workspace.set({ set: "project", path: id }),
  }));
