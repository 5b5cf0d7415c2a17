import { Injectable } from '@nestjs/common';
import { DAY_MS, type SignInLink } from '#contracts';
import { Bus } from '../bus/bus.ts';
import { Database } from '../database/database.ts';
import { ApiError } from '../http/api-error.ts';
import { AccessService } from './access.service.ts';
import type { Note } from './audit-note.ts';
import type { Member } from './caller.ts';
import { outOfScope } from './scopes.ts';
import { hashToken } from './token-text.ts';
import { TokensService } from './tokens.service.ts';

export const BROWSER_MS = 30 * DAY_MS;

/** Lets a browser act as a token, without ever holding that token. */
@Injectable()
export class SignInService {
  constructor(
    private readonly db: Database,
    private readonly access: AccessService,
    private readonly tokens: TokensService,
    private readonly bus: Bus,
  ) {}

  async link({ tokenId, name, role, farmAdmin, project, person }: Member): Promise<SignInLink> {
    // A person's sign-in would never end if it could make the next.
    if (person) throw new ApiError(409, 'not_a_token', 'A person signs in with a password or single sign-on');
    await this.#dropExpired();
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

  async signIn(code: string): Promise<Note & { token: string }> {
    const token = await this.access.find(code.trim());
    const spent =
      token?.kind === 'sign_in' && (await this.db.token.deleteMany({ where: { id: token.id } })).count === 0;
    if (!token || spent || token.person || token.role === 'host') {
      throw new ApiError(
        401,
        'unauthenticated',
        'That link or token is used up, expired or unknown. "tapfarm dashboard" prints a new link',
      );
    }
    if (token.scope) throw outOfScope('A token with a scope cannot sign a browser in');
    await this.#dropExpired();
    const { name, role, projectId } = token;
    const expiresAt = new Date(Date.now() + BROWSER_MS);
    const parentId = token.parentId ?? token.id;
    const issued = await this.tokens.issue({ kind: 'browser', parentId, name, role, projectId, expiresAt });
    const project = projectId === null ? undefined : token.project?.name;
    return { token: issued.token, actor: { id: parentId, name }, project };
  }

  async signOut(cookie: string): Promise<void> {
    const where = { kind: 'browser' as const, hash: hashToken(cookie) };
    const ended = await this.db.token.findFirst({ where });
    await this.db.token.deleteMany({ where });
    if (ended?.parentId) this.bus.publish('access', ended.parentId, 'changed');
  }

  #dropExpired(): Promise<unknown> {
    return this.db.token.deleteMany({ where: { kind: { not: 'api' }, expiresAt: { lt: new Date() } } });
  }
}
