// One project in the window: what the backend says of it, and where the user is in it.
import { asFailure, ask, onChanged } from "../backend";
import type { AgentId, AgentSummary, KnownAgent, Applied, Handle, Overview, ProjectSummary, Setting } from "../backend";
import { afterPaint } from "../parts/after-paint";
import { distinct } from "../parts/format";
import { oneAtATime } from "../parts/one-at-a-time";
import { setLocale, t } from "../words";
import type { App } from "./app.svelte";
import { figuresByName } from "./by-name";
import { Fetching, SOURCES_TABS } from "./fetching.svelte";
import { standsFor } from "./filter";
import { initialsOf } from "./initials";
import { byHandle, entryOf } from "./inside";
import { List } from "./list.svelte";
import { isView, PLACE_OF, type View } from "./places";
import type { SetFilter } from "./sets";
import { Slow } from "./slow.svelte";
import { Syncing } from "./syncing.svelte";
import { Trials } from "./trials.svelte";

type DetailTab = "instructions" | "files" | "checks" | "review" | "triggers" | "scripts" | "versions" | "about";

/** What the workspace needs to know of the text in the editor. */
interface OpenDraft {
  readonly isDirty: boolean;
  /** Resolves once the typed text is safe. */
  flushed: () => Promise<void>;
}

/** The agent that was wanted if it is shown, or the only one; `null` for all agents. */
function agentToShow(wanted: AgentId | null, agents: AgentSummary[]): AgentId | null {
  const shown = agents.length === 1 ? agents[0] : agents.find(({ id }) => id === wanted);
  return shown?.id ?? null;
}

export class Workspace {
  readonly app: App;
  readonly list = new List(this);
  readonly fetching: Fetching;
  readonly syncing: Syncing;
  readonly trials = new Trials(() => this.lookAgain());

  overview = $state.raw<Overview>();
  /** The first paint has only enough to fill the window. */
  hasAllRows = $state(false);
  /** Why there is no overview. */
  failure = $state<string>();
  view = $state<View>("skills");
  place = $derived(PLACE_OF[this.view]);
  /** Whose list is shown; `null` for all agents. */
  agent = $state<AgentId | null>(null);
  /** The agent that the open page is about, if the page has its own choice of agent. */
  pageAgent = $state<AgentId>();
  /** The page beside the timeline that Activity is to turn to. */
  activityPage = $state<"machines" | "trash">();
  detailTab = $state<DetailTab>("instructions");
  editing = $state.raw<{ skill: Handle; file: string; line?: number }>();
  draft: OpenDraft | undefined;
  /** What Projects showed last, which takes a while to work out again. */
  lastProjects: { revision: number; projects: ProjectSummary[] } | undefined;

  readonly checkup = new Slow({ ask: "checkup" });
  readonly attention = new Slow({ ask: "attention" });
  readonly news = new Slow({ ask: "newsCount" });
  readonly otherProjects = new Slow({ ask: "otherProjects" });
  readonly allSets = new Slow({ ask: "sets" });
  readonly allFigures = new Slow({ ask: "figures" });
  readonly allAbilities = new Slow({ ask: "abilities" });
  abilities = $derived(byHandle(this.allAbilities.value));
  sets = $derived(this.allSets.value ?? []);
  figures = $derived(figuresByName(this.allFigures.value));

  agents = $derived(this.overview?.agents ?? []);
  initials = $derived(initialsOf(this.agents));
  collisions = $derived(distinct(this.agents.flatMap((agent) => agent.collisions)));
  /** The agent as which added folders are shown, and which stands in where no other is chosen. */
  referenceAgent: AgentId = $derived(this.overview?.knownAgents[0]?.id ?? "");
  #looks = $state(0);
  #catchingUp = $state(0);
  /** A change has been made, and the overview does not tell of it yet. */
  isCatchingUp = $derived(this.#catchingUp > 0);
  #underWay: string[] = [];
  #setting: Promise<unknown> = Promise.resolve();
  /** Grows whenever an answer may have gone stale, as after each scan of the disk. */
  revision = $derived((this.overview?.revision ?? 0) + (this.overview?.recorded ?? 0) + this.#looks);

  constructor(app: App) {
    this.app = app;
    this.fetching = new Fetching(app, () => this.go("sources"));
    this.syncing = new Syncing(app, () => this.refresh());
  }

  refresh = oneAtATime(async () => {
    try {
      await (this.overview ? this.#catchUp() : this.#open());
      this.failure = undefined;
    } catch (thrown) {
      this.failure = asFailure(thrown).message;
    }
  });

  async #open(): Promise<void> {
    const { overview, rows } = await ask({ ask: "opening" });
    await setLocale(overview.language);
    this.agent = overview.lastAgent;
    this.list.wantsTable = overview.table;
    this.list.update(overview.lastAgent, rows);
    const [page = null, tab] = overview.lastPage?.split("/") ?? [];
    if (isView(page)) this.view = page;
    this.fetching.tab = SOURCES_TABS.find((known) => known === tab) ?? "list";
    this.app.startAt(overview.zoom);
    this.app.panes = overview.panes;
    this.overview = overview;
  }

  async #catchUp(): Promise<void> {
    // The rows are drawn first, since they need only the agent that is shown.
    const before = this.list.rows;
    const hasRows = await this.#tryToShowRows();
    if (this.list.rows !== before) await afterPaint();
    const overview = await ask({ ask: "overview" });
    await setLocale(overview.language);
    this.agent = agentToShow(this.agent, overview.agents);
    if (!hasRows || this.agent !== this.list.agent) await this.#showRows();
    if (overview.project.id !== this.overview?.project.id) this.#closeEditor();
    this.overview = overview;
    this.hasAllRows = true;
  }

  /** Its skill may not be in the project that has been opened. */
  #closeEditor(): void {
    if (this.editing && this.draft?.isDirty) this.app.tell([t("Your unsaved text is kept under Activity.")]);
    this.editing = undefined;
  }

