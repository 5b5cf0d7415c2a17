import { once } from 'node:events';
import { addAbortSignal, type Duplex, type Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { DeviceClient } from '@devicefarmer/adbkit';
import { DEFAULT_LIMITS } from '#contracts';
import { type Control, DeviceFault } from '#engine';
import { within } from '../deadline.ts';
import type { ShellLine } from './quote.ts';

/** A service's length travels as four hex digits, and adbkit lets a longer one wrap. */
const MAX_SERVICE_BYTES = 0xffff;
/** Callers have their own limits. This one only keeps sockets to a hung device from piling up. */
const OPEN_MS = 60_000;
const [STDIN, STDOUT, STDERR, CLOSE_STDIN] = [0, 1, 2, 4];
export const EXIT = 3;
/** An entry of the log has about 4 KiB. */
export const MAX_LINE = 8192;

export interface ShellResult {
  bytes: Buffer;
  stdout: string;
  stderr: string;
  /** Both streams. Android's tools do not agree on where errors go. */
  output: string;
  exitCode: number;
}

interface CallOptions {
  signal?: AbortSignal;
  ms?: number;
}

interface Packet {
  stream: number;
  data: Buffer;
}

/** The way to one device, through the adb server's socket. It starts no process on the host. */
export class Link {
  readonly serial: string;
  /** Those of whoever holds the device. */
  limits = DEFAULT_LIMITS;
  readonly #device: DeviceClient;

  constructor(device: DeviceClient) {
    this.#device = device;
    this.serial = device.serial;
  }

  open(service: string): Promise<Duplex> {
    const deadline = { ms: OPEN_MS, what: `Opening ${service}`, fault: 'unreachable' } as const;
    return within(deadline, (inner) => this.#open(service, inner));
  }

  /** The signal closes it, answered or not. With `permit`, the service is an input, which the opening itself sends. */
  async #open(service: string, signal: AbortSignal, permit?: () => void): Promise<Duplex> {
    if (Buffer.byteLength(service) > MAX_SERVICE_BYTES)
      throw new DeviceFault('refused', 'The command is too long for adb');
    const connection = await this.#device.transport().catch((error: unknown) => {
      throw this.#fault('unreachable', error);
    });
    const socket = connection.getSocket() as Duplex;
    socket.on('error', () => undefined);
    addAbortSignal(signal, socket);
    try {
      signal.throwIfAborted();
      permit?.();
    } catch (error) {
      socket.destroy();
      throw error;
    }
    // By hand, since adbkit's own commands leave no place between choosing the device and sending.
    socket.write(framed(service));
    try {
      if ((await connection.parser.readAscii(4)) !== 'OKAY') await connection.parser.readError();
      return socket;
    } catch (error) {
      socket.destroy();
      throw this.#fault(permit ? 'lost_reply' : 'unreachable', error);
    }
  }

  /** Runs a command that is safe to run again. */
  shell(line: ShellLine, { signal, ms = this.limits.command_ms }: CallOptions = {}): Promise<ShellResult> {
    const deadline = { ms, signal, what: `"${nameOf(line)}"`, fault: 'unreadable' } as const;
    return within(deadline, async (inner) => this.#collect(await this.#openShell(line, inner), 'unreadable'));
  }

  /**
   * Runs a command that changes something. Once sent, it is seen through even if control ends. adbd writes each
   * line into the device's log, so a secret goes by `stdin`.
   */
  send(
    line: ShellLine,
    control: Control,
    { signal, ms = this.limits.command_ms, stdin }: CallOptions & { stdin?: string } = {},
  ): Promise<ShellResult> {
    const deadline = { ms, signal, what: `"${nameOf(line)}"`, fault: 'lost_reply' } as const;
    return within(deadline, async (inner) => {
      const socket = await this.#openShell(line, inner, () => control.permit());
      if (stdin !== undefined) socket.write(Buffer.concat([packet(STDIN, stdin), packet(CLOSE_STDIN, '')]));
      return this.#collect(socket, 'lost_reply');
    });
  }

  /** Starts a command that runs for as long as its stream stays open. A `pty` ends its lines with CR LF. */
  hold(line: ShellLine, signal?: AbortSignal, mode: 'raw' | 'pty' = 'raw'): Promise<Duplex> {
    const deadline = {
      ms: this.limits.command_ms,
      signal,
      what: `"${nameOf(line)}"`,
      fault: 'unreachable',
    } as const;
    return within(deadline, (inner) => this.#openShell(line, inner, undefined, mode));
  }

  #openShell(line: ShellLine, signal: AbortSignal, permit?: () => void, mode = 'raw'): Promise<Duplex> {
    return this.#open(`shell,v2,${mode}:${line}`, signal, permit);
  }

  list(
    folder: string,
    { signal, ms = this.limits.command_ms }: CallOptions,
  ): Promise<{ name: string; mode: number; size: number }[]> {
    return within({ ms, signal, what: 'Listing a folder', fault: 'unreadable' }, () =>
      this.#device.readdir(folder).catch((error: unknown) => {
        throw this.#fault('unreachable', error);
      }),
    );
  }

  push(
    file: string | Readable,
    to: string,
    { signal, ms = this.limits.command_ms }: CallOptions,
  ): Promise<void> {
    return within({ ms, signal, what: 'Copying to the device', fault: 'unreachable' }, async (inner) => {
      try {
        const transfer = await this.#device.push(file, to);
        inner.addEventListener('abort', () => transfer.cancel());
        await once(transfer, 'end');
        transfer.on('error', () => undefined);
      } catch (error) {
        throw this.#fault('unreachable', error);
      }
    });
  }

  async #collect(socket: Duplex, cutOff: 'unreadable' | 'lost_reply'): Promise<ShellResult> {
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    for await (const { stream, data } of packets(socket)) {
      if (stream === STDOUT) stdout.push(data);
      if (stream === STDERR) stderr.push(data);
      if (stream !== EXIT) continue;
      return resultOf(Buffer.concat(stdout), Buffer.concat(stderr).toString(), data[0] ?? 0);
    }
    // A disconnect looks like a clean end. Only the exit packet says that the command finished.
    throw new DeviceFault(cutOff, `The connection to ${this.serial} closed in the middle of a command`);
  }

  #fault(kind: 'unreachable' | 'lost_reply', error: unknown): DeviceFault {
    return new DeviceFault(
      kind,
      `adb cannot reach ${this.serial}: ${(error as Error).message.split('\n')[0]}`,
    );
  }
}

