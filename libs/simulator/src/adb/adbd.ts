import { randomBytes } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Device } from '../phone/device.ts';
import type { Phone } from '../phone/phone.ts';
import { ByteQueue } from '../shell/byte-queue.ts';
import { Channel } from './channel.ts';
import { listen, type Listener } from './listen.ts';
import { FEATURES, openService } from './services.ts';

const VERSION = 0x01000001;
const MAX_PAYLOAD = 1024 * 1024;
const AUTH = { token: 1, signature: 2 };

interface Stream {
  channel: Channel;
  hostId: number;
  /** What to do when the write in flight is acknowledged. */
  onAcknowledged?: () => void;
}

/** One adb server's connection to the phone, with the streams that it multiplexes. */
class Transport {
  readonly #device: Device;
  readonly #socket: Socket;
  readonly #streams = new Map<number, Stream>();
  #state: 'new' | 'greeted' | 'online' = 'new';
  #maxPayload = MAX_PAYLOAD;
  #lastId = 0;

  constructor(device: Device, socket: Socket) {
    this.#device = device;
    this.#socket = socket;
  }

  async serve(): Promise<void> {
    // A transport that was up cannot go back to its handshake: it drops, and the server dials again.
    const onChange = (): void => (this.#state === 'online' ? void this.#socket.destroy() : this.#greet());
    this.#device.on('connection', onChange);
    const wire = ByteQueue.from(this.#socket);
    for (let header = await wire.read(24); header; header = await wire.read(24)) {
      const intact =
        header.readUInt32LE(20) === ~header.readUInt32LE(0) >>> 0 && header.readUInt32LE(12) <= MAX_PAYLOAD;
      const data = intact ? await wire.read(header.readUInt32LE(12)) : undefined;
      if (!data) break;
      this.#handle(header.toString('latin1', 0, 4), header.readUInt32LE(4), header.readUInt32LE(8), data);
    }
    this.#device.off('connection', onChange);
    this.#socket.destroy();
    for (const { channel } of this.#streams.values()) channel.destroy();
  }

  #send(command: string, first: number, second: number, data: Buffer = Buffer.alloc(0)): void {
    const id = Buffer.from(command).readUInt32LE();
    const header = Buffer.from(Uint32Array.of(id, first, second, data.length, 0, ~id).buffer);
    if (this.#socket.writable) this.#socket.write(Buffer.concat([header, data]));
  }

  #greet(): void {
    const device = this.#device;
    if (device.connection === 'unplugged') return void this.#socket.destroy();
    if (this.#state === 'new' || device.connection === 'offline') return;
    if (device.connection === 'unauthorized') return this.#send('AUTH', AUTH.token, 0, randomBytes(20));
    const identity = ['name', 'model', 'device'].map(
      (key) => `ro.product.${key}=${device.property(`ro.product.${key}`)};`,
    );
    this.#state = 'online';
    // A trailing NUL would stick to the last feature.
    this.#send(
      'CNXN',
      VERSION,
      this.#maxPayload,
      Buffer.from(`device::${identity.join('')}features=${FEATURES}`),
    );
  }

  #handle(command: string, first: number, second: number, data: Buffer): void {
    if (command === 'CNXN') {
      this.#maxPayload = Math.max(4096, Math.min(second, MAX_PAYLOAD));
      this.#state = 'greeted';
      return this.#greet();
    }
    if (command === 'AUTH' && first === AUTH.signature) return this.#greet();
    if (this.#state !== 'online') return;
    if (command === 'OPEN') return this.#open(first, data.toString().replace(/\0$/, ''));
    const stream = this.#streams.get(second);
    if (!stream) return;
    if (command === 'WRTE') {
      this.#send('OKAY', second, stream.hostId);
      stream.channel.push(data);
    } else if (command === 'OKAY') {
      const next = stream.onAcknowledged;
      stream.onAcknowledged = undefined;
      next?.();
    } else if (command === 'CLSE') stream.channel.destroy();
  }

  #open(hostId: number, name: string): void {
    const service = openService(this.#device, name);
    if (!service) return this.#send('CLSE', 0, hostId);
    const id = ++this.#lastId;
    const send = (data: Buffer, done: () => void): void => {
      if (data.length === 0) return done();
      stream.onAcknowledged = () => send(data.subarray(this.#maxPayload), done);
      this.#send('WRTE', id, hostId, data.subarray(0, this.#maxPayload));
    };
    const close = (): void => {
      this.#streams.delete(id);
      this.#send('CLSE', id, hostId);
    };
    const stream: Stream = { hostId, channel: new Channel({ send, close }) };
    this.#streams.set(id, stream);
    this.#send('OKAY', id, hostId);
    service(stream.channel);
  }
}

/** Serves a phone as adbd does over TCP, for `adb connect 127.0.0.1:PORT`. */
export function serveAdbd(phone: Phone, { port = 0 }: { port?: number } = {}): Promise<Listener> {
  return listen(port, (socket) => void new Transport(phone.device, socket).serve());
}
