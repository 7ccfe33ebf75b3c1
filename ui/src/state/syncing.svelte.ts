// The home's sync with other machines. It outlives the view, since it also runs while the user looks elsewhere.
import { asFailure, ask } from "../backend";
import type { Decision, SyncDifference, SyncStatus, Wishes } from "../backend";
import { oneAtATime } from "../parts/one-at-a-time";
import { t } from "../words";
import type { App } from "./app.svelte";

const NO_WISHES: Wishes = { decisions: {}, include: [] };

export const needsTheUser = ({ kind }: SyncDifference): boolean =>
  kind === "conflict" || kind === "held" || kind === "waiting" || kind === "withheld";

export class Syncing {
  /** Missing until it is known. */
  status = $state.raw<SyncStatus>();
  /** Why the last sync failed. It stands until another has run. */
  #runFailure = $state<string>();
  #checkFailure = $state<string>();
  failure = $derived(this.#runFailure ?? this.#checkFailure);
  isRunning = $state(false);
  waiting = $derived(this.status?.differences.filter(needsTheUser).length ?? 0);
  #decisions: Partial<Record<string, Decision>> = {};
  #running: Promise<unknown> = Promise.resolve();
  readonly #app: App;
  readonly #catchUp: () => Promise<void>;

  constructor(app: App, catchUp: () => Promise<void>) {
    this.#app = app;
    this.#catchUp = catchUp;
  }

  /** Compares the two sides, without the network. */
  check = oneAtATime(async () => {
    try {
      this.status = (await ask({ ask: "homeStatus" })) ?? undefined;
      this.#checkFailure = undefined;
    } catch (thrown) {
      this.status = undefined;
      this.#checkFailure = asFailure(thrown).message;
    }
  });

  /** With a `place`, that is the one from now on. Resolves to whether the sync ran to its end. */
  run(wishes: Partial<Wishes> = {}, place: string | null = null): Promise<boolean> {
    return this.#inTurn({ ...NO_WISHES, ...wishes }, place, false);
  }

  /** A skill can wait for one thing after another, so what was decided about the same states still holds. */
  decide(id: string, news: Partial<Decision> & { token: string }): Promise<boolean> {
    const earlier = this.#decisions[id]?.token === news.token ? this.#decisions[id] : undefined;
    const decision = { side: null, files: {}, accepts: false, ...earlier, ...news };
    this.#decisions = { ...this.#decisions, [id]: decision };
    return this.run({ decisions: { [id]: decision } });
  }

  async runUnattended(): Promise<void> {
    await this.#inTurn(NO_WISHES, null, true);
  }

  #inTurn(wishes: Wishes, place: string | null, unattended: boolean): Promise<boolean> {
    const turn = this.#running.then(() => this.#sync(wishes, place, unattended));
    this.#running = turn;
    return turn;
  }

  async #sync(wishes: Wishes, place: string | null, unattended: boolean): Promise<boolean> {
    this.isRunning = true;
    try {
      const { changes, given, warnings, status } = await ask({ ask: "syncHome", place, wishes, unattended });
      this.status = status;
      this.#runFailure = this.#checkFailure = undefined;
      await this.#catchUp();
      const sent = t("Sent {total, plural, one {# skill} other {# skills}} to {place}", {
        total: given,
        place: status.place,
      });
      this.#app.tell([
        ...changes.map(({ summary }) => summary),
        ...(given > 0 && !unattended ? [sent] : []),
        ...warnings.map(({ message }) => message),
      ]);
      return true;
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      this.#runFailure = kind === "cancelled" ? undefined : message;
      return false;
    } finally {
      this.isRunning = false;
    }
  }

  async cancel(): Promise<void> {
    await this.#app.attempt(ask({ ask: "cancelSync" }));
  }

  /** For a place that is no longer the one. */
  forget(): void {
    this.status = this.#runFailure = this.#checkFailure = undefined;
  }
}
