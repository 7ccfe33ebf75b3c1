type Timer = ReturnType<typeof setTimeout>;

export interface Pause {
  /** Something has happened, so the pause starts over. */
  restart: () => void;
  cancel: () => void;
  isWaiting: () => boolean;
}

/** Runs `work` once nothing has happened for `pause` milliseconds, or after `longest` without such a pause. */
export function onPause(work: () => void, pause: number, longest: number): Pause {
  let quiet: Timer | undefined;
  let deadline: Timer | undefined;

  function cancel(): void {
    clearTimeout(quiet);
    clearTimeout(deadline);
    deadline = undefined;
  }

  function run(): void {
    cancel();
    work();
  }

  function restart(): void {
    clearTimeout(quiet);
    quiet = setTimeout(run, pause);
    deadline ??= setTimeout(run, longest);
  }

  return { restart, cancel, isWaiting: () => deadline !== undefined };
}
