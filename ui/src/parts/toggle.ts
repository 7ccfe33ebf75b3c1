/** Takes `value` out of the set if it is there, and puts it in if not. */
export function toggle<T>(set: Set<T>, value: T): void {
  if (set.has(value)) set.delete(value);
  else set.add(value);
}
