// Everything that the first paint does not need. It is loaded right after it.
import Dialogs from "../changes/Dialogs.svelte";
import Problems from "../checks/Problems.svelte";
import Collisions from "../collisions/Collisions.svelte";
import History from "../history/History.svelte";
import Install from "../install/Install.svelte";
import Drafts from "../library/Drafts.svelte";
import Library from "../library/Library.svelte";
import Prompt from "../prompt/Prompt.svelte";
import Settings from "../settings/Settings.svelte";
import NeverUsed from "../usage/NeverUsed.svelte";

export { Dialogs };
export const VIEWS = {
  collisions: Collisions,
  problems: Problems,
  unused: NeverUsed,
  drafts: Drafts,
  prompt: Prompt,
  install: Install,
  library: Library,
  history: History,
  settings: Settings,
};
