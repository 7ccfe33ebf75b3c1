import type { AgentId, Approval, Handle, Handover, Intent, Offer, Preview, ProjectSummary } from "../backend";

/** The intents that can be for the user or for one project. */
export type ScopedIntent = Extract<Intent, { scope: unknown }>;

/** Words for a dialog, which may name how many skills the change acts on once its preview has told. */
export type Wording = string | ((preview: Preview | undefined) => string);

/** A project whose sets are being chosen. */
export interface ProjectChoice {
  id: Handle;
  name: string;
  sets: string[];
}

/** What the user is being asked. */
export type Dialog =
  | { kind: "new" }
  | { kind: "palette" }
  | { kind: "keys" }
  | { kind: "diagnostics" }
  | { kind: "confirm"; title: Wording; confirm: Wording; intent: Intent; ondone?: () => unknown }
  | { kind: "install"; offers: Offer[]; chosen: number[] }
  | { kind: "source"; skill: Handle; name: string; source: string }
  | { kind: "sync"; file: string }
  | { kind: "approve"; skill: Handle; approval: Approval }
  | { kind: "publish"; skill: Handle; name: string }
  | { kind: "published"; name: string; handover: Handover }
  | { kind: "export"; skills: Handle[]; name: string }
  | { kind: "scoped"; title: Wording; confirm: Wording; intent: ScopedIntent }
  | {
      kind: "rename" | "duplicate" | "move";
      skill: Handle;
      name: string;
      suggestion: string;
      agent: AgentId | null;
      thenEdit?: boolean;
    }
  | { kind: "fit"; agent: AgentId }
  | { kind: "test"; skills: Handle[] }
  | { kind: "new-set"; skills: Handle[] }
  | { kind: "use-sets"; project: ProjectChoice }
  | { kind: "keep-on"; project: ProjectSummary }
  | { kind: "file"; skill: Handle; file?: string; ondone: (file: string) => void }
  | { kind: "folder"; purpose: "project" | "add-folder" }
  | { kind: "compare"; left: Handle; right: Handle; heads: [string, string] }
  | { kind: "warn"; title: string; text: string; confirm: string; run: () => unknown };
