// What is being fetched, and what has been. It outlives the view, so that looking elsewhere loses nothing.
import { asFailure, ask } from "../backend";
import type { Fetched, Handle, Listing } from "../backend";

import type { App } from "./app.svelte";
import { Merges } from "./merges.svelte";
import { Slow } from "./slow.svelte";

export const SOURCES_TABS = ["list", "updates", "source", "market"] as const;
export type SourcesTab = (typeof SOURCES_TABS)[number];

export class Fetching {
  tab = $state<SourcesTab>("list");
  source = $state("");

  /** The bytes received, while a fetch runs. */
  bytes = $state<number>();
  failure = $state.raw<{ tab: SourcesTab; message: string }>();
  fetched = $state.raw<Fetched>();
  listings = $state.raw<Listing[]>();
  /** The backend holds the check itself, and keeps it in line with the disk. */
  readonly updates = new Slow({ ask: "updates" });
  upstreams = $derived(this.updates.value ?? []);
  available = $derived(this.upstreams.filter(({ state }) => state === "available"));
  /** When all skills were last checked. */
  checkedAt = $state<number>();
  isCheckingQuietly = $state(false);
  givenASource = $state<Handle>();
  readonly merges = new Merges();
  #turn = 0;
  readonly #app: App;
  readonly #showPage: () => void;

  constructor(app: App, showPage: () => void) {
    this.#app = app;
    this.#showPage = showPage;
  }

  /** A new fetch cancels the one before, whose end then counts for nothing. */
  async #run<T>(tab: SourcesTab, work: Promise<T>, show: (answer: T) => void): Promise<void> {
    const turn = ++this.#turn;
    const isCurrent = (): boolean => turn === this.#turn;
    this.showTab(tab);
    this.bytes = 0;
    this.failure = undefined;
    const poll = setInterval(async () => {
      const bytes = await ask({ ask: "progress" });
      if (isCurrent() && this.bytes !== undefined) this.bytes = bytes;
    }, 150);
    try {
      const answer = await work;
      if (isCurrent()) show(answer);
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      if (isCurrent() && kind !== "cancelled") this.failure = { tab, message };
    }
    clearInterval(poll);
    if (isCurrent()) this.bytes = undefined;
  }

  fetch(source: string): Promise<void> {
    this.source = source;
    this.fetched = undefined;
    return this.#run("source", ask({ ask: "fetch", source }), (fetched) => (this.fetched = fetched));
  }

  search(text: string): Promise<void> {
    this.listings = undefined;
    return this.#run("market", ask({ ask: "search", text }), (listings) => (this.listings = listings));
  }

  /** With no skills, all that have a known source. */
  checkUpdates(skills: Handle[]): Promise<void> {
    this.givenASource = undefined;
    return this.#run("updates", ask({ ask: "checkUpdates", skills }).then(this.updates.refresh), () => {
      if (skills.length === 0) this.checkedAt = Date.now();
    });
  }

  giveSource(skill: Handle, source: string): Promise<void> {
    const check = ask({ ask: "giveSource", skill, source }).then(this.updates.refresh);
    return this.#run("updates", check, () => (this.givenASource = skill));
  }

  /** Beside whatever else is being fetched, and without leaving the page. */
  async checkQuietly(): Promise<void> {
    if (this.isCheckingQuietly) return;
    this.isCheckingQuietly = true;
    try {
      await ask({ ask: "checkInTheBackground" });
      await this.updates.refresh();
      // Without a network nothing is known, and the next try should not wait for a day.
      const isOffline = this.upstreams.length > 0 && this.upstreams.every(({ state }) => state === "failed");
      if (!isOffline) this.checkedAt = Date.now();
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      if (kind !== "cancelled") this.failure = { tab: "updates", message };
    }
    this.isCheckingQuietly = false;
  }

  showTab(tab: SourcesTab): void {
    this.tab = tab;
    this.#showPage();
  }

  /** Stops any fetch, and drops what is staged. */
  async cancel(): Promise<void> {
    this.fetched = undefined;
    await this.#app.attempt(ask({ ask: "cancel" }));
  }
}
