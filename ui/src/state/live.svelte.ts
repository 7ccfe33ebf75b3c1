import { asFailure, ask } from "../backend";
import type { Answers, Failure, Request } from "../backend";
import type { Answer } from "../parts/answer";
import { useWorkspace } from "./context";

/**
 * The answer to a request, asked again whenever the request or the disk changes. The latest answer stays while the
 * next is on its way, so that nothing flickers. Call it while a component is being set up.
 */
export function live<R extends Request>(request: () => R | undefined): Answer<Answers[R["ask"]]> {
  const workspace = useWorkspace();
  let value = $state.raw<Answers[R["ask"]]>();
  let failure = $state.raw<Failure>();
  const asked = $derived(JSON.stringify(request()) as string | undefined);

  function show(answer?: Answers[R["ask"]], failed?: Failure): void {
    value = answer;
    failure = failed;
  }

  $effect(() => {
    void workspace.revision;
    if (asked === undefined) {
      show(undefined);
      return;
    }
    let isCurrent = true;
    ask(JSON.parse(asked) as R).then(
      (answer) => {
        if (isCurrent) show(answer);
      },
      (thrown: unknown) => {
        if (isCurrent) show(undefined, asFailure(thrown));
      },
    );
    return () => (isCurrent = false);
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
