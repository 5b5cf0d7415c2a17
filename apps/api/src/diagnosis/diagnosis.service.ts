import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type Check,
  type Shakedown,
  SHAKEDOWN_MS,
  type ShakedownRequest,
  CheckState,
  type Device,
  type Diagnosis,
  type DiagnosisRequest,
  EXAMINE_MS,
  type Examine,
  type Examined,
  MEND_MS,
  type Repair,
  type RepairRequest,
} from '#contracts';
import { stillGood } from '../access/token-fate.ts';
import { Bus } from '../bus/bus.ts';
import { ApiConfig } from '../config.ts';
import { Database } from '../database/database.ts';
import type { Host, Token } from '../database/generated/client.ts';
import { isConnected } from '../device-state/device-view.ts';
import { DevicesService } from '../devices/devices.service.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { ModelsService } from '../models/models.service.ts';
import { hostsInReach, inReach } from '../pools/reach.ts';
import { checkDevice, checkFleet, checkHost, nameOf } from './device.checks.ts';
import { StoreChecks } from './stores.checks.ts';
import { checkModel, checkWaiting } from './work.checks.ts';

/** For the way to a host and back, and its report. */
const SPARE_MS = 4000;

interface Visit {
  host: Host & { tokens: Token[] };
  answer: Examined | undefined;
}

@Injectable()
export class DiagnosisService {
  constructor(
    private readonly config: ApiConfig,
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly devices: DevicesService,
    private readonly models: ModelsService,
    private readonly stores: StoreChecks,
  ) {}

  async diagnose(
    projectId: string,
    { device, probe_model: probe = false }: DiagnosisRequest,
  ): Promise<Diagnosis> {
    return this.#diagnose(projectId, await this.#chosen(projectId, device), probe);
  }

  /** The reconciler mends leases and lost jobs by itself every two seconds, so only devices are left to mend. */
  async repair(projectId: string, { device }: RepairRequest): Promise<Repair> {
    const only = await this.#chosen(projectId, device);
    const devices = await this.devices.list(projectId);
    const visits = await this.#visit(projectId, only, true);
    const actions = devices.flatMap((each) => {
      const { did, health } = findingFor(each, visits) ?? {};
      return did ? { subject: 'device' as const, name: nameOf(each), did, mended: health === 'well' } : [];
    });
    return { actions, diagnosis: await this.#diagnose(projectId, only, false) };
  }

  async shakeDown(id: string, shakedown: ShakedownRequest): Promise<Shakedown> {
    const device = await this.db.device.findFirst({
      where: { id, computer: false },
      include: { host: true, lease: true },
    });
    if (!device) throw notFound('device');
    if (device.lease || device.explorationId)
      throw new ApiError(
        409,
        'busy',
        'The device is in use, and is left to its holder. Drain it, and try again once it is idle',
      );
    const order = { devices: [device.stableId], mend: false, shakedown };
    const answer = isConnected(device.host) ? await this.#ask(device.hostId, order, SHAKEDOWN_MS) : undefined;
    if (typeof answer?.shakedown === 'object') return answer.shakedown;
    throw new ApiError(409, 'conflict', answer?.shakedown ?? 'Its host does not answer');
  }

  async #chosen(projectId: string, id: string | undefined): Promise<string | undefined> {
    return id && ((await this.devices.resolve(projectId, { id })).deviceId ?? undefined);
  }

  async #diagnose(projectId: string, only: string | undefined, probe: boolean): Promise<Diagnosis> {
    const parts = await Promise.all([
      this.stores.all(),
      this.#checkDevices(projectId, only),
      checkModel(this.db, this.models, projectId, probe),
      checkWaiting(this.db, projectId),
    ]);
    const checks = parts.flat();
    const worst = CheckState.options.findLast((state) => checks.some((check) => check.state === state));
    return { state: worst ?? 'ok', checks };
  }

  async #checkDevices(projectId: string, only: string | undefined): Promise<Check[]> {
    const visits = await this.#visit(projectId, only, false);
    // Read after the hosts have reported.
    const devices = (await this.devices.list(projectId)).filter(({ id }) => id === (only ?? id));
    return [
      ...visits.map(({ host, answer }) => checkHost(host, answer, this.config.version)),
      ...devices.map((device) => checkDevice(device, findingFor(device, visits)?.health)),
      ...(only ? [] : checkFleet(devices)),
    ];
  }

  /** A device that is held, or is not enrolled, is not even named to its host. */
  async #visit(projectId: string, only: string | undefined, mend: boolean): Promise<Visit[]> {
    const reach = await inReach(this.db, projectId);
    const free = { ...reach, id: only, enrolled: true, computer: false, lease: null, explorationId: null };
    const hosts = await this.db.host.findMany({
      where: {
        removedAt: null,
        ...(only ? { devices: { some: { id: only } } } : await hostsInReach(this.db, projectId)),
      },
      include: { tokens: { where: stillGood() }, devices: { where: free, select: { stableId: true } } },
      orderBy: { name: 'asc' },
    });
    return Promise.all(
      hosts.map(async (host) => ({
        host,
        answer: isConnected(host)
          ? await this.#ask(
              host.id,
              { devices: host.devices.map(({ stableId }) => stableId), mend },
              mend ? MEND_MS : EXAMINE_MS,
            )
          : undefined,
      })),
    );
  }

  async #ask(hostId: string, order: Omit<Examine, 'type' | 'id'>, ms: number): Promise<Examined | undefined> {
    const id = randomUUID();
    const { heard } = this.bus.expect('result', id, ms + SPARE_MS);
    this.bus.publish('host', hostId, { type: 'examine', id, ...order });
    const result = await heard;
    return result?.kind === 'examined' ? result : undefined;
  }
}

function findingFor(device: Device, visits: Visit[]): Examined['devices'][number] | undefined {
  const { answer } = visits.find(({ host }) => host.name === device.host) ?? {};
  return answer?.devices.find(({ stable_id: id }) => id === device.stable_id);
}
