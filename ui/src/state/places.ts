// The window's places, and the pages in each.
export type Place = "overview" | "skills" | "projects" | "sources" | "activity" | "settings";

export const PLACE_OF = {
  overview: "overview",
  collisions: "overview",
  problems: "overview",
  unused: "overview",
  skills: "skills",
  prompt: "skills",
  projects: "projects",
  sources: "sources",
  library: "sources",
  drafts: "sources",
  activity: "activity",
  settings: "settings",
} as const satisfies Record<string, Place>;

export type View = keyof typeof PLACE_OF;

export const isView = (name: string | null): name is View => name !== null && Object.hasOwn(PLACE_OF, name);
