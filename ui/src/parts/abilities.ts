// The words for what a skill can do, from the most to the least surprising.
import type { Ability } from "../backend";
import { t } from "../words";

export const ABILITIES: Record<Ability, () => string> = {
  "hides-text": () => t("Hides text"),
  "downloads-and-runs": () => t("Downloads and runs code"),
  "sends-data": () => t("Sends data"),
  "reads-secrets": () => t("Reads a secret"),
  "changes-settings": () => t("Changes settings"),
  "runs-by-itself": () => t("Runs automatically"),
  "pre-approves-tools": () => t("Pre-approves a tool"),
  "leaves-folder": () => t("Reaches outside its folder"),
  "runs-scripts": () => t("Runs a script"),
  "contacts-hosts": () => t("Contacts a host"),
};
