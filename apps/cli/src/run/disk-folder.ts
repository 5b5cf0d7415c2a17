import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { KeptFile } from '#contracts';
import type { TaskFolder } from '#engine';

/** A task's folder with no farm: what its flow brought is read in place, and what it keeps goes to a new folder. */
export class DiskFolder implements TaskFolder {
  readonly #root: string;
  readonly #paths: Map<string, string>;

  constructor(root: string, brought: Map<string, string> = new Map()) {
    this.#root = root;
    this.#paths = new Map(brought);
  }

  has(name: string): boolean {
    return this.#paths.has(name);
  }

  read(name: string, signal: AbortSignal): Promise<Uint8Array> {
    return readFile(this.#paths.get(name) ?? join(this.#root, name), { signal });
  }

  async write({ name }: KeptFile, content: Uint8Array, signal: AbortSignal): Promise<void> {
    const path = join(this.#root, name);
    await mkdir(dirname(path), { recursive: true });
    // Two names that differ only in letter case are one file on some systems.
    await writeFile(path, content, { signal, flag: this.has(name) ? 'w' : 'wx' });
    this.#paths.set(name, path);
  }
}
