// The colour, icon and word of each status. They always come together.
import Check from "@lucide/svelte/icons/check";
import CircleMinus from "@lucide/svelte/icons/circle-minus";
import CircleQuestionMark from "@lucide/svelte/icons/circle-question-mark";
import CircleX from "@lucide/svelte/icons/circle-x";
import Copy from "@lucide/svelte/icons/copy";
import EyeOff from "@lucide/svelte/icons/eye-off";
import Lightbulb from "@lucide/svelte/icons/lightbulb";
import Minus from "@lucide/svelte/icons/minus";
import Power from "@lucide/svelte/icons/power";
import Shuffle from "@lucide/svelte/icons/shuffle";
import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
import type { Status } from "../backend";

export type Mark = Status | "warning" | "hint" | "unseen";
export type Tone = "ok" | "warn" | "bad" | "shadow" | "hide" | "off";

export const MARKS: Record<Mark, { word: string; tone: Tone; icon: typeof Check }> = {
  listed: { word: "Listed", tone: "ok", icon: Check },
  warning: { word: "Warning", tone: "warn", icon: TriangleAlert },
  shadowed: { word: "Shadowed", tone: "shadow", icon: Copy },
  contested: { word: "Contested", tone: "shadow", icon: Shuffle },
  hidden: { word: "Hidden", tone: "hide", icon: EyeOff },
  rejected: { word: "Rejected", tone: "bad", icon: CircleX },
  unknown: { word: "Unknown", tone: "bad", icon: CircleQuestionMark },
  disabled: { word: "Off", tone: "off", icon: Power },
  skipped: { word: "Skipped", tone: "off", icon: CircleMinus },
  hint: { word: "Hint", tone: "off", icon: Lightbulb },
  unseen: { word: "Not seen", tone: "off", icon: Minus },
};
