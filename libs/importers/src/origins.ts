import type { Problem } from '#contracts';
import type { FileProblem } from './input-error.ts';

/** Places a problem with some part of a case. The problem's path starts at that part. */
export type Origin = (problem: Problem) => FileProblem;

const origins = new WeakMap<object, Origin>();

/** Remembers where a part was written, so that it can be placed in whichever case it ends up in. */
export function from<Part extends object>(origin: Origin, part: Part): Part {
  origins.set(part, origin);
  return part;
}

/** A changed copy of a part stands where the part was written. */
export function inPlaceOf<Part extends object>(part: Part, changed: Part): Part {
  const origin = origins.get(part);
  return origin ? from(origin, changed) : changed;
}

/** Asks the innermost part on the problem's path whose origin is known. */
export function locateIn(root: object, { path, message }: Problem): FileProblem {
  let found = { origin: origins.get(root)!, path };
  let part: unknown = root;
  for (const [depth, key] of path.entries()) {
    part = (part as Record<string, unknown>)[key];
    if (typeof part !== 'object' || part === null) break;
    const origin = origins.get(part);
    if (origin) found = { origin, path: path.slice(depth + 1) };
  }
  return found.origin({ path: found.path, message });
}
