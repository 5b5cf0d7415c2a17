import { Injectable } from '@nestjs/common';
import {
  DAY_MS,
  DEFAULT_GRACE_MINUTES,
  type Host,
  HOST_TOKEN_DAYS,
  type HostDrain,
  type HostList,
  type HostRequest,
  type NewToken,
  type RotationRequest,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { stillGood } from '../access/token-fate.ts';
import { TokensService } from '../access/tokens.service.ts';
import { Bus } from '../bus/bus.ts';
import { ApiConfig } from '../config.ts';
import { Database, transition } from '../database/database.ts';
import { Prisma } from '../database/generated/client.ts';
import { isConnected } from '../device-state/device-view.ts';
import { forgetDevices } from '../devices/inventory.service.ts';
import { Dispatcher } from '../dispatch/dispatcher.ts';
import { QueueUsers } from '../dispatch/queue-users.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { hostsInReach } from '../pools/reach.ts';
import { toHost } from './host-view.ts';
import { HostsService } from './hosts.service.ts';

const HELD = { OR: [{ lease: { isNot: null } }, { explorationId: { not: null } }] };

/** What a farm admin does with hosts and their tokens. */
@Injectable()
export class HostAdminService {
  constructor(
    private readonly config: ApiConfig,
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly tokens: TokensService,
    private readonly hosts: HostsService,
    private readonly users: QueueUsers,
    private readonly dispatcher: Dispatcher,
  ) {}

  /** Others than a farm admin see the hosts of their project's devices, and no tokens. */
  async list({ farmAdmin, project }: Member): Promise<HostList> {
    const hosts = await this.#read(farmAdmin ? {} : await hostsInReach(this.db, project.id));
    return {
      hosts: farmAdmin ? hosts : hosts.map((host) => ({ ...host, tokens: [] })),
      version: this.config.version,
    };
  }

  async add(
    { name, expires_in_days: days = HOST_TOKEN_DAYS }: HostRequest,
    maker: Member,
  ): Promise<NewToken> {
    const expiresAt = days === null ? null : new Date(Date.now() + days * DAY_MS);
    const hostId = await this.hosts.ensure(name);
    const token = await this.tokens.issueBy(maker, { name: `host ${name}`, role: 'host', hostId, expiresAt });
    this.#announce();
    return token;
  }

  /** The earlier tokens get a grace, so that the device agent can finish its work and start again with the new one. */
  async rotate(id: string, request: RotationRequest, maker: Member): Promise<NewToken> {
    const { name, tokens } = await this.#revocable(id);
    const token = await this.add({ name, expires_in_days: request.expires_in_days }, maker);
    const graceMs = (request.grace_minutes ?? DEFAULT_GRACE_MINUTES) * 60_000;
    const end = new Date(Date.now() + graceMs);
    const longer = tokens.filter(({ expires_at: at }) => at === null || new Date(at) > end);
    await this.#end(longer, graceMs === 0 ? { revokedAt: end } : { expiresAt: end });
    return token;
  }

  /** Its attempts end when their leases run out, since it may be a while in stopping them. */
  async revoke(id: string): Promise<Host> {
    await this.#end((await this.#revocable(id)).tokens, { revokedAt: new Date() });
    return this.#find(id);
  }

  /** With null, it is back in service. */
  async drain(id: string, drain: HostDrain | null): Promise<Host> {
    await this.#find(id);
    // So that no lease that was decided before this is granted after it.
    await transition(this.db, async (tx) => {
      await tx.host.update({ where: { id }, data: { drained: drain ?? Prisma.DbNull } });
      // It may be restored before it has started again. To its tasks, it has been away only from now.
      if (!drain) await tx.device.updateMany({ where: { hostId: id }, data: { lostAt: new Date() } });
    });
    this.#announce();
    this.dispatcher.wake();
    return this.#find(id);
  }

  /** Its devices stay in the history of their attempts. If it is added again, they are as new. */
  async remove(id: string): Promise<void> {
    const { name, own, connected, tokens } = await this.#find(id);
    if (own && connected) throw ownHost(name);
    await transition(this.db, async (tx) => {
      if (connected && (await tx.device.count({ where: { hostId: id, ...HELD } })) > 0) {
        const remedy = `Run "tapfarm hosts drain ${name} --wait" first, or to stop it at once, "tapfarm hosts revoke ${name}"`;
        throw new ApiError(409, 'host_busy', `${name} still has work. ${remedy}`);
      }
      const blank = { connectionId: null, drained: Prisma.DbNull, plugins: [], readyPlugins: [] };
      await tx.host.update({ where: { id }, data: { ...blank, removedAt: new Date() } });
      await forgetDevices(tx, id);
    });
    // The token of a "tapfarm up" could never be made again.
    await this.#end(own ? [] : tokens, { revokedAt: new Date() });
  }

  async #end(tokens: Host['tokens'], data: { revokedAt: Date } | { expiresAt: Date }): Promise<void> {
    const ids = tokens.map(({ id }) => id);
    await this.db.token.updateMany({ where: { id: { in: ids } }, data });
    for (const id of ids) this.bus.publish('access', id, 'changed');
    await this.users.sweep();
    this.#announce();
  }

  #announce(): void {
    this.bus.publish('events', 'all', { type: 'devices' });
  }

  async #revocable(id: string): Promise<Host> {
    const host = await this.#find(id);
    if (host.own) throw ownHost(host.name);
    return host;
  }

  async #find(id: string): Promise<Host> {
    const [host] = await this.#read({ id });
    if (!host) throw notFound(`host ${id}`);
    return host;
  }

  async #read(where: Prisma.HostWhereInput): Promise<Host[]> {
    const rows = await this.db.host.findMany({
      where: { ...where, removedAt: null },
      include: {
        tokens: { where: stillGood(), orderBy: { id: 'asc' } },
        _count: { select: { devices: { where: HELD } } },
      },
      orderBy: { name: 'asc' },
    });
    return rows.map(({ tokens, _count: { devices: held }, ...row }) => {
      const derived = tokens.find((token) => this.tokens.isDerived(token));
      const issued = tokens.filter((token) => token !== derived);
      // When its farm has moved, it joins with an issued token, and is then a host like any other.
      const own =
        derived !== undefined &&
        (row.tokenId ?? derived.id) === derived.id &&
        (issued.length === 0 || isConnected(row));
      return toHost(row, { tokens: own ? tokens : issued, held, own, farmVersion: this.config.version });
    });
  }
}

function ownHost(name: string): ApiError {
  return new ApiError(
    409,
    'own_host',
    `${name} is the host of a "tapfarm up", and its token comes from the farm's key. Stop that, or drain the host`,
  );
}
