import { DAY_MS } from '#contracts';
import type { Host, Token } from '../database/generated/client.ts';

const NOTICE_MS = 30 * DAY_MS;

/** When the token that its device agent last dialled with expires, if that is one of these. */
export function expiryOf({ tokenId }: Host, tokens: Token[]): Date | null {
  return tokens.find(({ id }) => id === tokenId)?.expiresAt ?? null;
}

/** What to tell of a token in its last days, since its host stops when it expires. */
export function noticeOf(host: string, expiresAt: Date | null): string | undefined {
  if (expiresAt === null || expiresAt.getTime() - Date.now() > NOTICE_MS) return undefined;
  return `The token of ${host} expires at ${expiresAt.toISOString()}. Restart its device agent with a new one, from "tapfarm hosts rotate ${host}"`;
}
