import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  type Command,
  type CommandResult,
  DRIVE_LIMIT_MS,
  type DriveRequest,
  type DriveResult,
  referencesIn,
  type ScreenQuery,
  type ScreenView,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { Bus } from '../bus/bus.ts';
import { isConnected } from '../devices/device-view.ts';
import { FilesService } from '../files/files.service.ts';
import { ApiError } from '../http/api-error.ts';
import { SecretsService } from '../secrets/secrets.service.ts';
import { toGrant } from './grant.ts';
import { LeasesService } from './leases.service.ts';

/** The device agent stops at the limit. This leaves it time to say so. */
const ANSWER_MS = DRIVE_LIMIT_MS + 30_000;

/** Carries a holder's commands to the device agent, whichever replica it is connected to. */
@Injectable()
export class DrivingService {
  constructor(
    private readonly bus: Bus,
    private readonly leases: LeasesService,
    private readonly files: FilesService,
    private readonly secrets: SecretsService,
  ) {}

  async screen(member: Member, leaseId: string, query: ScreenQuery): Promise<ScreenView> {
    return (await this.#ask(member, leaseId, { kind: 'screen', query })).screen;
  }

  async screenshot(member: Member, leaseId: string): Promise<Buffer> {
    return Buffer.from((await this.#ask(member, leaseId, { kind: 'screenshot' })).jpeg, 'base64');
  }

  async drive(member: Member, leaseId: string, request: DriveRequest): Promise<DriveResult> {
    const { id } = member.project;
    const secrets = await this.secrets.require(
      id,
      referencesIn(request, request.variables),
      request.variables ?? {},
      [],
    );
    await this.files.require(id, request.files, ['files']);
    return (await this.#ask(member, leaseId, { kind: 'steps', request, secrets })).result;
  }

  async #ask<Asked extends Command>(
    member: Member,
    leaseId: string,
    command: Asked,
  ): Promise<Extract<CommandResult, { kind: Asked['kind'] }>> {
    const lease = await this.leases.heldBy(member, leaseId);
    const { device } = lease;
    if (!isConnected(device.host))
      throw new ApiError(503, 'host_away', `The device agent on ${device.host.name} is not connected`);
    await this.leases.touch(lease, ANSWER_MS);

    const id = randomUUID();
    const answer = Promise.withResolvers<CommandResult>();
    const unsubscribe = this.bus.subscribe('result', id, answer.resolve);
    const silence =
      'The device agent did not answer. Steps may have run: read the screen before you send them again';
    const timer = setTimeout(() => answer.resolve({ kind: 'error', message: silence }), ANSWER_MS).unref();
    this.bus.publish('host', device.hostId, { type: 'command', id, lease: toGrant(lease, device), command });
    const result = await answer.promise;
    clearTimeout(timer);
    unsubscribe();

    await this.leases.touch(lease, 0);
    if (result.kind === 'error') throw new ApiError(502, 'device_fault', result.message);
    return result as Extract<CommandResult, { kind: Asked['kind'] }>;
  }
}
