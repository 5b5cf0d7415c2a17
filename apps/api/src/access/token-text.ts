import { createHash, randomBytes } from 'node:crypto';

export function newTokenText(): string {
  return `tf_${randomBytes(32).toString('base64url')}`;
}

/** Only this is stored. A token is random, so a slow hash would add nothing. */
export function hashToken(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
