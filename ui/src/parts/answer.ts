import type { Failure } from "../backend";

/** What the backend has said to a request so far. With neither part, the answer is on its way. */
export interface Answer<T> {
  readonly value: T | undefined;
  readonly failure: Failure | undefined;
}
