import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { lockFile } from '#file-lock';
import { Failure } from '../failure.ts';
import { USER_FOLDERS } from './local-farm.ts';

/** Where a farm keeps its database, blobs and key. One process has it at a time. */
export class DataFolder {
  readonly path: string;

  private constructor(path: string) {
    this.path = path;
  }

  static async open(given: string | undefined): Promise<DataFolder> {
    const path = resolve(given ?? USER_FOLDERS.data);
    try {
      await mkdir(path, { recursive: true, mode: 0o700 });
      if (await lockFile(join(path, 'lock'), 2000)) return new DataFolder(path);
    } catch (error) {
      throw new Failure(
        'setup',
        `${path} cannot be the data folder (${(error as Error).message}). Choose another with --data-dir`,
      );
    }
    throw new Failure(
      'setup',
      `A farm is already running on ${path}. Stop it, or choose another folder with --data-dir`,
    );
  }

  /** A random value that is made once, and kept in a file that only the owner can read. */
  async keep(name: string): Promise<string> {
    const file = join(this.path, name);
    if (!existsSync(file)) {
      await writeFile(`${file}.new`, `${randomBytes(32).toString('hex')}\n`, { mode: 0o600, flush: true });
      await rename(`${file}.new`, file);
    }
    return (await readFile(file, 'utf8')).trim();
  }
}
