import { Injectable } from '@nestjs/common';
import type { Lease, LeaseRequest } from '#contracts';
import type { Member } from '../access/caller.ts';
import { Bus } from '../bus/bus.ts';
import { Database, transition } from '../database/database.ts';
import type { Prisma } from '../database/generated/client.ts';
import { toDevice, WITH_HOLDER } from '../devices/device-view.ts';
import { DevicesService } from '../devices/devices.service.ts';
import { asRow, DEVICES, FITS, isIdle } from '../devices/fit.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { grantLease, takeDevice } from './grant.ts';

const DEFAULT_IDLE_MS = 300_000;
const WITH_DEVICE = { device: { include: WITH_HOLDER } } as const;
export type LeaseRow = Prisma.LeaseGetPayload<{ include: typeof WITH_DEVICE }>;

function toLease({ id, device, fence, holder, idleAt, expiresAt, projectId }: LeaseRow): Lease {
  return {
    id,
    fence,
    holder,
    device: toDevice(device, projectId),
    idle_at: (idleAt ?? expiresAt).toISOString(),
  };
}

/** Leases that a person or a program holds, to drive a device step by step. */
@Injectable()
export class LeasesService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly devices: DevicesService,
  ) {}

  async acquire(
    member: Member,
    { device = {}, idle_ms: idleMs = DEFAULT_IDLE_MS }: LeaseRequest,
  ): Promise<Lease> {
    const want = await this.devices.resolve(member.project.id, device);
    const lease = await transition(this.db, async (tx) => {
      const [idle] = await tx.$queryRaw<{ id: string }[]>`
        SELECT d.id FROM ${DEVICES}, ${asRow(want)} WHERE ${FITS} AND ${isIdle()} ORDER BY d."leasedAt" NULLS FIRST LIMIT 1`;
      if (!idle) return undefined;
      const holder = { projectId: member.project.id, holder: member.name, tokenId: member.tokenId };
      return grantLease(tx, await takeDevice(tx, idle.id), {
        ...holder,
        idleMs,
        idleAt: new Date(Date.now() + idleMs),
      });
    });
    if (!lease) {
      const why = await this.devices.whyNoneFits(want);
      throw new ApiError(
        409,
        why ? 'no_device' : 'busy',
        why ?? 'Every device that fits is busy or unavailable. Try again later',
      );
    }
    this.bus.publish('events', 'all', { type: 'devices' });
    return toLease(await this.#find(member, lease.id));
  }

  async list(member: Member): Promise<Lease[]> {
    const where = { projectId: member.project.id, attemptId: null };
    return (await this.db.lease.findMany({ where, include: WITH_DEVICE, orderBy: { id: 'asc' } })).map(
      toLease,
    );
  }

  /** The lease, if the caller is the one who may drive its device. */
  async heldBy(member: Member, id: string): Promise<LeaseRow> {
    const lease = await this.#find(member, id);
    if (lease.tokenId !== member.tokenId)
      throw new ApiError(403, 'not_holder', `${lease.holder} holds this lease`);
    return lease;
  }

  async release(member: Member, id: string): Promise<void> {
    const lease = member.role === 'admin' ? await this.#find(member, id) : await this.heldBy(member, id);
    await this.#end(lease.id, lease.device.hostId, {});
  }

  /** Counts the lease as in use for `busyMs`, and as idle from then. */
  async touch({ id, idleMs }: LeaseRow, busyMs: number): Promise<void> {
    await this.db.lease.updateMany({
      where: { id },
      data: { idleAt: new Date(Date.now() + busyMs + (idleMs ?? 0)) },
    });
  }

  /** Ends those whose holder has gone quiet and, with `silentHosts`, those that their host no longer renews. */
  async endLapsed(silentHosts: boolean): Promise<void> {
    const past = { lt: new Date() };
    const lapsed = { attemptId: null, OR: [{ idleAt: past }, ...(silentHosts ? [{ expiresAt: past }] : [])] };
    for (const { id, device } of await this.db.lease.findMany({ where: lapsed, include: { device: true } })) {
      await this.#end(id, device.hostId, lapsed);
    }
  }

  /** The device stays busy until its device agent says that it has let go. */
  async #end(id: string, hostId: string, stillTrue: Prisma.LeaseWhereInput): Promise<void> {
    const { count } = await this.db.lease.deleteMany({ where: { id, ...stillTrue } });
    if (count === 0) return;
    this.bus.publish('host', hostId, { type: 'stop', lease_id: id });
    this.bus.publish('events', 'all', { type: 'devices' });
  }

  async #find(member: Member, id: string): Promise<LeaseRow> {
    const lease = await this.db.lease.findFirst({
      where: { id, projectId: member.project.id, attemptId: null },
      include: WITH_DEVICE,
    });
    if (!lease)
      throw notFound('such lease. It may have been released, or left idle too long; take a new one');
    return lease;
  }
}
