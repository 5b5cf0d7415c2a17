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
const now = (): number => Math.floor(Date.now() / 1000);

function normalise(path: string): string {
  return posix.resolve('/', path).replace(/^\/storage\/(emulated\/0|self\/primary)(?=\/|$)/, '/sdcard');
}

/** The phone's file system, in memory, with the shell user's rights. */
export class Files {
  readonly #entries = new Map<string, FileEntry>();

  constructor() {
    for (const path of ['/data/local/tmp', '/sdcard/Download', '/sdcard/DCIM', '/system/bin'])
      this.#addDirectories(path);
  }

  stat(path: string): FileEntry | undefined {
    return this.#entries.get(normalise(path));
  }

  read(path: string): Buffer {
    const entry = this.stat(path);
    if (!entry?.data) throw new FileError(entry ? 'Is a directory' : 'No such file or directory');
    return entry.data;
  }

  list(path: string): string[] {
    const folder = normalise(path);
    const inside = [...this.#entries.keys()].filter((each) => each !== '/' && posix.dirname(each) === folder);
    return inside.map((each) => posix.basename(each)).sort();
  }

  write(path: string, data: Buffer, mode = 0o644, mtime = now()): void {
    const existing = this.stat(path);
    if (existing && !existing.data) throw new FileError('Is a directory');
    const file = this.#writable(path);
    const parent = this.stat(posix.dirname(file));
    if (!parent || parent.data) throw new FileError(parent ? 'Not a directory' : 'No such file or directory');
    this.#entries.set(file, { data, mode: 0o100000 | (mode & 0o777), mtime });
  }

  makeDirectories(path: string): void {
    if (!this.stat(path)) this.#addDirectories(this.#writable(path));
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
