import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import type { Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface PrivateSocket {
  /** `pg` takes a host that starts with a slash for a folder, and adds `/.s.PGSQL.<port>` to it. */
  host: string;
  port: number;
  remove(): void;
}

const PORT = 5432;
const SOCKET_NAME = `.s.PGSQL.${PORT}`;
const FOLDER_PREFIX = 'tapfarm-db-';
/** macOS has the lowest limit. Beyond it a path is cut short without a word. */
const PATH_LIMIT_BYTES = 103;

/** Listens in a folder that only this user can enter, or on a named pipe. The caller has locked `dataDir`. */
export async function listenPrivately(server: Server, dataDir: string): Promise<PrivateSocket> {
  if (process.platform === 'win32') {
    // With forward slashes, which Windows accepts, `pg` takes a pipe for a socket.
    const host = `//./pipe/${FOLDER_PREFIX}${randomUUID()}`;
    await once(server.listen(`${host}/${SOCKET_NAME}`), 'listening');
    return { host, port: PORT, remove: () => {} };
  }

  for (const leftOver of readdirSync(dataDir).filter((name) => name.startsWith(FOLDER_PREFIX))) {
    rmSync(join(dataDir, leftOver), { recursive: true, force: true });
  }
  // The data folder comes first, as nothing sweeps it; but its path may be long, or its disk take no sockets.
  let failure: unknown;
  for (const parent of [dataDir, tmpdir(), '/tmp']) {
    if (Buffer.byteLength(join(parent, `${FOLDER_PREFIX}XXXXXX`, SOCKET_NAME)) > PATH_LIMIT_BYTES) continue;
    try {
      return await listenUnder(server, parent);
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

async function listenUnder(server: Server, parent: string): Promise<PrivateSocket> {
  const host = mkdtempSync(join(parent, FOLDER_PREFIX));
  const remove = (): void => rmSync(host, { recursive: true, force: true });
  try {
    await once(server.listen(join(host, SOCKET_NAME)), 'listening');
  } catch (error) {
    remove();
    throw error;
  }
  return { host, port: PORT, remove };
}
