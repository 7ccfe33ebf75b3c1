import { asFailure, ask } from "../backend";
import type { Answers, Failure, Request } from "../backend";
import type { Answer } from "../parts/answer";
import { oneAtATime } from "../parts/one-at-a-time";

/** An answer that takes time and that several parts of the window show. The latest stays while the next is on its way. */
export class Slow<R extends Request> implements Answer<Answers[R["ask"]]> {
  value = $state.raw<Answers[R["ask"]]>();
  failure = $state.raw<Failure>();
  readonly #request: R;

  constructor(request: R) {
    this.#request = request;
  }

  refresh = oneAtATime(async () => {
    try {
      this.value = await ask(this.#request);
      this.failure = undefined;
    } catch (thrown) {
      this.value = undefined;
      this.failure = asFailure(thrown);
    }
  });
}
