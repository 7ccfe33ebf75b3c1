// What the buttons, menus and keys do. Anything with more than one obvious effect is previewed first.
import { app } from "../app/state.svelte";
import { ask } from "../backend";
import type { AgentId, Detail, Handle, Intent } from "../backend";
import { skillCount } from "../parts/format";
import { t } from "../words";

const these = (skills: Handle[]): string => (skills.length === 1 ? t("this skill") : skillCount(skills.length));

export async function perform(intent: Intent): Promise<void> {
  app.toast = undefined;
  const applied = await app.attempt(ask({ ask: "perform", intent }));
  if (!applied) return;
  const lines = applied.change ? applied.notes : [t("There was nothing to change.")];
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
    app.toast = {
      lines: [
        way === "undo"
          ? t("Undone: {summary}", { summary: change.summary })
          : t("Redone: {summary}", { summary: change.summary }),
      ],
      failed: false,
    };
}
export const undo = (id?: number): Promise<void> => turn("undo", id);
export const redo = (id?: number): Promise<void> => turn("redo", id);

export const hide = (skills: Handle[], hidden: boolean): Promise<void> => perform({ do: "hide", skills, hidden });

export function trash(skills: Handle[]): void {
  if (skills.length > 0)
    confirm(t("Move {skills} to the trash?", { skills: these(skills) }), t("Move to the trash"), {
      do: "trash",
      skills,
    });
}

/** `code` is the check whose fixes to apply; `null` applies all. */
export function fix(skills: Handle[], code: string | null): void {
  confirm(t("Fix {skills}", { skills: these(skills) }), t("Apply the fixes"), { do: "fix", skills, code });
}

export function trust(agent: AgentId): void {
  confirm(t("Trust this project in {agent}?", { agent: app.nameOf(agent) }), t("Trust the project"), {
    do: "trust",
    agent,
  });
}

export function switchTo(on: boolean, skills: Handle[], agent: AgentId): void {
  app.dialog = {
    kind: "scoped",
    title: on
      ? t("Switch on {skills} in {agent}", { skills: these(skills), agent: app.nameOf(agent) })
      : t("Switch off {skills} in {agent}", { skills: these(skills), agent: app.nameOf(agent) }),
    confirm: on ? t("Switch on") : t("Switch off"),
    intent: { do: "switch", skills, agent, on, scope: null },
  };
}

export function prefer(skill: Handle, agent: AgentId): void {
  app.dialog = {
    kind: "scoped",
    title: t("Use this copy in {agent}", { agent: app.nameOf(agent) }),
    confirm: t("Use this copy"),
    intent: { do: "prefer", skill, agent, scope: null },
  };
}

export function share(skills: Handle[], agent: AgentId): void {
  const intent = { do: "share", skills, agent, scope: null, copy: false } as const;
  app.dialog = {
    kind: "scoped",
    title: t("Share {skills} with {agent}", { skills: these(skills), agent: app.nameOf(agent) }),
    confirm: t("Share"),
    intent,
  };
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
