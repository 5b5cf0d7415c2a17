import { Injectable } from '@nestjs/common';
import {
  DAY_MS,
  DEFAULT_TOKEN_DAYS,
  type NewToken,
  type Token,
  type TokenFate,
  type TokenList,
  type TokenRequest,
} from '#contracts';
import { Bus } from '../bus/bus.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Prisma, Token as TokenRow } from '../database/generated/client.ts';
import { ApiError, invalid, notFound } from '../http/api-error.ts';
import { FarmKey } from '../key/farm-key.ts';
import { type Member, signatureOf } from './caller.ts';
import { madeBy, revokeTokens, settleTokens } from './token-fate.ts';
import { hashToken, newTokenText } from './token-text.ts';

type Grant = Omit<Prisma.TokenCreateManyInput, 'hash'>;

function toToken({ id, name, role, scope, projectId, createdBy, createdAt, expiresAt }: TokenRow): Token {
  return {
    id,
    name,
    role,
    scope,
    farm_admin: role === 'admin' && projectId === null,
    created_by: createdBy,
    created_at: createdAt.toISOString(),
    expires_at: expiresAt?.toISOString() ?? null,
  };
}

@Injectable()
export class TokensService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly key: FarmKey,
  ) {}

  /** The token of the operator, or of a host in the API's own process. It is worked out from the key, and so not kept. */
  derived(hostId?: string | null): string {
    return `tf_${this.key.derive(hostId ? `host ${hostId}` : 'operator').toString('base64url')}`;
  }

  async issue(grant: Grant, tx: Transaction = this.db): Promise<NewToken> {
    const token = newTokenText();
    return { ...toToken(await tx.token.create({ data: { ...grant, hash: hashToken(token) } })), token };
  }

  /** The maker is judged again in a transition, so that no token slips past a change to their access. */
  issueBy(member: Member, grant: Grant): Promise<NewToken> {
    const { projectId } = grant;
    const admins: Prisma.PersonWhereInput[] = [
      { farmAdmin: true },
      ...(projectId ? [{ roles: { some: { projectId, role: 'admin' as const } } }] : []),
    ];
    return transition(this.db, async (tx) => {
      const maker = await tx.token.findFirst({
        where: { id: member.tokenId, revokedAt: null, OR: [{ personId: null }, { person: { OR: admins } }] },
      });
      if (!maker) throw new ApiError(403, 'forbidden', 'You are no longer an admin here');
      const sponsorId = maker.personId ?? maker.sponsorId;
      return this.issue({ ...grant, createdBy: signatureOf(member), sponsorId, makerId: maker.id }, tx);
    });
  }

  /** Makes a token that was chosen elsewhere good, unless it is known already: a revoked one stays revoked. */
  async adopt(text: string, grant: Grant): Promise<void> {
    await this.db.token.createMany({ data: { ...grant, hash: hashToken(text) }, skipDuplicates: true });
  }

  async create(
    member: Member,
    { name, role, scope, expires_in_days: days }: TokenRequest,
  ): Promise<NewToken> {
    if (name.includes('@'))
      throw invalid([
        { path: ['name'], message: 'Leave out the @. In the audit log it would pass for a person' },
      ]);
    const { expiresAt: latest } = await this.db.token.findUniqueOrThrow({ where: { id: member.tokenId } });
    const asked = days === null ? Infinity : Date.now() + (days ?? DEFAULT_TOKEN_DAYS) * DAY_MS;
    const ends = Math.min(asked, latest?.getTime() ?? Infinity);
    if (latest && days !== undefined && ends < asked) {
      const message = `A token cannot outlive the one that makes it, which expires at ${latest.toISOString()}. Ask for fewer days, or give none`;
      throw invalid([{ path: ['expires_in_days'], message }]);
    }
    return this.issueBy(member, {
      name,
      role,
      scope,
      expiresAt: ends === Infinity ? null : new Date(ends),
      projectId: member.project.id,
    });
  }

  async list(member: Member): Promise<TokenList['tokens']> {
    const rows = await this.db.token.findMany({ where: managedBy(member), orderBy: { id: 'asc' } });
    return rows.map((row) => ({
      ...toToken(row),
      revocable: row.id !== member.tokenId && !this.isDerived(row),
    }));
  }

  async revoke(member: Member, id: string, fate: TokenFate | undefined): Promise<void> {
    if (id === member.tokenId)
      throw new ApiError(409, 'own_token', 'A token cannot revoke itself. Use another admin token');
    const row = await this.db.token.findFirst({ where: { id, ...managedBy(member) } });
    if (!row) throw notFound('such token');
    if (this.isDerived(row))
      throw new ApiError(
        409,
        'farm_token',
        'The farm cannot start without this token. Only a holder of its secret key has it',
      );
    const made = await transition(this.db, async (tx) => {
      await revokeTokens(tx, [row]);
      return settleTokens(tx, member, await madeBy(tx, member, row.id), fate);
    });
    this.announce([row, ...made]);
  }

  /** Ends the streams of tokens that have been revoked, and a host's queue access. */
  announce(revoked: TokenRow[]): void {
    for (const { id } of revoked) this.bus.publish('access', id, 'changed');
    if (revoked.some(({ hostId }) => hostId)) this.bus.publish('access', 'hosts', 'changed');
  }

  isDerived({ hash, hostId }: TokenRow): boolean {
    return hash === hashToken(this.derived(hostId));
  }
}

function managedBy({ project, farmAdmin }: Member): Prisma.TokenWhereInput {
  return {
    kind: 'api',
    revokedAt: null,
    OR: [{ projectId: project.id }, ...(farmAdmin ? [{ projectId: null }] : [])],
  };
}