  /** It fails if the agent is no longer shown, which only the next overview will say. */
  async #tryToShowRows(): Promise<boolean> {
    try {
      await this.#showRows();
      return true;
    } catch {
      return false;
    }
  }

  async #showRows(): Promise<void> {
    const agent = this.agent;
    const update = await ask({ ask: "rows", agent, have: this.list.revisionFor(agent) });
    // If the user chose another list meanwhile, the next round shows that one.
    if (agent === this.agent) this.list.update(agent, update);
  }

  /** Gets the rest of the rows and the overview, and follows the disk. It waits until the first rows are on the screen. */
  async follow(): Promise<void> {
    await onChanged(() => void this.refresh());
    await this.refresh();
    await this.checkup.refresh();
    await ask({ ask: "follow" });
  }

  /** For a change that no scan reports. */
  lookAgain(): void {
    this.#looks++;
  }

  summary(agent: AgentId | null): AgentSummary | undefined {
    return this.agents.find(({ id }) => id === agent);
  }

  /** For a page about one agent: this one, or else the first that is shown. */
  agentOr(wanted: AgentSummary | undefined): AgentId {
    return (wanted ?? this.agents[0])?.id ?? this.referenceAgent;
  }

  known(agent: AgentId): KnownAgent | undefined {
    return this.overview?.knownAgents.find(({ id }) => id === agent);
  }

  nameOf(agent: AgentId): string {
    return this.known(agent)?.name ?? agent;
  }

  go(view: View): void {
    if (view !== this.view) this.app.dropFailure();
    const hasMoved = view !== this.view || view === "sources";
    this.view = view;
    this.editing = undefined;
    this.list.card = undefined;
    if (hasMoved) void this.#remember();
  }

  /** Forgetting where the user was is no reason to bother them; a broken configuration has its own banner. */
  #remember = oneAtATime(async () => {
    const position = {
      page: this.view === "sources" ? `sources/${this.fetching.tab}` : this.view,
      agent: this.agent,
      table: this.list.wantsTable,
    };
    await ask({ ask: "set", setting: { set: "position", ...position } }).catch(() => undefined);
  });

  async showTable(on: boolean): Promise<void> {
    this.list.wantsTable = on;
    // The table opens with all its columns in sight.
    if (on) this.list.selected = undefined;
    void this.#remember();
    await this.showList(on ? null : this.agent);
  }

  showInActivity(page: "machines" | "trash"): void {
    this.activityPage = page;
    this.go("activity");
  }

  async showList(agent: AgentId | null): Promise<void> {
    this.go("skills");
    if (agent === this.agent) return;
    this.agent = agent;
    void this.#remember();
    await this.refresh();
  }

  async showSkill(skill: Handle, agent = this.agent): Promise<void> {
    await this.showList(agent);
    this.list.reveal(skill);
  }

  /** Among all agents' skills, if the agent shown does not come across it. */
  showAnywhere(skill: Handle): Promise<void> {
    return this.showSkill(skill, this.list.rowOf(skill) ? this.agent : null);
  }

  /** In the list that has the most skills. */
  async showSet(filter: SetFilter): Promise<void> {
    this.list.clearFilters();
    await this.showList(agentToShow(null, this.agents));
    this.list.selected = undefined;
    this.list.cursor = undefined;
    this.list.filterBy(filter);
  }

  /** The skills that need a look, with the first one's review open. */
  async showReview(): Promise<void> {
    this.list.clearFilters();
    await Promise.all([this.showList(agentToShow(null, this.agents)), this.allAbilities.refresh()]);
    this.list.filterByAbility("look");
    this.detailTab = "review";
    const [first] = this.list.shown;
    if (first)
      this.list.reveal(
        entryOf(first, this.abilities, ({ needsLook }) => needsLook)?.at.find((at) => standsFor(first, at)) ?? first.id,
      );
  }

  /** Throws if the setting is refused. */
  async trySetting(setting: Setting): Promise<void> {
    // In another project, the backend would no longer know the skill that the text belongs to.
    await this.draft?.flushed();
    await ask({ ask: "set", setting });
  }

  /** Settings take turns, since a form sends all its values with each change. */
  async set(setting: Setting): Promise<void> {
    this.#setting = this.#setting.then(() => this.app.attempt(this.trySetting(setting)));
    await this.#setting;
    await this.refresh();
  }

  /** Runs `work`, unless work with the same key is under way, which would leave this nothing to do but fail. */
  async once(key: string, work: () => Promise<void>): Promise<void> {
    if (this.#underWay.includes(key)) return;
    this.#underWay.push(key);
    try {
      await work();
    } finally {
      this.#underWay = this.#underWay.filter((other) => other !== key);
    }
  }

  /** Catches up with a change that was just made. */
  async catchUpWith({ change, focus }: Applied): Promise<void> {
    // The editor says for itself that it has saved.
    if (change && !this.editing) this.app.announce(change);
    this.#catchingUp++;
    await this.refresh();
    this.#catchingUp--;
    if (focus !== null && this.view === "skills") this.list.reveal(focus);
  }
}
