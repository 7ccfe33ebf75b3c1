// Names that the backend gives a meaning of their own.
import type { AgentId } from "./types";

/** The Library is shown as one more agent. */
export const LIBRARY: AgentId = "library";
export const SKILL_FILE = "SKILL.md";
