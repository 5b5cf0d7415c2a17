import { Injectable } from '@nestjs/common';
import { describeDuration, type Lease, type LeaseRequest } from '#contracts';
import type { Member } from '../access/caller.ts';
import { Bus } from '../bus/bus.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import { defaultsOf } from '../defaults/stored.ts';
import { toDevice } from '../device-state/device-view.ts';
import { asRow, DEVICES, FITS, isIdle, type Want } from '../device-state/fit.ts';
import { DevicesService } from '../devices/devices.service.ts';
import { Dispatcher } from '../dispatch/dispatcher.ts';
import { endLease } from '../endings/end-lease.ts';
import { handBack, OWED, UNDER_WAY } from '../endings/hand-back.ts';
import { Announcer } from '../events/announcer.ts';
import {
  EXPLORATION_SHAPE,
  type ExplorationRow,
  goalOf,
  idleAtOf,
  named,
  readExploration,
  requireHolder,
  whyAway,
} from '../exploration-state/exploration-view.ts';
import { ApiError } from '../http/api-error.ts';
import { PluginsService } from '../plugins/plugins.service.ts';
import { whyBarred } from '../pools/reach.ts';

const DEFAULT_IDLE_MS = 300_000;

function toLease(row: ExplorationRow, { tokenId }: Member): Lease {
  const { id, device, holder, projectId } = row;
  return {
    id,
    fence: device.fence,
    holder,
    key: row.tokenId === tokenId ? row.key : null,
    device: toDevice(device, projectId),
    idle_at: idleAtOf(row)?.toISOString() ?? null,
  };
}

/** The open exploration behind a caller's lease. */
export async function findLeased(tx: Transaction, member: Member, id: string): Promise<ExplorationRow> {
  const row = await readExploration(tx, named(member, id));
  if (row?.endedAt === null) return row;
  throw new ApiError(
    404,
    'no_lease',
    row
      ? `There is no such lease any more. ${row.endReason}. Exploration ${row.number} keeps what was done; take a new lease to go on`
      : 'There is no such lease. It may have been released, or left idle too long; take a new one',
  );
}

async function heldUnder(tx: Transaction, member: Member, key: string): Promise<ExplorationRow | undefined> {
  const where = { projectId: member.project.id, tokenId: member.tokenId, key, endedAt: null };
  const held = await tx.exploration.findFirst({ where, orderBy: { number: 'desc' }, select: { id: true } });
  return held ? readExploration(tx, held) : undefined;
}

async function fits(tx: Transaction, deviceId: string, want: Want): Promise<boolean> {
  const rows = await tx.$queryRaw<
    unknown[]
  >`SELECT 1 FROM ${DEVICES}, ${asRow(want)} WHERE d.id = ${deviceId}::uuid AND ${FITS}`;
  return rows.length > 0;
}

/**
 * Leases that a person or a program holds. To its holder, one lasts as long as its exploration. To the device
 * agent, it is a new one each time that the device comes back from a goal.
 */
