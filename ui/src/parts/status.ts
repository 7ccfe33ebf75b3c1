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
import { t } from "../words";

export type Mark = Status | "warning" | "hint" | "unseen";
export type Tone = "ok" | "warn" | "bad" | "shadow" | "hide" | "off";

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
