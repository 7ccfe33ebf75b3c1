// Jobs of asking a model or an agent. They and their answers stay while the user looks elsewhere.
import { asFailure, ask } from "../backend";
import type { Answers, Request } from "../backend";

const LOOK_EVERY_MS = 200;

type Kind = "tryRequest" | "testExamples" | "draftExamples" | "rewrite";
type RequestOf<K extends Kind> = Extract<Request, { ask: K }>;

let lastNumber = 0;

/** One job: its progress, its answer or its failure, and the way to stop it. */
export class Job<K extends Kind = Kind> {
  isRunning = $state(false);
  wasStopped = $state(false);
  done = $state(0);
  total = $state(0);
  failure = $state<string>();
  /** What the user has typed for it. */
  typed = $state("");
  /** What was asked last. */
  request = $state.raw<RequestOf<K>>();
  answer = $state.raw<Answers[K]>();
  #number = 0;

  constructor(private readonly trials: Trials) {}

  async run(request: (job: number) => RequestOf<K>): Promise<void> {
    if (this.isRunning) return;
    this.#number = ++lastNumber;
    const asked = request(this.#number);
    this.request = asked;
    this.isRunning = true;
    this.wasStopped = false;
    this.answer = undefined;
    this.failure = undefined;
    this.done = 0;
    this.total = 0;
    this.trials.running = [...this.trials.running, this];
    const timer = setInterval(() => void this.#look(), LOOK_EVERY_MS);
    try {
      this.answer = (await ask(asked)) as Answers[K];
    } catch (thrown) {
      const { kind, message } = asFailure(thrown);
      if (kind === "cancelled") this.wasStopped = true;
      else this.failure = message;
    }
    clearInterval(timer);
    this.isRunning = false;
    this.trials.running = this.trials.running.filter((job) => job !== this);
    this.trials.onend();
  }

  async #look(): Promise<void> {
    const [done, total] = await ask({ ask: "trialProgress", job: this.#number });
    this.done = done;
    this.total = total;
  }

  cancel = (): void => {
    if (this.isRunning) void ask({ ask: "cancelTrial", job: this.#number });
  };
}

export class Trials {
  running = $state.raw<Pick<Job, "done" | "total" | "cancel">[]>([]);
  #jobs: Record<string, unknown> = {};

  constructor(readonly onend: () => void) {}

  /** The same job each time for the same kind and subject. */
  job<K extends Kind>(kind: K, ...subject: unknown[]): Job<K> {
    return (this.#jobs[JSON.stringify([kind, ...subject])] ??= new Job<K>(this)) as Job<K>;
  }
}
