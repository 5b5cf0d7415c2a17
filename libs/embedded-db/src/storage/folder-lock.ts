import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than the watchdog lets an orphaned holder live. */
const WAIT_MS = 3000;
const SQLITE_BUSY = 5;

/** Referenced for good: collecting a handle would release its lock. */
const held: DatabaseSync[] = [];

/**
 * Locks the folder until this process ends, or returns false if another keeps it locked.
 *
 * SQLite serves only as Node's one portable way to an operating-system file lock. The kernel drops such a
 * lock with its holder, so it is never stale and no process id has to be trusted.
 */
export async function lockFolder(folder: string): Promise<boolean> {
  const file = new DatabaseSync(join(folder, 'lock'));
  const deadline = performance.now() + WAIT_MS;
  while (!tryLock(file)) {
    if (performance.now() > deadline) {
      file.close();
      return false;
    }
    // Uneven, so that two starters cannot keep tripping each other.
    await sleep(10 + Math.random() * 30);
  }
  held.push(file);
  return true;
}

function tryLock(file: DatabaseSync): boolean {
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return true;
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    throw error;
  }
}
