// What the buttons, menus and keys do. Anything with more than one obvious effect is previewed first.
import { app } from "../app/state.svelte";
import { ask } from "../backend";
import type { AgentId, Detail, Handle, Intent } from "../backend";
import { count } from "../parts/format";

const these = (skills: Handle[]): string => (skills.length === 1 ? "this skill" : count(skills.length, "skill"));

export async function perform(intent: Intent): Promise<void> {
  app.toast = undefined;
  const applied = await app.attempt(ask({ ask: "perform", intent }));
  if (!applied) return;
  const lines = applied.change ? applied.notes : ["There was nothing to change."];
  if (lines.length > 0) app.toast = { lines, failed: false };
  await app.settle(applied);
}

export function confirm(title: string, confirm: string, intent: Intent): void {
  app.dialog = { kind: "confirm", title, confirm, intent };
}

async function turn(way: "undo" | "redo", id?: number): Promise<void> {
  app.toast = undefined;
  const change = await app.attempt(ask({ ask: way, id: id ?? null }));
  await app.refresh();
  // The footer tells only of the latest change.
  if (change && change.id !== app.overview?.lastChange?.id)
    app.toast = { lines: [`${way === "undo" ? "Undone" : "Redone"}: ${change.summary}`], failed: false };
}
export const undo = (id?: number): Promise<void> => turn("undo", id);
export const redo = (id?: number): Promise<void> => turn("redo", id);

export const hide = (skills: Handle[], hidden: boolean): Promise<void> => perform({ do: "hide", skills, hidden });

export function trash(skills: Handle[]): void {
  if (skills.length > 0) confirm(`Move ${these(skills)} to the trash?`, "Move to the trash", { do: "trash", skills });
}

/** `code` is the check whose fixes to apply; `null` applies all. */
export function fix(skills: Handle[], code: string | null): void {
  confirm(`Fix ${these(skills)}`, "Apply the fixes", { do: "fix", skills, code });
}

export function trust(agent: AgentId): void {
  confirm(`Trust this project in ${app.nameOf(agent)}?`, "Trust the project", { do: "trust", agent });
}

export function switchTo(on: boolean, skills: Handle[], agent: AgentId): void {
  const verb = on ? "Switch on" : "Switch off";
  app.dialog = {
    kind: "scoped",
    title: `${verb} ${these(skills)} in ${app.nameOf(agent)}`,
    confirm: verb,
    intent: { do: "switch", skills, agent, on, scope: null },
  };
}

export function prefer(skill: Handle, agent: AgentId): void {
  app.dialog = {
    kind: "scoped",
    title: `Use this copy in ${app.nameOf(agent)}`,
    confirm: "Use this copy",
    intent: { do: "prefer", skill, agent, scope: null },
  };
}

export function share(skills: Handle[], agent: AgentId): void {
  const intent = { do: "share", skills, agent, scope: null, copy: false } as const;
  app.dialog = { kind: "scoped", title: `Share ${these(skills)} with ${app.nameOf(agent)}`, confirm: "Share", intent };
}

/** `away` suggests a free name, for a skill whose own is taken or invalid. */
export function rename({ id, name, freeName }: Detail, away = false): void {
  app.dialog = { kind: "rename", skill: id, name, suggestion: away ? freeName : name, agent: app.agent };
}

export function duplicate({ id, name, freeName }: Detail, thenEdit = false, agent = app.agent): void {
  app.dialog = { kind: "duplicate", skill: id, name, suggestion: freeName, agent, thenEdit };
}

export function move({ id, name }: Detail): void {
  app.dialog = { kind: "move", skill: id, name, suggestion: name, agent: app.agent };
}

export function edit(detail: Detail, file = detail.file): void {
  if (detail.readOnly) duplicate(detail, true);
  else app.editing = { skill: detail.id, file };
}
