import fs from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Extension } from '@electric-sql/pglite';

/** The parts of Emscripten's Node file layer that we rely on. A test notices if they move. */
interface NodeFileLayer {
  stream_ops: { fsync?: (stream: { nfd: number }) => number };
  tryFSOperation(operation: () => void): void;
}

const onWindows = process.platform === 'win32';

/**
 * PGlite's file layer has no fsync, so Postgres's calls to it succeed and do nothing. This adds one, before
 * Postgres starts, so that crash recovery has it too.
 */
export const realFsync: Extension = {
  name: 'real-fsync',
  setup: (_pglite, options: { preRun?: unknown[] }) =>
    Promise.resolve({ emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] } }),
};

function addFsync({ NODEFS: layer }: { NODEFS: NodeFileLayer }): void {
  layer.stream_ops.fsync = ({ nfd }) => {
    // Windows cannot sync a directory, and PostgreSQL's own port skips that too.
    if (onWindows && fs.fstatSync(nfd).isDirectory()) return 0;
    layer.tryFSOperation(() => fs.fsyncSync(nfd));
    return 0;
  };
}

/** Puts a folder and everything in it on the disk. */
export async function syncTree(folder: string): Promise<void> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const queue = entries.values();
  const drain = async (): Promise<void> => {
    for (const entry of queue) {
      const path = join(entry.parentPath, entry.name);
      await (entry.isDirectory() ? syncFolder(path) : sync(path, 'r+'));
    }
  };
  await Promise.all(Array.from({ length: 8 }, drain));
  await syncFolder(folder);
}

export async function syncFolder(folder: string): Promise<void> {
  if (!onWindows) await sync(folder, 'r');
}

async function sync(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}
