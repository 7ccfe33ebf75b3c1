// Hiding and switching off are easily confused, so they are explained alike wherever both are offered.
import { t } from "../../words";

export const hideMeaning = (): string => t("Hide edits the skill: it runs only when you call it.");
export const switchOffMeaning = (): string =>
  t("Switch off edits one agent's settings: its model no longer gets the skill.");
