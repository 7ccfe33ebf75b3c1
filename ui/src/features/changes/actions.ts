// What the buttons, menus and keys do. Anything with more than one obvious effect is previewed first.
import { ask, LIBRARY } from "../../backend";
import type { AgentId, Detail, Handle, Intent } from "../../backend";
import { skillCount } from "../../parts/format";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";

const these = (skills: Handle[]): string => (skills.length === 1 ? t("this skill") : skillCount(skills.length));

export const perform = (workspace: Workspace, intent: Intent): Promise<void> =>
  workspace.once(JSON.stringify(intent), () => performNow(workspace, intent));

async function performNow(workspace: Workspace, intent: Intent): Promise<void> {
  workspace.app.toast = undefined;
  const applied = await workspace.app.attempt(ask({ ask: "perform", intent }));
  if (!applied) return;
  workspace.app.tell(applied.change ? applied.notes : [t("There was nothing to change.")]);
  await workspace.settle(applied);
}

export function confirm(workspace: Workspace, title: string, confirm: string, intent: Intent): void {
  workspace.app.dialog = { kind: "confirm", title, confirm, intent };
}

/** Without an id it means the latest change, which is another one each time. */
function turn(workspace: Workspace, way: "undo" | "redo", id?: number): Promise<void> {
  if (id === undefined) return turnNow(workspace, way);
  return workspace.once(`turn ${id}`, () => turnNow(workspace, way, id));
}

async function turnNow(workspace: Workspace, way: "undo" | "redo", id?: number): Promise<void> {
  workspace.app.toast = undefined;
  const change = await workspace.app.attempt(ask({ ask: way, id: id ?? null }));
  await workspace.refresh();
  // The footer tells only of the latest change.
  const inFooter = workspace.overview?.nextRedo ?? workspace.overview?.nextUndo;
  if (!change || change.id === inFooter?.id) return;
  const { summary } = change;
  workspace.app.tell([way === "undo" ? t("Undone: {summary}", { summary }) : t("Redone: {summary}", { summary })]);
}
export const undo = (workspace: Workspace, id?: number): Promise<void> => turn(workspace, "undo", id);
export const redo = (workspace: Workspace, id?: number): Promise<void> => turn(workspace, "redo", id);

/** Hides at once, unless several skills are meant and there is something to know first. */
export async function hide(workspace: Workspace, skills: Handle[], hidden: boolean): Promise<void> {
  const intent = { do: "hide", skills, hidden } as const;
  if (skills.length > 1) {
    const held = await workspace.app.attempt(ask({ ask: "preview", intent }));
    if (!held) return;
    if (held.preview.leftOut.length + held.preview.notes.length > 0) {
      const which = { skills: these(skills) };
      const title = hidden ? t("Hide {skills} from the model", which) : t("Show {skills} to the model", which);
      return confirm(workspace, title, t("Go ahead"), intent);
    }
  }
  return perform(workspace, intent);
}

export function trash(workspace: Workspace, skills: Handle[]): void {
  if (skills.length > 0)
    confirm(workspace, t("Move {skills} to the trash?", { skills: these(skills) }), t("Move to the trash"), {
      do: "trash",
      skills,
    });
}

/** `code` is the check whose fixes to apply; `null` applies all. */
export function fix(workspace: Workspace, skills: Handle[], code: string | null): void {
  confirm(workspace, t("Fix {skills}", { skills: these(skills) }), t("Apply the fixes"), { do: "fix", skills, code });
}

export function trust(workspace: Workspace, agent: AgentId): void {
  confirm(workspace, t("Trust this project in {agent}?", { agent: workspace.nameOf(agent) }), t("Trust the project"), {
    do: "trust",
    agent,
  });
}

