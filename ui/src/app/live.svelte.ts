import { asFailure, ask } from "../backend";
import type { Answers, Failure, Request } from "../backend";
import { app } from "./state.svelte";

export interface Live<T> {
  /** The latest answer. It stays while the next one is on its way, so that nothing flickers. */
  readonly value: T | undefined;
  readonly failure: Failure | undefined;
}

/** The answer to a request, asked again whenever the request or the disk changes. */
export function live<R extends Request>(request: () => R | undefined): Live<Answers[R["ask"]]> {
  let value = $state.raw<Answers[R["ask"]]>();
  let failure = $state.raw<Failure>();
  const asked = $derived(JSON.stringify(request()) as string | undefined);
  $effect(() => {
    void app.revision;
    if (asked === undefined) {
      [value, failure] = [undefined, undefined];
      return;
    }
    let current = true;
    ask(JSON.parse(asked) as R).then(
      (answer) => current && ([value, failure] = [answer, undefined]),
      (thrown: unknown) => current && ([value, failure] = [undefined, asFailure(thrown)]),
    );
    return () => (current = false);
  });
  return {
    get value() {
      return value;
    },
    get failure() {
      return failure;
    },
  };
}
