// What the whole window shares: the overview, where the user is, and what they are being asked.
import { asFailure, ask, onChanged } from "../backend";
import type { AgentId, AgentSummary, Applied, Handle, Overview, Setting } from "../backend";
import type { Dialog } from "../changes/dialog";
import { list } from "../list/list.svelte";
import { oneAtATime } from "../parts/one-at-a-time";
import { speak } from "../words";

export type View =
  | "skills"
  | "collisions"
  | "problems"
  | "unused"
  | "prompt"
  | "install"
  | "library"
  | "drafts"
  | "history"
  | "settings";

/** Enough to fill the tallest window. */
const FIRST_ROWS = 80;

class App {
  overview = $state.raw<Overview>();
  /** Why there is no overview. */
  failure = $state<string>();
  view = $state<View>("skills");
  /** Whose list is shown; `null` for the matrix of all. */
  agent = $state<AgentId | null>(null);
  detailTab = $state<"instructions" | "frontmatter" | "files" | "checks" | "safety" | "usage" | "scripts">(
    "instructions",
  );
  editing = $state.raw<{ skill: Handle; file: string; line?: number }>();
  dialog = $state.raw<Dialog>();
  /** The widths that the user has given the panes. */
  panes = $state<Partial<Record<string, number>>>({});
  toast = $state.raw<{ lines: string[]; failed: boolean }>();

  agents = $derived(this.overview?.agents ?? []);
  #looks = $state(0);
  /** Grows whenever an answer may have gone stale, as after each scan of the disk. */
  revision = $derived((this.overview?.revision ?? 0) + this.#looks);

  refresh = oneAtATime(async () => {
    try {
      // The rows come first, since they need only the agent that is shown.
      const known = this.overview && (await this.#showRows(this.agent).catch(() => false));
      const overview = await ask({ ask: "overview", quick: !this.overview });
      await speak(overview.language);
      const wanted = this.overview ? (this.agent ?? "all") : overview.lastAgent;
      const shown = overview.agents.find(({ id }) => id === wanted) ?? overview.agents[0];
      this.agent = wanted === "all" && overview.agents.length > 1 ? null : (shown?.id ?? null);
      if (!known || this.agent !== list.agent) await this.#showRows(this.agent);
      if (!this.overview) this.panes = overview.panes;
      [this.overview, this.failure] = [overview, undefined];
    } catch (thrown) {
      this.failure = asFailure(thrown).message;
    }
  });

  async #showRows(agent: AgentId | null): Promise<boolean> {
    const show = await list.fetch(agent, this.overview ? null : FIRST_ROWS);
    // If the user chose another list meanwhile, the next round shows that one.
    if (agent === this.agent) show();
    return true;
  }

  /** Gets the rest of the rows, and follows the disk. It waits until the first rows are on the screen. */
  async follow(): Promise<void> {
    await onChanged(() => void this.refresh());
    await this.refresh();
    await ask({ ask: "painted" });
  }

  /** For a change that no scan reports. */
  lookAgain(): void {
    this.#looks++;
  }

  summary(agent: AgentId | null): AgentSummary | undefined {
    return this.agents.find(({ id }) => id === agent);
  }

  nameOf(agent: AgentId): string {
    return this.overview?.knownAgents.find(({ id }) => id === agent)?.name ?? agent;
  }

  go(view: View): void {
    [this.view, this.editing] = [view, undefined];
  }

  async showList(agent: AgentId | null): Promise<void> {
    this.go("skills");
    if (agent === this.agent) return;
    this.agent = agent;
    // Forgetting the last list is no reason to bother the user; a broken configuration has its own banner.
    ask({ ask: "set", setting: { set: "last-agent", agent: agent ?? "all" } }).catch(() => undefined);
    await this.refresh();
  }

  async showSkill(skill: Handle, agent = this.agent): Promise<void> {
    await this.showList(agent);
    list.reveal(skill);
  }

  /** In the matrix, if the agent shown does not come across it. */
  showNewSkill(skill: Handle): Promise<void> {
    return this.showSkill(skill, list.rows.some(({ id }) => id === skill) ? this.agent : null);
  }

  /** Runs `work`, and tells the user if it fails. */
  async attempt<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (thrown) {
      this.toast = { lines: [asFailure(thrown).message], failed: true };
      return undefined;
    }
  }

  async set(setting: Setting): Promise<void> {
    await this.attempt(ask({ ask: "set", setting }));
    await this.refresh();
  }

  /** Catches up with a change that was just made. */
  async settle({ focus }: Applied): Promise<void> {
    await this.refresh();
    if (focus !== null && this.view === "skills") list.reveal(focus);
  }
}

export const app = new App();
