import { Injectable } from '@nestjs/common';
import type { NewToken, SignInLink } from '#contracts';
import { Database } from '../database/database.ts';
import { ApiError } from '../http/api-error.ts';
import { AccessService } from './access.service.ts';
import type { Member } from './caller.ts';
import { hashToken } from './token-text.ts';
import { DAY_MS, TokensService } from './tokens.service.ts';

export const BROWSER_MS = 30 * DAY_MS;

/** Lets a browser act as a token, without ever holding that token. */
@Injectable()
export class SignInService {
  constructor(
    private readonly db: Database,
    private readonly access: AccessService,
    private readonly tokens: TokensService,
  ) {}

  async link({ tokenId, name, role, farmAdmin, project }: Member): Promise<SignInLink> {
    await this.db.token.deleteMany({ where: { kind: { not: 'api' }, expiresAt: { lt: new Date() } } });
    const expiresAt = new Date(Date.now() + DAY_MS);
    const projectId = farmAdmin ? null : project.id;
    const { token } = await this.tokens.issue({
      kind: 'sign_in',
      parentId: tokenId,
      name,
      role,
      projectId,
      expiresAt,
    });
    // After the #, the code reaches no server's log.
    return { path: `/sign-in/#${token}`, expires_at: expiresAt.toISOString() };
  }

  async signIn(code: string): Promise<NewToken> {
    const token = await this.access.find(code.trim());
    const spent =
      token?.kind === 'sign_in' && (await this.db.token.deleteMany({ where: { id: token.id } })).count === 0;
    if (!token || spent || token.role === 'host') {
      throw new ApiError(
        401,
        'unauthenticated',
        'That link or token is used up, expired or unknown. "tapfarm dashboard" prints a new link',
      );
    }
    const { name, role, projectId } = token;
    const expiresAt = new Date(Date.now() + BROWSER_MS);
    return this.tokens.issue({
      kind: 'browser',
      parentId: token.parentId ?? token.id,
      name,
      role,
      projectId,
      expiresAt,
    });
  }

  async signOut(cookie: string): Promise<void> {
    await this.db.token.deleteMany({ where: { kind: 'browser', hash: hashToken(cookie) } });
  }
}
