import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  type Command,
  type CommandResult,
  type DriveRequest,
  type DriveResult,
  referencesIn,
  type ScreenQuery,
  type ScreenView,
  type Installation,
  timeLimitOf,
  type AppList,
  type NamedScreen,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { BuildsService } from '../builds/builds.service.ts';
import { Bus } from '../bus/bus.ts';
import { Database, transition } from '../database/database.ts';
import { Announcer } from '../events/announcer.ts';
import { FilesService } from '../files/files.service.ts';
import { ApiError } from '../http/api-error.ts';
import { SecretsService } from '../secrets/secrets.service.ts';
import { endDemonstration } from './demonstration.ts';
import { findLeased } from './leases.service.ts';
import { type Asking, quickTurn, takeTurn, touch, type Turn } from './turn.ts';

/** The device agent stops at a call's limit. This leaves it time to say so. */
const GRACE_MS = 30_000;
/** How long a goal may take to let go of the device, once it has paused or ended. */
const LETTING_GO_MS = 15_000;
const ASK_AGAIN_MS = 100;

/** Carries a holder's commands to the device agent, whichever replica it is connected to. */
@Injectable()
export class DrivingService {
  constructor(
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly builds: BuildsService,
    private readonly files: FilesService,
    private readonly secrets: SecretsService,
    private readonly announcer: Announcer,
  ) {}

  async screen(member: Member, leaseId: string, query: ScreenQuery): Promise<ScreenView> {
    return (await this.#ask(member, leaseId, { kind: 'screen', query })).screen;
  }

  async elements(member: Member, leaseId: string): Promise<NamedScreen> {
    return (await this.#ask(member, leaseId, { kind: 'elements' })).screen;
  }

  async apps(member: Member, leaseId: string): Promise<AppList> {
    return { apps: (await this.#ask(member, leaseId, { kind: 'apps' })).apps };
  }

  async screenshot(member: Member, leaseId: string): Promise<Buffer> {
    return Buffer.from((await this.#ask(member, leaseId, { kind: 'screenshot' })).jpeg, 'base64');
  }

  /** Once `gone` says that the caller has left, no more input is sent. */
  async drive(
    member: Member,
    leaseId: string,
    request: DriveRequest,
    gone: AbortSignal,
  ): Promise<DriveResult> {
    const { id } = member.project;
    const secrets = await this.secrets.require(
      id,
      referencesIn(request, request.variables),
      request.variables ?? {},
      [],
    );
    await this.files.require(id, request.files, ['files']);
    return (await this.#ask(member, leaseId, { kind: 'steps', request, secrets }, gone)).result;
  }

  async install(member: Member, leaseId: string, buildId: string, gone: AbortSignal): Promise<Installation> {
    const { id, projectId, device } = await findLeased(this.db, member, leaseId);
    const order = await this.builds.order(await this.builds.find(projectId, buildId), device.pool);
    const answer = await this.#ask(member, leaseId, { kind: 'install', build_id: buildId, order }, gone);
    await this.db.exploration.updateMany({ where: { id }, data: { buildId } });
    this.announcer.exploration(projectId, id);
    return answer.installation;
  }

  async #ask<Asked extends Command>(
    member: Member,
    leaseId: string,
    command: Asked,
    gone?: AbortSignal,
  ): Promise<Extract<CommandResult, { kind: Asked['kind'] }>> {
    const request = command.kind === 'steps' ? command.request : undefined;
    const busyMs = timeLimitOf(command) + GRACE_MS;
    const asking = { member, id: leaseId, request, busyMs };
    const turn = (await quickTurn(this.db, asking)) ?? (await this.#awaitTurn(asking));

    const result = await this.#send(turn, command, busyMs, gone);
    await Promise.all([
      request && endDemonstration(this.db, turn.id, turn.entry, request, result),
      touch(this.db, turn),
    ]);
    if (turn.entry) this.announcer.exploration(member.project.id, turn.id);
    if (result.kind === 'error') throw new ApiError(502, 'device_fault', result.message);
    return result as Extract<CommandResult, { kind: Asked['kind'] }>;
  }

  async #send(
    { hostId, lease }: Turn,
    command: Command,
    ms: number,
    gone?: AbortSignal,
  ): Promise<CommandResult> {
    if (gone?.aborted) return { kind: 'error', message: 'Its caller gave it up' };
    const id = randomUUID();
    const { heard } = this.bus.expect('result', id, ms);
    const withdraw = (): void => this.bus.publish('host', hostId, { type: 'withdraw', id });
    this.bus.publish('host', hostId, { type: 'command', id, lease, command });
    gone?.addEventListener('abort', withdraw);
    const result = await heard;
    gone?.removeEventListener('abort', withdraw);
    const message =
      'The device agent did not answer. Steps may have run: read the screen before you send them again';
    return result ?? { kind: 'error', message };
  }

  /** The holder gets the device back only once its device agent has said that the goal has let go. */
  async #awaitTurn(asking: Asking): Promise<Turn> {
    const deadline = Date.now() + LETTING_GO_MS;
    for (;;) {
      const turn = await transition(this.db, (tx) => takeTurn(tx, asking));
      if ('lease' in turn) return turn;
      if (Date.now() > deadline)
        throw new ApiError(503, 'busy', 'The last goal has not let go of the device yet. Try again');
      this.bus.publish('host', turn.hostId, { type: 'report_now' });
      await sleep(ASK_AGAIN_MS);
    }
  }
}
