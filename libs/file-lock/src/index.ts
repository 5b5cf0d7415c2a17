import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';

const SQLITE_BUSY = 5;

/** Collecting a handle would release its lock. */
const held = new Set<DatabaseSync>();

export interface FileLock {
  release(): void;
}

/**
 * Locks a file until it is released or this process ends. Undefined if another keeps it for `waitMs`.
 *
 * SQLite serves only as Node's one portable way to an operating-system file lock. The kernel drops such a
 * lock with its holder, so it is never stale and no process id has to be trusted.
 */
export async function lockFile(path: string, waitMs: number): Promise<FileLock | undefined> {
  const file = new DatabaseSync(path);
  const deadline = performance.now() + waitMs;
  while (!tryLock(file)) {
    if (performance.now() > deadline) {
      file.close();
      return undefined;
    }
    // Uneven, so that two starters cannot keep tripping each other.
    await sleep(10 + Math.random() * 30);
  }
  held.add(file);
  return {
    release: () => {
      if (held.delete(file)) file.close();
    },
  };
}

function tryLock(file: DatabaseSync): boolean {
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return true;
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    file.close();
    throw error;
  }
}
