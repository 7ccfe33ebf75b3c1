// Names that the backend gives a meaning of their own.
import type { AgentId } from "./types";

/** Stands for the matrix, in the setting for the last agent shown and in the native menu. */
export const ALL_AGENTS = "all";
/** The Library is shown as one more agent. */
export const LIBRARY: AgentId = "library";
export const SKILL_FILE = "SKILL.md";
