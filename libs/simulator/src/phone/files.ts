import { posix } from 'node:path';

export interface FileEntry {
  /** Undefined for a directory. */
  data?: Buffer;
  mode: number;
  mtime: number;
}

/** Its message is what `strerror` would say. */
export class FileError extends Error {}

const WRITABLE = /^\/(data\/local\/tmp|sdcard)\/./;
const PRIVATE = /^\/data\/(data|user|user_de|misc|system)\//;
const UNLISTED = /^\/data(\/(app|data|local|user))?$/;
export const LINK_MODE = 0o120644;
const now = (): number => Math.floor(Date.now() / 1000);

export const sizeOf = ({ data, mode }: FileEntry): number =>
  mode === LINK_MODE ? '/storage/self/primary'.length : (data?.length ?? 4096);

function normalise(path: string): string {
  return posix.resolve('/', path).replace(/^\/storage\/(emulated\/0|self\/primary)(?=\/|$)/, '/sdcard');
}

/** The phone's file system, in memory, with the shell user's rights. */
export class Files {
  readonly #entries = new Map<string, FileEntry>();

  constructor() {
    for (const path of ['/data/data', '/data/local/tmp', '/sdcard/Download', '/sdcard/DCIM', '/system/bin'])
      this.#addDirectories(path);
  }

  /** Undefined for what is missing, and for what the shell user may not see. */
  stat(path: string): FileEntry | undefined {
    return this.#entries.get(normalise(path));
  }

  /** Does not follow `/sdcard`, which is a symbolic link, unless a slash comes after it. */
  lstat(path: string): FileEntry | undefined {
    const entry = this.stat(path);
    return entry && /^\/*sdcard$/.test(path) ? { ...entry, mode: LINK_MODE } : entry;
  }

  /** Whether a path is known not to be there. */
  isMissing(path: string): boolean {
    return !this.stat(path) && !PRIVATE.test(normalise(path));
  }

  existing(path: string): FileEntry {
    const entry = this.stat(path);
    if (entry) return entry;
    if (!this.isMissing(path)) throw new FileError('Permission denied');
    throw new FileError(this.#nearest(path).data ? 'Not a directory' : 'No such file or directory');
  }

  read(path: string): Buffer {
    const { data } = this.existing(path);
    if (!data) throw new FileError(UNLISTED.test(normalise(path)) ? 'Permission denied' : 'Is a directory');
    return data;
  }

  list(path: string): string[] {
    const folder = normalise(path);
    if (this.existing(path).data) throw new FileError('Not a directory');
    if (UNLISTED.test(folder)) throw new FileError('Permission denied');
    const inside = [...this.#entries.keys()].filter((each) => each !== '/' && posix.dirname(each) === folder);
    return inside.map((each) => posix.basename(each)).sort();
  }

  write(path: string, data: Buffer, mode = 0o644, mtime = now()): void {
    this.#entries.set(this.#place(path), { data, mode: 0o100000 | (mode & 0o777), mtime });
  }

  /** Opens a file, and returns what adds to it. Spare room keeps a long copy from taking quadratic time. */
  appender(path: string, keep: boolean): (data: Buffer) => void {
    let room = (keep ? this.stat(path)?.data : undefined) ?? Buffer.alloc(0);
    this.write(path, room);
    const entry = this.existing(path);
    return (data) => {
      const size = entry.data?.length ?? 0;
      if (size + data.length > room.length)
        room = Buffer.concat([room], Math.max(size + data.length, 2 * size));
      data.copy(room, size);
      entry.data = room.subarray(0, size + data.length);
      entry.mtime = now();
    };
  }

  makeDirectories(path: string): void {
    if (this.stat(path)?.data) throw new FileError('File exists');
    if (this.#nearest(path).data) throw new FileError('Not a directory');
    if (!this.stat(path)) this.#addDirectories(this.#writable(path));
  }

  move(from: string, to: string): void {
    const { data } = this.existing(from);
    const [source, target] = [this.#writable(from), this.#place(to)];
    if (!data && this.stat(target)?.data) throw new FileError('Not a directory');
    if (target.startsWith(`${source}/`)) throw new FileError('Invalid argument');
    const moved = [...this.#entries].filter(([each]) => `${each}/`.startsWith(`${source}/`));
    this.removeAsSystem(source);
    for (const [each, entry] of moved) this.#entries.set(target + each.slice(source.length), entry);
  }

  remove(path: string): void {
    this.removeAsSystem(this.#writable(path));
  }

  writeAsSystem(path: string, data: Buffer): void {
    this.#addDirectories(posix.dirname(path));
    this.#entries.set(path, { data, mode: 0o100644, mtime: now() });
  }

  removeAsSystem(path: string): void {
    for (const each of this.#entries.keys()) {
      if (each === path || each.startsWith(`${path}/`)) this.#entries.delete(each);
    }
  }

  /** The path's own entry, or that of its closest ancestor. */
  #nearest(path: string): FileEntry {
    return this.stat(path) ?? this.#nearest(posix.dirname(normalise(path)));
  }

  /** Checks that a file can be put at a path. */
  #place(path: string): string {
    if (this.stat(path) && !this.stat(path)?.data) throw new FileError('Is a directory');
    const file = this.#writable(path);
    if (this.existing(posix.dirname(file)).data) throw new FileError('Not a directory');
    return file;
  }

  #writable(path: string): string {
    const file = normalise(path);
    if (WRITABLE.test(file)) return file;
    throw new FileError(file.startsWith('/data') ? 'Permission denied' : 'Read-only file system');
  }

  #addDirectories(path: string): void {
    for (let folder = path; !this.#entries.has(folder); folder = posix.dirname(folder)) {
      this.#entries.set(folder, { mode: 0o040771, mtime: now() });
    }
  }
}
