import { createHash, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import type { Settings } from '../session.ts';
import type { MessageReader } from './message-reader.ts';
import { encode, HEADER_BYTES, PROTOCOL_VIOLATION, SqlError, stringAt, typeOf } from './messages.ts';

const PROTOCOL_3_0 = 196_608;
const CANCEL_REQUEST = 80_877_102;
const ENCRYPTION_REQUESTS = [80_877_103, 80_877_104];
const ASK_FOR_PASSWORD = 3;
const AUTHENTICATED = 0;
const STARTUP_LIMIT_BYTES = 10_000;

/** Lets a client in, and returns the settings that it asked for; nothing if it left instead. */
export async function handshake(
  socket: Socket,
  reader: MessageReader,
  password: string,
  serverParameters: Settings,
): Promise<Settings | undefined> {
  const startup = await readStartup(socket, reader);
  if (startup === undefined) return undefined;

  // In the clear, as it travels only through the kernel, to a socket that nobody else can have made.
  socket.write(encode('R', ASK_FOR_PASSWORD));
  const answer = await reader.next(STARTUP_LIMIT_BYTES);
  if (answer === undefined) return undefined;
  if (
    typeOf(answer) !== 'p' ||
    !timingSafeEqual(digest(stringAt(answer, HEADER_BYTES)[0]), digest(password))
  ) {
    throw new SqlError('28P01', 'password authentication failed');
  }

  const settings = requestedSettings(startup);
  const parameters = [...serverParameters].map(([name, value]) => encode('S', name, value));
  socket.write(Buffer.concat([encode('R', AUTHENTICATED), ...parameters, encode('Z', Buffer.from('I'))]));
  return settings;
}

async function readStartup(socket: Socket, reader: MessageReader): Promise<Buffer | undefined> {
  for (;;) {
    const message = await reader.nextUntyped(STARTUP_LIMIT_BYTES);
    if (message === undefined) return undefined;
    const code = message.length >= 8 ? message.readInt32BE(4) : 0;
    if (code === PROTOCOL_3_0) return message;
    // A query holds this thread until it ends, so by now there is none left to cancel.
    if (code === CANCEL_REQUEST) return undefined;
    if (!ENCRYPTION_REQUESTS.includes(code))
      throw new SqlError(PROTOCOL_VIOLATION, 'only protocol 3.0 is spoken');
    socket.write('N');
  }
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}

/** Reads `options`, as in `-c search_path=jobs --work_mem=8MB`, where a backslash protects a space. */
function requestedSettings(startup: Buffer): Settings {
  const fields = startup.toString('utf8', 8).split('\0');
  const options = fields.find((_, index) => index % 2 === 1 && fields[index - 1] === 'options') ?? '';
  const settings = new Map<string, string>();
  for (const [, name = '', value = ''] of options.matchAll(
    /(?:^|\s)(?:-c\s*|--)([\w.-]+)=((?:\\.|[^\s\\])*)/g,
  )) {
    settings.set(name.replaceAll('-', '_').toLowerCase(), value.replaceAll(/\\(.)/g, '$1'));
  }
  return settings;
}