export function framed(service: string): string {
  return Buffer.byteLength(service).toString(16).padStart(4, '0') + service;
}

function packet(stream: number, text: string): Buffer {
  const header = Buffer.alloc(5, stream);
  header.writeUInt32LE(Buffer.byteLength(text), 1);
  return Buffer.concat([header, Buffer.from(text)]);
}

/** Output becomes text only when it is asked for as text, since it may be a large file. */
function resultOf(bytes: Buffer, stderr: string, exitCode: number): ShellResult {
  return {
    bytes,
    stderr,
    exitCode,
    get stdout() {
      return bytes.toString();
    },
    get output() {
      return bytes.toString() + stderr;
    },
  };
}

/** The packets of shell protocol v2, until the stream ends or breaks. */
export async function* packets(socket: Duplex): AsyncGenerator<Packet> {
  let pending: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of socket as AsyncIterable<Buffer>) {
      pending = pending.length > 0 ? Buffer.concat([pending, chunk]) : chunk;
      while (pending.length >= 5 && pending.length >= 5 + pending.readUInt32LE(1)) {
        const end = 5 + pending.readUInt32LE(1);
        yield { stream: pending.readUInt8(0), data: pending.subarray(5, end) };
        pending = pending.subarray(end);
      }
    }
  } catch {
    // To the reader, a broken stream is one that ended before its exit packet.
  }
}

/** What a held command prints, as the whole lines that each packet completes, until it ends or the stream does. */
export async function* linesOf(socket: Duplex): AsyncGenerator<string[]> {
  const decoder = new StringDecoder();
  let rest = '';
  for await (const { stream, data } of packets(socket)) {
    if (stream === EXIT) return;
    const lines = (rest + decoder.write(data)).split('\n');
    rest = (lines.pop() ?? '').slice(0, MAX_LINE);
    yield lines.map((line) => line.trimEnd());
  }
}

/** Enough of a line to name it, and never what it types. */
function nameOf(line: ShellLine): string {
  return line.split(' ', 2).join(' ');
}
