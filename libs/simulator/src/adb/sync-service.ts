import { posix } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Device } from '../phone/device.ts';
import { FileError, sizeOf, type FileEntry, type Files } from '../phone/files.ts';
import { ByteQueue } from '../shell/byte-queue.ts';

const LARGEST_CHUNK = 64 * 1024;

function message(id: string, numbers: number[], body: Buffer = Buffer.alloc(0)): Buffer {
  return Buffer.concat([Buffer.from(id), Buffer.from(Uint32Array.from(numbers).buffer), body]);
}

const sized = (id: string, body: Buffer, before: number[] = []): Buffer =>
  message(id, [...before, body.length], body);
const statOf = (entry: FileEntry | undefined): number[] =>
  entry ? [entry.mode, sizeOf(entry), entry.mtime] : [0, 0, 0];

/** adbd names the call that failed before the reason. */
function attempt<Result>(call: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof FileError ? new FileError(`${call}: ${error.message}`) : error;
  }
}

/** A folder that cannot be opened looks empty, but for its lack of `.` and `..`. */
function namesIn(files: Files, path: string): string[] {
  try {
    return ['.', '..', ...files.list(path)];
  } catch (error) {
    if (error instanceof FileError) return [];
    throw error;
  }
}

async function receive(files: Files, wire: ByteQueue, request: string): Promise<Buffer[]> {
  const chunks: Buffer[] = [];
  for (;;) {
    const header = await wire.read(8);
    const [id, value = 0] = [header?.toString('latin1', 0, 4), header?.readUInt32LE(4)];
    if (id === 'DONE') {
      const comma = request.lastIndexOf(',');
      const path = request.slice(0, comma);
      const [folder, mode] = [posix.dirname(path), Number(request.slice(comma + 1))];
      if (files.isMissing(folder)) attempt('secure_mkdirs() failed', () => files.makeDirectories(folder));
      attempt("couldn't create file", () => files.write(path, Buffer.concat(chunks), mode, value));
      return [message('OKAY', [0])];
    }
    const chunk = id === 'DATA' && value <= LARGEST_CHUNK ? await wire.read(value) : undefined;
    if (!chunk) throw new FileError(value > LARGEST_CHUNK ? 'oversize data message' : 'invalid data message');
    chunks.push(chunk);
  }
}

function answer(files: Files, id: string, path: string): Buffer[] {
  if (id === 'STAT') return [message('STAT', statOf(files.lstat(path)))];
  if (id === 'LIST') {
    const entries = namesIn(files, path).map((name) =>
      sized('DENT', Buffer.from(name), statOf(files.lstat(`${path}/${name}`))),
    );
    return [...entries, message('DONE', [0, 0, 0, 0])];
  }
  if (id !== 'RECV') throw new FileError(`unknown command ${id}`);
  attempt('open failed', () => files.existing(path));
  const data = attempt('read failed', () => files.read(path));
  const chunks: Buffer[] = [];
  for (let at = 0; at < data.length; at += LARGEST_CHUNK)
    chunks.push(sized('DATA', data.subarray(at, at + LARGEST_CHUNK)));
  return [...chunks, message('DONE', [0])];
}

/** The file transfer protocol behind `adb push`, `pull` and `ls`. A failure ends the stream. */
export async function serveSync(device: Device, stream: Duplex): Promise<void> {
  const wire = ByteQueue.from(stream);
  try {
    for (let header = await wire.read(8); header; header = await wire.read(8)) {
      const id = header.toString('latin1', 0, 4);
      if (header.readUInt32LE(4) > 1024) throw new FileError('path too long');
      const path = (await wire.read(header.readUInt32LE(4)))?.toString();
      if (id === 'QUIT' || path === undefined) break;
      device.noteCommand('sync', `${id} ${path}`);
      stream.write(
        Buffer.concat(
          id === 'SEND' ? await receive(device.files, wire, path) : answer(device.files, id, path),
        ),
      );
    }
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    stream.write(sized('FAIL', Buffer.from(error.message)));
  }
  stream.end();
}
