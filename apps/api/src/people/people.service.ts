import { Injectable } from '@nestjs/common';
import { canonical, type PassLink, type Person, Role, type TokenFate } from '#contracts';
import type { Member } from '../access/caller.ts';
import { settleTokens } from '../access/token-fate.ts';
import { TokensService } from '../access/tokens.service.ts';
import { Bus } from '../bus/bus.ts';
import { ApiConfig } from '../config.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { LeasesService } from '../leases/leases.service.ts';
import { giveRole } from './admission.ts';
import { issuePass } from './passes.ts';
import { sponsoredBy } from './sponsored-tokens.ts';

const include = { roles: { include: { project: true, inviter: true } } } satisfies Prisma.PersonInclude;
type Row = Prisma.PersonGetPayload<{ include: typeof include }>;

/** Whose access changes, and what is to become of the tokens that they made. */
interface Target {
  id: string;
  tokens?: TokenFate;
}

function seenBy({ farmAdmin, project }: Member): Prisma.PersonWhereInput {
  return { removedAt: null, ...(!farmAdmin && { roles: { some: { projectId: project.id } } }) };
}

/** Whoever holds a reset link becomes that person, so it must open nothing that its maker lacks. */
function mayReset(member: Member, { id, farmAdmin, identity, roles }: Row): boolean {
  if (id === member.person?.id) return false;
  return member.farmAdmin || (!farmAdmin && identity === null && roles.length === 1);
}

/** No email is verified, so an account may be that of whichever admin invited it. Only a link reaches the person. */
function needsInvitation(what: string): ApiError {
  return new ApiError(
    409,
    'needs_invitation',
    `${what} is given only by an invitation. Hand its link to the person`,
  );
}

function toPerson(member: Member, row: Row): Person {
  const seen = row.roles.filter(({ projectId }) => member.farmAdmin || projectId === member.project.id);
  const roles = new Map(seen.map(({ project, role }) => [project.name, Role.parse(role)]));
  const inviters = seen.flatMap(({ invitedBy: name, inviter }) =>
    name === null ? [] : { name, revoked: inviter?.revokedAt !== null },
  );
  return {
    id: row.id,
    email: row.email,
    name: row.name,
    role: roles.get(member.project.name) ?? null,
    roles: Object.fromEntries(roles),
    farm_admin: row.farmAdmin,
    password: row.passwordHash !== null,
    oidc: row.identity !== null,
    may_reset: mayReset(member, row),
    signed_in_at: row.signedInAt?.toISOString() ?? null,
    invited_by: [...new Map(inviters.map((each) => [canonical(each), each])).values()],
  };
}

