import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger } from '@nestjs/common';
import { type WebSocket, WebSocketServer } from 'ws';
import {
  AGENT_LINK_PATH,
  AGENT_PROTOCOL,
  AgentMessage,
  API_LEASE_MS,
  type ApiMessage,
  CLOSE_REPLACED,
  CLOSE_REVOKED,
  Envelope,
  PROTOCOL_HEADER,
  type Release,
  type Report,
  VERSION_HEADER,
  whyMismatched,
} from '#contracts';
import { AccessService } from '../access/access.service.ts';
import type { HostCaller } from '../access/caller.ts';
import { Bus } from '../bus/bus.ts';
import { ApiConfig } from '../config.ts';
import { Database } from '../database/database.ts';
import { SILENCE_MS } from '../device-state/device-view.ts';
import { HostQueues } from '../dispatch/host-queues.ts';
import { QueueUsers } from '../dispatch/queue-users.ts';
import { ApiError } from '../http/api-error.ts';
import { parseMessage, Upgrades } from '../http/upgrades.ts';
import { FarmKey } from '../key/farm-key.ts';
import { HostsService } from './hosts.service.ts';
import { watchToken } from './watch-token.ts';

const MAX_MESSAGE_BYTES = 16 << 20;
/** How long a device agent that is sent away gets to hear why. */
const PARTING_MS = 1000;
/** How long a newer connection of the same host gets to make its first report. */
const RIVAL_MS = 2000;

interface Link extends HostCaller {
  id: string;
  socket: WebSocket;
  release: Release;
}

/** The API's end of each device agent's WebSocket. */
@Injectable()
export class HostGateway {
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  readonly #serving = new Set<Promise<void>>();

  constructor(
    private readonly upgrades: Upgrades,
    private readonly access: AccessService,
    private readonly hosts: HostsService,
    private readonly queues: HostQueues,
    private readonly users: QueueUsers,
    private readonly config: ApiConfig,
    private readonly db: Database,
    private readonly bus: Bus,
    private readonly key: FarmKey,
  ) {}

  onApplicationBootstrap(): void {
    this.upgrades.serve(AGENT_LINK_PATH, (...upgrade) => this.#upgrade(...upgrade));
  }

  async onModuleDestroy(): Promise<void> {
    this.#sockets.close();
    for (const socket of this.#sockets.clients) socket.terminate();
    await Promise.all(this.#serving);
  }

  async #upgrade(request: IncomingMessage, raw: Duplex, head: Buffer): Promise<void> {
    const host = await this.access.check(request, 'host');
    const release = releaseOf(request);
    const mismatch = whyMismatched(release, { version: this.config.version, protocol: AGENT_PROTOCOL });
    if (mismatch !== undefined) {
      await this.hosts.turnedAway(host.hostId, release);
      throw new ApiError(426, 'protocol_mismatch', mismatch);
    }
    await this.queues.prepare(host.hostId);
    const redisUrl = await this.users.admit(host.hostId, host.hostTokenId);
    this.#sockets.handleUpgrade(request, raw, head, (socket) => {
      const serving = this.#serve({ ...host, id: randomUUID(), socket, release }, redisUrl).catch(warn);
      this.#serving.add(serving);
      void serving.then(() => this.#serving.delete(serving));
    });
  }

  async #serve(link: Link, redisUrl: string | null): Promise<void> {
    const { socket, hostId } = link;
    const closed = new Promise((resolve) => socket.on('error', () => undefined).once('close', resolve));
    let silence = setTimeout(() => socket.terminate(), API_LEASE_MS);
    const commands = new Set<string>();
    const unsubscribe = this.bus.subscribe('host', hostId, (message) => {
      if ('id' in message) commands.add(message.id);
      send(socket, message);
    });

    // Each report is whole, so the next makes up for one that failed, or that a busy farm has passed over.
    let newest: Report | undefined;
    // By name, so that a host that is added again still opens its files.
    const key = this.key.derive(`host ${link.name}`).toString('base64');
    let work = this.hosts.connected(link, link.id, link.release).then(
      () =>
        send(socket, {
          type: 'welcome',
          host_id: hostId,
          host: link.name,
          version: this.config.version,
          redis_url: redisUrl,
          secrets_key: key,
        }),
      () => socket.terminate(),
    );
    const unwatch = watchToken(this.db, this.bus, link, {
      end: (why) => dismiss(socket, CLOSE_REVOKED, why),
      tell: (text) => void work.then(() => send(socket, { type: 'notice', text })),
    });
    socket.on('message', (data: Buffer) => {
      if (socket.readyState !== socket.OPEN) return;
      // After a stall of this replica, what it has yet to read is too old to renew a lease by.
      clearTimeout(silence);
      silence = setTimeout(() => socket.terminate(), SILENCE_MS);
      const message = parseMessage(AgentMessage, data);
      if (!message) this.#misheard(socket, data, commands);
      else if (message.type === 'report') {
        newest = message;
        work = work.then(() => (newest === message ? this.#take(link, message) : undefined)).catch(warn);
      } else if (message.type === 'live')
        this.bus.publish('live', `${hostId} ${message.stable_id} ${message.feed}`, message);
      else if (commands.delete(message.id)) this.bus.publish('result', message.id, message.result);
    });

    await closed;
    clearTimeout(silence);
    unwatch();
    unsubscribe();
    const message =
      'The connection to the device agent was lost. Steps may have run: read the screen before you send them again';
    for (const id of commands) this.bus.publish('result', id, { kind: 'error', message });
    await work;
    await this.hosts.disconnected(hostId, link.id);
  }

  /** Another version may say more than this one knows. Only a report cannot be done without. */
  #misheard(socket: WebSocket, data: Buffer, commands: Set<string>): void {
    const { type = 'report', id } = parseMessage(Envelope, data) ?? {};
    const message = "The farm does not understand this device agent. Install the farm's version on the host";
    if (type === 'report') dismiss(socket, 1008, message);
    else if (id !== undefined && commands.delete(id))
      this.bus.publish('result', id, { kind: 'error', message });
  }

  async #take({ socket, hostId, id }: Link, report: Report): Promise<void> {
    const answer = await this.hosts.report(hostId, id, report, () => socket.readyState === socket.OPEN);
    if (answer) return send(socket, answer);
    if (socket.readyState !== socket.OPEN) return;
    // A replica that stalled may have recorded a line that this same agent had left. Only a rival goes on to report.
    await sleep(RIVAL_MS);
    if (await this.hosts.isTakenOrRemoved(hostId))
      dismiss(socket, CLOSE_REPLACED, 'Another device agent has connected as this host, or it was removed');
    else socket.terminate();
  }
}

function releaseOf({ headers }: IncomingMessage): Release {
  const [version, protocol] = [headers[VERSION_HEADER], headers[PROTOCOL_HEADER]];
  return {
    version: /^[\w.+-]{1,64}$/.exec(version?.toString() ?? '')?.[0] ?? null,
    protocol: Number(/^\d{1,6}$/.exec(protocol?.toString() ?? '')?.[0] ?? 0),
  };
}

function dismiss(socket: WebSocket, code: number, why: string): void {
  socket.close(code, why);
  setTimeout(() => socket.terminate(), PARTING_MS).unref();
}

function send(socket: WebSocket, message: ApiMessage): void {
  socket.send(JSON.stringify(message));
}

function warn(error: unknown): void {
  Logger.warn(String(error), 'Hosts');
}
