import { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { Device } from '../phone/device.ts';
import type { Phone } from '../phone/phone.ts';
import { ByteQueue } from '../shell/byte-queue.ts';
import { bridge } from './bridge.ts';
import { Forwards, Refusal } from './forwards.ts';
import { listen, type Listener } from './listen.ts';
import { FEATURES, openService } from './services.ts';

// The adb client restarts any server whose version is not its own; this has been it since 2019.
const PROTOCOL_VERSION = 41;
// A serial may hold colons, so it reaches as far as the first request that this server knows.
const HOST_REQUEST =
  /^host(?:-usb|-local|-serial:(.+?)(?=:(?:get-|features|forward|killforward|list-forward|wait-for))|-transport-id:(\d+))?:(.*)$/s;

interface Choice {
  serial?: string;
  id?: string;
}

const hex = (value: number): string => value.toString(16).padStart(4, '0');
const counted = (text: string): string => hex(Buffer.byteLength(text)) + text;

/** The adb server's "smart socket" protocol, which its clients speak. */
class AdbServer extends EventEmitter<{ change: [] }> {
  readonly forwards = new Forwards();
  readonly #devices: Device[];

  constructor(devices: Device[]) {
    super();
    this.#devices = devices;
    this.setMaxListeners(0);
  }

  async serve(socket: Socket): Promise<void> {
    const wire = ByteQueue.from(socket);
    let choice: Choice = {};
    try {
      for (let header = await wire.read(4); header; header = await wire.read(4)) {
        if (!/^[\da-f]{4}$/i.test(header.toString())) throw new Refusal('invalid request length');
        const request = (await wire.read(Number.parseInt(header.toString(), 16)))?.toString() ?? '';
        const [, serial = choice.serial, id = choice.id, query] = HOST_REQUEST.exec(request) ?? [];
        if (query === undefined) {
          const service = openService(this.#online(choice), request);
          if (!service) throw new Refusal('closed');
          socket.write('OKAY');
          return await bridge(socket, service, wire);
        }
        const transport =
          /^(?:transport:|tport:serial:)(.*)|^transport-id:(\d+)|^(?:transport-|tport:)(?:any|usb|local)$/s.exec(
            query,
          );
        if (!transport) return await this.#answer(socket, query, { serial, id });
        choice = { serial: transport[1], id: transport[2] };
        const transportId = BigUint64Array.of(BigInt(this.#devices.indexOf(this.#online(choice)) + 1));
        socket.write(
          Buffer.concat([
            Buffer.from('OKAY'),
            Buffer.from(query.startsWith('tport') ? transportId.buffer : new ArrayBuffer(0)),
          ]),
        );
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      socket.end(`FAIL${counted(error.message)}`);
    }
  }

  #matching({ serial, id }: Choice): Device[] {
    return this.#devices.filter(
      (device, i) =>
        device.connection !== 'unplugged' &&
        (serial ?? device.serial) === device.serial &&
        Number(id ?? i + 1) === i + 1,
    );
  }

  #online(choice: Choice): Device {
    const [device, another] = this.#matching(choice);
    if (!device)
      throw new Refusal(
        choice.serial === undefined ? 'no devices/emulators found' : `device '${choice.serial}' not found`,
      );
    if (another) throw new Refusal('more than one device/emulator');
    if (device.connection === 'offline') throw new Refusal('device offline');
    if (device.connection === 'unauthorized')
      throw new Refusal('device unauthorized.\nCheck for a confirmation dialog on your device.');
    return device;
  }

  #list(long: boolean): string {
    const describe = (device: Device): string => {
      if (!long) return `${device.serial}\t${device.connection}\n`;
      const id = this.#devices.indexOf(device) + 1;
      const [product, model, board] = ['name', 'model', 'device'].map((key) =>
        device.property(`ro.product.${key}`).replaceAll(/\W/g, '_'),
      );
      const identity =
        device.connection === 'device' ? ` product:${product} model:${model} device:${board}` : '';
      return `${device.serial.padEnd(22)} ${device.connection} usb:1-${id}${identity} transport_id:${id}\n`;
    };
    return this.#matching({}).map(describe).join('');
  }

  /** Reports now, and after every change until the client leaves. */
  #watch(socket: Socket, report: () => void): void {
    socket.write('OKAY');
    this.on('change', report);
    socket.once('close', () => this.off('change', report));
    report();
  }

  async #answer(socket: Socket, query: string, choice: Choice): Promise<void> {
    if (query === 'track-devices' || query === 'track-devices-l') {
      return this.#watch(socket, () => socket.write(counted(this.#list(query.endsWith('-l')))));
    }
    if (query.startsWith('wait-for-')) {
      return this.#watch(socket, () => {
        const present = this.#matching(choice).some((device) => device.connection === 'device');
        if (present !== query.endsWith('-disconnect') && socket.writable) socket.end('OKAY');
      });
    }
    const [, noRebind, local, remote] = /^forward:(norebind:)?(.+);(.+)$/.exec(query) ?? [];
    if (local && remote) {
      const port = await this.forwards.add(this.#online(choice), local, remote, !noRebind);
      socket.end(`OKAYOKAY${port ? counted(String(port)) : ''}`);
    } else if (query.startsWith('killforward')) {
      await (query === 'killforward-all'
        ? this.forwards.removeAll()
        : this.forwards.remove(query.slice('killforward:'.length)));
      socket.end('OKAYOKAY');
    } else socket.end(`OKAY${counted(this.#lookUp(query, choice))}`);
  }

  #lookUp(query: string, choice: Choice): string {
    switch (query) {
      case 'version':
        return hex(PROTOCOL_VERSION);
      case 'devices':
      case 'devices-l':
        return this.#list(query === 'devices-l');
      case 'host-features':
        return FEATURES;
      case 'list-forward':
        return this.forwards.list();
      case 'features':
        this.#online(choice);
        return FEATURES;
      case 'get-state':
        return this.#online(choice).connection;
      case 'get-serialno':
        return this.#online(choice).serial;
      case 'get-devpath':
        return `usb:1-${this.#devices.indexOf(this.#online(choice)) + 1}`;
      default:
        throw new Refusal('unknown host service');
    }
  }
}

/** Stands in for the adb server, so that its clients reach the phones with no adb installed. */
export async function serveAdbServer(
  phones: Phone[],
  { port = 0 }: { port?: number } = {},
): Promise<Listener> {
  const devices = phones.map((phone) => phone.device);
  const server = new AdbServer(devices);
  const listener = await listen(port, (socket) => void server.serve(socket));
  const unsubscribe = devices.map((device) => {
    const onChange = (): void => {
      void server.forwards.removeAll(device);
      server.emit('change');
    };
    device.on('connection', onChange);
    return () => device.off('connection', onChange);
  });
  return {
    port: listener.port,
    async close() {
      for (const stop of unsubscribe) stop();
      await Promise.all([listener.close(), server.forwards.removeAll()]);
    },
  };
}
