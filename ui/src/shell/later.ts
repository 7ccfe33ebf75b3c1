// Everything that the first paint does not need. It is loaded right after it.
import Activity from "../features/activity/Activity.svelte";
import Problems from "../features/checks/Problems.svelte";
import Collisions from "../features/collisions/Collisions.svelte";
import Drafts from "../features/library/Drafts.svelte";
import Library from "../features/library/Library.svelte";
import Overview from "../features/overview/Overview.svelte";
import Prompt from "../features/prompt/Prompt.svelte";
import Projects from "../features/sets/Projects.svelte";
import Settings from "../features/settings/Settings.svelte";
import Sources from "../features/sources/Sources.svelte";
import NeverUsed from "../features/usage/NeverUsed.svelte";
import Dialogs from "./Dialogs.svelte";

export * as listParts from "../features/list/later";
export { Dialogs };
export const VIEWS = {
  overview: Overview,
  projects: Projects,
  collisions: Collisions,
  problems: Problems,
  unused: NeverUsed,
  drafts: Drafts,
  prompt: Prompt,
  sources: Sources,
  library: Library,
  activity: Activity,
  settings: Settings,
};

export { default as Background } from "../features/sync/Background.svelte";
export { default as DailyCheck } from "../features/sources/DailyCheck.svelte";
