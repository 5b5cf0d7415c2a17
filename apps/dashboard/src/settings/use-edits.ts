import { useState } from 'react';
import { isMapping } from '#contracts';

/** The merge patch that makes the one into the other. Nothing if they are the same. */
function changesBetween(old: unknown, next: unknown): unknown {
  if (isMapping(old) && next === undefined) return changesBetween(old, {});
  if (!isMapping(old) || !isMapping(next))
    return JSON.stringify(old) === JSON.stringify(next) ? undefined : (next ?? null);
  const changed = Object.keys({ ...old, ...next })
    .map((key) => [key, changesBetween(old[key], next[key])])
    .filter(([, change]) => change !== undefined);
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

interface Edits<Value, Patch> {
  value: Value;
  set: (change: Partial<Value>) => void;
  /** Only what was edited, so that saving undoes nothing that someone else has set meanwhile. */
  changes: Patch | undefined;
  reset: () => void;
}

/** Settings under edit. They follow the farm's until the first key is pressed. */
export function useEdits<Value extends object, Patch>(saved: Value): Edits<Value, Patch> {
  const [draft, setDraft] = useState<{ from: Value; value: Value }>();
  return {
    value: draft?.value ?? saved,
    set: (change) =>
      setDraft((old) => ({ from: old?.from ?? saved, value: { ...(old?.value ?? saved), ...change } })),
    changes: draft && (changesBetween(draft.from, draft.value) as Patch | undefined),
    reset: () => setDraft(undefined),
  };
}