/** What admins do to people. */
@Injectable()
export class PeopleService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly config: ApiConfig,
    private readonly leases: LeasesService,
    private readonly tokens: TokensService,
  ) {}

  async list(member: Member): Promise<Person[]> {
    const rows = await this.db.person.findMany({ where: seenBy(member), include, orderBy: { email: 'asc' } });
    return rows.map((row) => toPerson(member, row));
  }

  setRole(member: Member, target: Target, role: Role): Promise<void> {
    const projectId = member.project.id;
    return this.#change(member, target, 'rights', async (tx, person) => {
      if (!person.roles.some((held) => held.projectId === projectId))
        throw needsInvitation('A first role in a project');
      await giveRole(tx, person, projectId, role);
    });
  }

  dropRole(member: Member, target: Target): Promise<void> {
    return this.#change(member, target, 'rights', async (tx, { id, email }) => {
      await tx.pass.deleteMany({ where: { email, projectId: member.project.id } });
      const { count } = await tx.membership.deleteMany({
        where: { personId: id, projectId: member.project.id },
      });
      if (count === 0) throw notFound(`role of theirs in the project "${member.project.name}"`);
    });
  }

  setFarmAdmin(member: Member, target: Target, farmAdmin: boolean): Promise<void> {
    return this.#change(member, target, 'rights', async (tx, { id, ...person }) => {
      if (farmAdmin === person.farmAdmin) return;
      if (farmAdmin) throw needsInvitation('The rank of farm admin');
      await tx.person.update({ where: { id }, data: { farmAdmin } });
      await tx.pass.deleteMany({
        where: { maker: { personId: id }, OR: [{ farmAdmin: true }, { kind: 'reset' }] },
      });
    });
  }

  remove(member: Member, target: Target): Promise<void> {
    return this.#change(member, target, 'account', async (tx, { id, email }) => {
      await tx.person.update({
        where: { id },
        data: { removedAt: new Date(), passwordHash: null, farmAdmin: false },
      });
      await tx.membership.deleteMany({ where: { personId: id } });
      await tx.pass.deleteMany({ where: { email } });
      await tx.token.deleteMany({ where: { personId: id } });
    });
  }

  /** Shuts out whoever has the account now, by every way in. */
  reset(member: Member, target: Target): Promise<PassLink> {
    return this.#change(member, target, 'account', async (tx, person) => {
      const { id } = person;
      if (!mayReset(member, person))
        throw new ApiError(
          403,
          'forbidden',
          'This account reaches beyond the project, or has single sign-on. Ask a farm admin',
        );
      await tx.person.update({ where: { id }, data: { passwordHash: null, identity: null } });
      await tx.token.deleteMany({ where: { personId: id } });
      // A link names its project, which must be one of theirs.
      const own = person.roles.find(({ projectId }) => projectId === member.project.id) ?? person.roles[0];
      const maker = { ...member, project: own?.project ?? member.project };
      return issuePass(tx, this.config, maker, { kind: 'reset', email: person.email });
    });
  }

  /** Makes a change, and then takes away what the person may no longer have: open links, streams, leases and tokens. */
  async #change<Result>(
    member: Member,
    { id, tokens: fate }: Target,
    loses: 'rights' | 'account',
    work: (tx: Transaction, person: Row) => Promise<Result>,
  ): Promise<Result> {
    if (id === member.person?.id)
      throw new ApiError(409, 'yourself', 'You cannot change your own access. Ask another admin');
    const { result, revoked, tokenId, lost } = await transition(this.db, async (tx) => {
      const person = await tx.person.findFirst({ where: { id, ...seenBy(member) }, include });
      if (!person) throw notFound('such person');
      const own = { personId: id, kind: 'person' as const };
      const holder = await tx.token.findFirst({ where: own });
      const backed = (await sponsoredBy(tx, member, id)).flatMap((token) => (token.backed ? token.id : []));
      const made = await work(tx, person);
      const atStake = (await sponsoredBy(tx, member, id)).filter(
        (token) => loses === 'account' || (!token.backed && backed.includes(token.id)),
      );
      const done = {
        result: made,
        revoked: await settleTokens(tx, member, atStake, fate),
        tokenId: holder?.id,
      };
      if (!holder) return { ...done, lost: [] };

      const kept = (await tx.token.count({ where: own })) > 0;
      const farmAdmin = (await tx.person.count({ where: { id, farmAdmin: true } })) > 0;
      if (kept && farmAdmin) return { ...done, lost: [] };
      const without = (roles: Role[]): Prisma.ProjectWhereInput => ({
        members: { none: { personId: id, role: { in: roles } } },
      });
      await tx.pass.deleteMany({ where: { makerId: holder.id, project: without(['admin']) } });
      const where = {
        tokenId: holder.id,
        endedAt: null,
        project: kept ? without(['tester', 'admin']) : undefined,
      };
      return { ...done, lost: await tx.exploration.findMany({ where, include: { project: true } }) };
    });
    this.tokens.announce(revoked);
    if (tokenId) this.bus.publish('access', tokenId, 'changed');
    for (const lease of lost) {
      await this.leases.release({ ...member, project: lease.project }, lease.id).catch((error: unknown) => {
        // It may have ended meanwhile.
        if (!(error instanceof ApiError)) throw error;
      });
    }
    return result;
  }
}
