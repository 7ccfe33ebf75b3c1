// One job of asking a model or an agent: its progress, its failure, and the way to stop it.
import { asFailure, ask } from "../../backend";
import type { Answers, Request } from "../../backend";

const LOOK_EVERY_MS = 200;

export class Job {
  isRunning = $state(false);
  done = $state(0);
  total = $state(0);
  failure = $state<string>();

  /** Resolves to nothing if it fails or is cancelled. */
  async run<R extends Request>(request: R): Promise<Answers[R["ask"]] | undefined> {
    if (this.isRunning) return undefined;
    this.isRunning = true;
    this.failure = undefined;
    this.done = 0;
    this.total = 0;
    const timer = setInterval(() => void this.#look(), LOOK_EVERY_MS);
    try {
      return await ask(request);
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      if (kind !== "cancelled") this.failure = message;
      return undefined;
    } finally {
      clearInterval(timer);
      this.isRunning = false;
    }
  }

  async #look(): Promise<void> {
    [this.done, this.total] = await ask({ ask: "trialProgress" });
  }

  cancel = (): void => {
    if (this.isRunning) void ask({ ask: "cancelTrial" });
  };
}
