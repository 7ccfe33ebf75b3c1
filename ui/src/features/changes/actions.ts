// What the buttons, menus and keys do. Anything with more than one obvious effect is previewed first.
import { ask, SKILL_FILE } from "../../backend";
import type { AgentId, Applied, Detail, Handle, Intent, Preview, Scope } from "../../backend";
import { skillCount } from "../../parts/format";
import type { Wording } from "../../state/dialog";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { strainsBudget } from "./agent-changes";

/** Names the skills that the change acts on, and until that is known those that were chosen. */
export const about =
  (chosen: Handle[], word: (skills: string) => string): Exclude<Wording, string> =>
  (preview) => {
    if (chosen.length === 1) return word(t("this skill"));
    return word(preview ? skillCount(preview.skills) : t("these skills"));
  };

const messages = ({ notes }: Applied): string[] => notes.map(({ message }) => message);

/** Resolves to whether the change was made. */
export async function perform(workspace: Workspace, intent: Intent): Promise<boolean> {
  let applied: Applied | undefined;
  await workspace.once(JSON.stringify(intent), async () => {
    workspace.app.toast = undefined;
    applied = await workspace.app.attempt(ask({ ask: "perform", intent }), () =>
      ask({ ask: "preview", intent, include: [] }),
    );
    if (!applied) return;
    workspace.app.tell(applied.change ? messages(applied) : [t("There was nothing to change.")]);
    await workspace.catchUpWith(applied);
  });
  return applied !== undefined;
}

export function confirm(workspace: Workspace, title: Wording, confirm: Wording, intent: Intent): void {
  workspace.app.dialog = { kind: "confirm", title, confirm, intent };
}

/** Without an id it means the latest change, which is another one each time. */
function turn(workspace: Workspace, way: "undo" | "redo", id?: number): Promise<void> {
  if (id === undefined) return turnNow(workspace, way);
  return workspace.once(`turn ${id}`, () => turnNow(workspace, way, id));
}

async function turnNow(workspace: Workspace, way: "undo" | "redo", id?: number): Promise<void> {
  workspace.app.toast = undefined;
  const applied = await workspace.app.attempt(ask({ ask: way, id: id ?? null }));
  await workspace.refresh();
  if (!applied?.change) return;
  workspace.app.tell(applied.notes.filter(({ severity }) => severity === "warning").map(({ message }) => message));
  workspace.app.announce({ ...applied.change, undone: way === "undo" });
}
export const undo = (workspace: Workspace, id?: number): Promise<void> => turn(workspace, "undo", id);
export const redo = (workspace: Workspace, id?: number): Promise<void> => turn(workspace, "redo", id);

/** Hides at once, unless several skills are meant and there is something to know first. */
export async function hide(workspace: Workspace, skills: Handle[], hidden: boolean): Promise<void> {
  const intent = { do: "hide", skills, hidden } as const;
  if (skills.length > 1) {
    const pending = await workspace.app.attempt(ask({ ask: "preview", intent, include: [] }));
    if (!pending) return;
    if (pending.preview.left_out.length + pending.preview.notes.length > 0) {
      const title = about(skills, (skills) =>
        hidden ? t("Hide {skills} from the model", { skills }) : t("Show {skills} to the model", { skills }),
      );
      return confirm(workspace, title, t("Go ahead"), intent);
    }
  }
  await perform(workspace, intent);
}

/** A project's own skill stays in its project unless the user says otherwise. */
export const scopeOf = ({ inProject }: Detail): Scope | null => (inProject ? "project" : null);

let lastAtOnce: Promise<unknown> = Promise.resolve();

/**
 * Makes a change for one agent without a dialog, unless its preview holds something to know first. Such changes take
 * turns, since each makes the previews before it stale.
 */
export function atOnce(...given: Parameters<typeof applyIfPlain>): Promise<void> {
  const turn = lastAtOnce.then(() => applyIfPlain(...given));
  lastAtOnce = turn.catch(() => undefined);
  return turn;
}

async function applyIfPlain(workspace: Workspace, intent: Intent, agent: AgentId, askFirst: () => void): Promise<void> {
  const { app } = workspace;
  // The dialog shows why it is refused.
  const pending = await ask({ ask: "preview", intent, include: [] }).catch(() => undefined);
  if (!pending || pending.empty) return askFirst();
  const { notes, left_out, extras, agents, written_projects, files } = pending.preview;
  const isPlain =
    left_out.length + extras.length + written_projects.length === 0 &&
    !files.some(({ kind, path }) => kind === "edit" && path.endsWith(SKILL_FILE)) &&
    notes.every(({ severity }) => severity !== "warning") &&
    agents.every((change) => change.agent === agent && !strainsBudget(change));
  if (!isPlain) return askFirst();
  app.toast = undefined;
  const applied = await app.attempt(ask({ ask: "apply", plan: pending.plan }));
  if (!applied) return;
  app.tell(messages(applied));
  await workspace.catchUpWith(applied);
}

