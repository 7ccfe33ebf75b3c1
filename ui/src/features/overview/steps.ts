// The one button of each piece of advice, and its look.
import CircleX from "~icons/lucide/circle-x";
import Copy from "~icons/lucide/copy";
import EyeOff from "~icons/lucide/eye-off";
import FolderSync from "~icons/lucide/folder-sync";
import KeyRound from "~icons/lucide/key-round";
import Lightbulb from "~icons/lucide/lightbulb";
import RotateCcw from "~icons/lucide/rotate-ccw";
import ScanEye from "~icons/lucide/scan-eye";
import TriangleAlert from "~icons/lucide/triangle-alert";
import Unlink from "~icons/lucide/unlink";
import type { AdviceKind, NextStep } from "../../backend";
import type { MenuItem } from "../../parts/menu-item";
import type { Tone } from "../../parts/status";
import type { Workspace } from "../../state/workspace.svelte";
import { t } from "../../words";
import { fit, fix, mergeCopies, perform, shareWithAgents, trashBrokenLinks } from "../changes/actions";

export const LOOKS: Record<AdviceKind, { tone: Tone; icon: typeof Copy }> = {
  look: { tone: "warn", icon: ScanEye },
  lost: { tone: "warn", icon: RotateCcw },
  secret: { tone: "bad", icon: KeyRound },
  settings: { tone: "bad", icon: CircleX },
  rejected: { tone: "bad", icon: CircleX },
  "over-budget": { tone: "warn", icon: TriangleAlert },
  "out-of-step": { tone: "warn", icon: FolderSync },
  "dead-links": { tone: "warn", icon: Unlink },
  namesakes: { tone: "shadow", icon: Copy },
  unread: { tone: "hide", icon: EyeOff },
  copies: { tone: "shadow", icon: Copy },
  unshared: { tone: "hide", icon: EyeOff },
  "other-errors": { tone: "off", icon: Lightbulb },
};

export function buttonFor(workspace: Workspace, step: NextStep): MenuItem {
  switch (step.to) {
    case "show-line": {
      const { skill, file, line } = step;
      return { label: t("Show the line"), run: () => (workspace.editing = { skill, file, line }) };
    }
    case "show-problems":
      return { label: t("Show the problems"), run: () => workspace.go("problems") };
    case "show-skill":
      return {
        label: t("Show the skill"),
        run: () => {
          workspace.detailTab = "instructions";
          return workspace.showAnywhere(step.skill);
        },
      };
    case "show-listing":
      return { label: t("Show its skills"), run: () => workspace.showList(step.agent) };
    case "show-collisions":
      return { label: t("Show the collisions"), run: () => workspace.go("collisions") };
    case "show-projects":
      return { label: t("Show the projects"), run: () => workspace.go("projects") };
    case "show-activity":
      return { label: t("Show what changed"), run: () => workspace.go("activity") };
    case "show-review":
      return { label: t("Review…"), run: () => workspace.showReview() };
    case "trash":
      return { label: t("Remove…"), run: () => trashBrokenLinks(workspace, step.skills) };
    case "fix":
      return { label: t("Fix…"), run: () => fix(workspace, step.skills, null) };
    case "fit":
      return { label: t("Fit to budget…"), run: () => fit(workspace, step.agent) };
    case "use-sets": {
      const { sets, project } = step;
      return { label: t("Repair"), run: () => perform(workspace, { do: "use-sets", sets, project }) };
    }
    case "repair-sets":
      return { label: t("Repair"), run: () => perform(workspace, { do: "repair-sets" }) };
    case "merge":
      return {
        label: t("Merge copies…"),
        run: () => mergeCopies(workspace, step.names),
      };
    case "share":
      return { label: t("Share…"), run: () => shareWithAgents(workspace, step.skills, step.agents, step.scope) };
  }
}
