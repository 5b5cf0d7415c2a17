import { digest } from '#contracts';
import { ApiError } from '../http/api-error.ts';

export function planRevisionOf(content: unknown): string {
  return digest(content, 16);
}

interface Edit {
  what: string;
  by: string;
  basedOn: string | undefined;
  before: unknown;
  after: unknown;
}

/** The same content is no conflict, so an edit whose answer was lost is safe to send again. */
export function refuseStale({ what, by, basedOn, before, after }: Edit): void {
  if (basedOn === undefined || [basedOn, planRevisionOf(after)].includes(planRevisionOf(before))) return;
  throw new ApiError(
    409,
    'stale',
    `${what} has changed since it was read, last by ${by}. Read it again, and redo the edit`,
  );
}