@Injectable()
export class LeasesService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly devices: DevicesService,
    private readonly plugins: PluginsService,
    private readonly dispatcher: Dispatcher,
    private readonly announcer: Announcer,
  ) {}

  async acquire(member: Member, request: LeaseRequest): Promise<Lease> {
    const { device = {}, name, key, idle_ms: idleMs = DEFAULT_IDLE_MS } = request;
    const { plugins, execution_target: target } = request;
    const granted = await this.plugins.grant({ steps: [], plugins, execution_target: target }, []);
    const usual = target === 'computer' ? undefined : (await defaultsOf(this.db, member.project.id)).device;
    const want = await this.devices.resolve(
      member.project.id,
      { ...usual, ...device },
      { ...request, plugins: granted },
    );
    let replaced: string | undefined;
    const row = await transition(this.db, async (tx) => {
      const held = key === undefined ? undefined : await heldUnder(tx, member, key);
      const isParticular = (request.device ?? target ?? plugins) !== undefined;
      if (held && (!isParticular || (await fits(tx, held.deviceId, want)))) {
        if (plugins) await tx.exploration.updateMany({ where: { id: held.id }, data: { plugins } });
        return held;
      }
      if (held && goalOf(held))
        throw new ApiError(
          409,
          'goal_running',
          `Exploration ${held.number} has a goal on ${held.device.serial}. End that first`,
        );
      const barred = await whyBarred(tx, member.project.id, want);
      if (barred !== undefined) throw new ApiError(409, 'no_device', barred);
      replaced = held?.id;
      const [idle] = await tx.$queryRaw<{ id: string }[]>`
        SELECT d.id FROM ${DEVICES}, ${asRow(want)} WHERE ${FITS} AND ${isIdle()} AND d."explorationId" IS NULL
        ORDER BY d."leasedAt" NULLS FIRST LIMIT 1`;
      if (!idle) return undefined;
      const holder = { projectId: member.project.id, holder: member.name, tokenId: member.tokenId };
      const { id } = await tx.exploration.create({
        data: {
          ...holder,
          name,
          key,
          plugins,
          deviceId: idle.id,
          idleMs,
          idleAt: new Date(Date.now() + idleMs),
        },
      });
      await tx.device.updateMany({ where: { id: idle.id }, data: { explorationId: id } });
      await handBack(tx, id);
      return findLeased(tx, member, id);
    });
    if (!row) {
      const why = await this.devices.whyNoneFits(member.project.id, want);
      throw new ApiError(
        409,
        why ? 'no_device' : 'busy',
        why ?? 'Every device that fits is busy or unavailable. Try again later',
      );
    }
    if (replaced) await this.#end(replaced, member.name, () => `${member.name} took another device`);
    this.bus.publish('events', 'all', { type: 'devices' });
    this.announcer.exploration(row.projectId, row.id);
    return toLease(row, member);
  }

  async list(member: Member): Promise<Lease[]> {
    const where = { projectId: member.project.id, endedAt: null };
    return (await this.db.exploration.findMany({ where, orderBy: { id: 'asc' }, ...EXPLORATION_SHAPE })).map(
      (row) => toLease(row, member),
    );
  }

  async release(member: Member, id: string): Promise<void> {
    const row = await findLeased(this.db, member, id);
    if (member.role !== 'admin') requireHolder(member, row);
    await this.#end(row.id, member.name, () => `${member.name} released it`);
  }

  /** Ends those whose holder has gone quiet or lost its token, and gives the rest any device that a goal has let go of. */
  async reconcile(): Promise<void> {
    const select = { id: true };
    const quiet = { endedAt: null, idleAt: { lt: new Date() }, goals: { none: UNDER_WAY } };
    for (const { id } of await this.db.exploration.findMany({ where: quiet, select }))
      await this.#end(id, 'the farm', whyLapsed);
    const orphans = await this.db.$queryRaw<{ id: string }[]>`
      SELECT e.id FROM "Exploration" e JOIN "Token" t ON t.id = e."tokenId"
      WHERE e."endedAt" IS NULL AND (t."revokedAt" IS NOT NULL OR t."expiresAt" < ${new Date()})`;
    for (const { id } of orphans) await this.#end(id, 'the farm', () => 'Its token was revoked, or expired');
    for (const { id } of await this.db.exploration.findMany({ where: OWED, select })) {
      await transition(this.db, (tx) => handBack(tx, id));
      this.bus.publish('events', 'all', { type: 'devices' });
    }
  }

  /** Ends it if `why` still gives a reason. The device stays busy until its device agent says that it has let go. */
  async #end(id: string, by: string, why: (row: ExplorationRow) => string | undefined): Promise<void> {
    const ended = await transition(this.db, async (tx) => {
      const row = await readExploration(tx, { id, endedAt: null });
      const endReason = row ? why(row) : undefined;
      if (!row || endReason === undefined) return undefined;
      await endLease(tx, row, by, endReason);
      return row;
    });
    if (!ended) return;
    const [{ hostId, lease }, goal] = [ended.device, goalOf(ended)];
    if (lease) this.bus.publish('host', hostId, { type: 'stop', lease_id: lease.id });
    if (goal) this.announcer.task(goal.id);
    this.announcer.exploration(ended.projectId, id);
    this.bus.publish('events', 'all', { type: 'devices' });
    this.dispatcher.wake();
  }
}

function whyLapsed(row: ExplorationRow): string | undefined {
  if ((idleAtOf(row)?.getTime() ?? Infinity) > Date.now()) return undefined;
  const [idle, away] = [`It was idle for ${describeDuration(row.idleMs)}`, whyAway(row)];
  return away === undefined ? idle : `${idle}, and ${away}`;
}