export function switchTo(workspace: Workspace, on: boolean, skills: Handle[], agent: AgentId): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: on
      ? t("Switch on {skills} in {agent}", { skills: these(skills), agent: workspace.nameOf(agent) })
      : t("Switch off {skills} in {agent}", { skills: these(skills), agent: workspace.nameOf(agent) }),
    confirm: on ? t("Switch on") : t("Switch off"),
    intent: { do: "switch", skills, agent, on, scope: null },
  };
}

export function switchPlugin(workspace: Workspace, on: boolean, plugin: string, agent: AgentId): void {
  const which = { plugin, agent: workspace.nameOf(agent) };
  workspace.app.dialog = {
    kind: "scoped",
    title: on
      ? t("Switch on the plugin {plugin} in {agent}", which)
      : t("Switch off the plugin {plugin} in {agent}", which),
    confirm: on ? t("Switch on") : t("Switch off"),
    intent: { do: "switch-plugin", agent, plugin, on, scope: null },
  };
}

export function prefer(workspace: Workspace, skill: Handle, agent: AgentId): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: t("Use this copy in {agent}", { agent: workspace.nameOf(agent) }),
    confirm: t("Use this copy"),
    intent: { do: "prefer", skill, agent, scope: null },
  };
}

export function share(workspace: Workspace, skills: Handle[], agent: AgentId): void {
  const intent = { do: "share", skills, agent, scope: null, copy: false } as const;
  workspace.app.dialog = {
    kind: "scoped",
    title: t("Share {skills} with {agent}", { skills: these(skills), agent: workspace.nameOf(agent) }),
    confirm: t("Share"),
    intent,
  };
}

/** For skills as names, in as many agents as the user ticks. */
export function switchInAgents(workspace: Workspace, on: boolean, skills: Handle[]): void {
  const which = { skills: these(skills) };
  workspace.app.dialog = {
    kind: "scoped",
    title: on ? t("Switch on {skills}", which) : t("Switch off {skills}", which),
    confirm: on ? t("Switch on") : t("Switch off"),
    intent: { do: "switch-in", skills, agents: realAgents(workspace), on, scope: null },
  };
}

export function shareWithAgents(workspace: Workspace, skills: Handle[], agents = realAgents(workspace)): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: t("Share {skills}", { skills: these(skills) }),
    confirm: t("Share"),
    intent: { do: "share-with", skills, agents, scope: null, copy: false },
  };
}

function realAgents(workspace: Workspace): AgentId[] {
  return workspace.verifiedAgents.map(({ id }) => id).filter((id) => id !== LIBRARY);
}

/** `replaceDiffering` is for a user who has had the differences in sight. */
export function keepOne(workspace: Workspace, skills: Handle[], replaceDiffering: boolean): void {
  confirm(workspace, t("Keep one copy of {skills} for every agent", { skills: these(skills) }), t("Keep one copy"), {
    do: "keep-one",
    skills,
    replaceDiffering,
  });
}

export function fit(workspace: Workspace, agent: AgentId): void {
  workspace.app.dialog = { kind: "fit", agent };
}

/** `away` suggests a free name, for a skill whose own is taken or invalid. */
export function rename(workspace: Workspace, { id, name, freeName }: Detail, away = false): void {
  workspace.app.dialog = {
    kind: "rename",
    skill: id,
    name,
    suggestion: away ? freeName : name,
    agent: workspace.agent,
  };
}

export function duplicate(
  workspace: Workspace,
  { id, name, freeName }: Detail,
  thenEdit = false,
  agent = workspace.agent,
): void {
  workspace.app.dialog = { kind: "duplicate", skill: id, name, suggestion: freeName, agent, thenEdit };
}

export function move(workspace: Workspace, { id, name }: Detail): void {
  workspace.app.dialog = { kind: "move", skill: id, name, suggestion: name, agent: workspace.agent };
}

export function edit(workspace: Workspace, detail: Detail, file = detail.file): void {
  if (detail.readOnly) duplicate(workspace, detail, true);
  else workspace.editing = { skill: detail.id, file };
}
