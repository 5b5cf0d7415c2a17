const waiting = new WeakMap<object, (() => void)[]>();

/** Within a transition: runs once that is committed, and never if it is rolled back. */
export function afterCommit(tx: object, then: () => void): void {
  const queued = waiting.get(tx) ?? [];
  queued.push(then);
  waiting.set(tx, queued);
}

export function committed(tx: object): void {
  for (const then of waiting.get(tx) ?? []) then();
}
