// The colour, icon and word of each status. They always come together.
import Check from "~icons/lucide/check";
import CircleMinus from "~icons/lucide/circle-minus";
import CircleQuestionMark from "~icons/lucide/circle-question-mark";
import CircleX from "~icons/lucide/circle-x";
import Copy from "~icons/lucide/copy";
import EyeOff from "~icons/lucide/eye-off";
import Lightbulb from "~icons/lucide/lightbulb";
import Minus from "~icons/lucide/minus";
import Power from "~icons/lucide/power";
import Shuffle from "~icons/lucide/shuffle";
import TriangleAlert from "~icons/lucide/triangle-alert";
import type { Status } from "../backend";
import { t } from "../words";

export type Mark = Status | "warning" | "hint" | "unseen";
export type Tone = "ok" | "warn" | "bad" | "shadow" | "hide" | "off";

/** From what most wants the user's eye to what is plain. */
export const GRAVITY: Mark[] = [
  "rejected",
  "unknown",
  "warning",
  "contested",
  "shadowed",
  "hidden",
  "disabled",
  "skipped",
  "unseen",
  "listed",
];

/** A warning outweighs only a plain listing. */
export function markOf(status: Status | null | undefined, warning: string | undefined): Mark {
  return status === "listed" && warning !== undefined ? "warning" : (status ?? "unseen");
}

export const MARKS: Record<Mark, { word: () => string; tone: Tone; icon: typeof Check }> = {
  listed: { word: () => t("Listed"), tone: "ok", icon: Check },
  warning: { word: () => t("Warning"), tone: "warn", icon: TriangleAlert },
  shadowed: { word: () => t("Shadowed"), tone: "shadow", icon: Copy },
  contested: { word: () => t("Contested"), tone: "shadow", icon: Shuffle },
  hidden: { word: () => t("Hidden"), tone: "hide", icon: EyeOff },
  rejected: { word: () => t("Rejected"), tone: "bad", icon: CircleX },
  unknown: { word: () => t("Unknown"), tone: "bad", icon: CircleQuestionMark },
  disabled: { word: () => t("Off"), tone: "off", icon: Power },
  skipped: { word: () => t("Skipped"), tone: "off", icon: CircleMinus },
  hint: { word: () => t("Hint"), tone: "off", icon: Lightbulb },
  unseen: { word: () => t("Not seen"), tone: "off", icon: Minus },
};