/** `plain` has the dialog's words, for as long as the preview switches nothing off instead. */
export function trash(workspace: Workspace, skills: Handle[], plain: { title?: string; button?: string } = {}): void {
  /** What belongs to something else is only switched off, and is left out in part. */
  function counts(preview: Preview | undefined): { moved: number; off: number } {
    const off = preview?.left_out.filter(({ is_partial }) => is_partial).length ?? 0;
    return { moved: preview?.files.some(({ kind }) => kind === "trash") ? Math.max(1, preview.skills - off) : 0, off };
  }
  function title(preview: Preview | undefined): string {
    const { moved, off } = counts(preview);
    if (off === 0)
      return plain.title ?? about(skills, (skills) => t("Move {skills} to the trash?", { skills }))(preview);
    if (moved === 0) return t("Switch off {skills} instead?", { skills: skillCount(off) });
    return t("Move {moved} to the trash, and switch off {off}?", { moved: skillCount(moved), off: skillCount(off) });
  }
  function button(preview: Preview | undefined): string {
    const { moved, off } = counts(preview);
    if (off === 0) return plain.button ?? t("Move to the trash");
    return moved === 0 ? t("Switch off") : t("Move to the trash");
  }
  if (skills.length > 0) confirm(workspace, title, button, { do: "trash", skills });
}

export function trashBrokenLinks(workspace: Workspace, links: Handle[]): void {
  const title = t("Move {total, plural, one {the broken link} other {the broken links}} to the trash?", {
    total: links.length,
  });
  trash(workspace, links, { title });
}

export function stopSharing(workspace: Workspace, link: Handle, agent: AgentId): void {
  const title = t("Stop sharing this skill with {agent}?", { agent: workspace.nameOf(agent) });
  trash(workspace, [link], { title, button: t("Stop sharing") });
}

/** `code` is the check whose fixes to apply; `null` applies all. */
export function fix(workspace: Workspace, skills: Handle[], code: string | null): void {
  confirm(
    workspace,
    about(skills, (skills) => t("Fix {skills}", { skills })),
    t("Apply the fixes"),
    { do: "fix", skills, code },
  );
}

export function trust(workspace: Workspace, agent: AgentId, project: Handle | null = null): void {
  confirm(workspace, t("Trust this project in {agent}?", { agent: workspace.nameOf(agent) }), t("Trust the project"), {
    do: "trust",
    agent,
    project,
  });
}

export function switchTo(workspace: Workspace, on: boolean, skills: Handle[], agent: AgentId): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: about(skills, (skills) => {
      const which = { skills, agent: workspace.nameOf(agent) };
      return on ? t("Switch on {skills} in {agent}", which) : t("Switch off {skills} in {agent}", which);
    }),
    confirm: on ? t("Switch on") : t("Switch off"),
    intent: { do: "switch", skills, copies: "the-one-given", agents: [agent], on, scope: null },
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

export function share(workspace: Workspace, skills: Handle[], agent: AgentId, scope: Scope | null): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: about(skills, (skills) => t("Share {skills} with {agent}", { skills, agent: workspace.nameOf(agent) })),
    confirm: t("Share"),
    intent: { do: "share", skills, agents: [agent], scope, copy: false },
  };
}

/** For skills as names, in as many agents as the user ticks. */
export function switchInAgents(
  workspace: Workspace,
  on: boolean,
  skills: Handle[],
  agents = realAgents(workspace),
): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: about(skills, (skills) => (on ? t("Switch on {skills}", { skills }) : t("Switch off {skills}", { skills }))),
    confirm: on ? t("Switch on") : t("Switch off"),
    intent: { do: "switch", skills, copies: "every-one-of-its-name", agents, on, scope: null },
  };
}

export function shareWithAgents(
  workspace: Workspace,
  skills: Handle[],
  agents = realAgents(workspace),
  scope: Scope | null = null,
): void {
  workspace.app.dialog = {
    kind: "scoped",
    title: about(skills, (skills) => t("Share {skills}", { skills })),
    confirm: t("Share"),
    intent: { do: "share", skills, agents, scope, copy: false },
  };
}

function realAgents(workspace: Workspace): AgentId[] {
  return workspace.agents.filter(({ getsSkills }) => getsSkills).map(({ id }) => id);
}

/** `replaceDiffering` is for a user who has had the differences in sight. */
export function keepOne(workspace: Workspace, skills: Handle[], replaceDiffering: boolean): void {
  confirm(
    workspace,
    about(skills, (skills) => t("Keep one copy of {skills} for every agent", { skills })),
    t("Keep one copy"),
    {
      do: "keep-one",
      skills,
      replaceDiffering,
    },
  );
}

export function mergeCopies(workspace: Workspace, names: string[]): void {
  const title: Wording = (preview) =>
    preview
      ? t("Merge the identical copies of {skills}", { skills: skillCount(preview.skills) })
      : t("Merge identical copies");
  confirm(workspace, title, t("Merge them"), { do: "dedupe", names });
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
