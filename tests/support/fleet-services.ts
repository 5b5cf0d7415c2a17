// Real PostgreSQL, Redis and MinIO for the tests of the fleet configuration.
import { execFileSync, type SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { freePort } from './phones.ts';
import { Service } from './service.ts';

export interface FleetEnv {
  DATABASE_URL: string;
  REDIS_URL: string;
  S3_ENDPOINT: string;
  S3_ACCESS_KEY: string;
  S3_SECRET_KEY: string;
  S3_BUCKET: string;
}

export interface FleetServices {
  env: FleetEnv;
  servers: Record<'postgres' | 'redis' | 'minio', Service>;
  /** Leaves the blob store's disk no room, or gives the room back. It needs `ownDisk`. */
  fillDisk(full: boolean): void;
  stop(): Promise<void>;
}

const PROGRAMS = ['initdb', 'postgres', 'redis-server', 'minio'];
const HOST = '127.0.0.1';
const NAME = 'tapfarm';
const DISK_BYTES = 4 * 2 ** 30;

function missingPrograms(): string[] {
  return PROGRAMS.filter((program) => which.sync(program, { nothrow: true }) === null);
}

/** Always true under `TAPFARM_TEST_ALL=1`, so that a missing program fails the tests rather than skips them. */
export const fleetAvailable: boolean = process.env.TAPFARM_TEST_ALL === '1' || missingPrograms().length === 0;

/**
 * Starts private instances, with an empty database and an empty bucket. `ownDisk` gives MinIO a file system in memory,
 * in a mount namespace, which needs Linux.
 */
export async function startFleetServices({ ownDisk = false } = {}): Promise<FleetServices> {
  const missing = missingPrograms();
  if (missing.length > 0) throw new Error(`The fleet tests need these on the PATH: ${missing.join(', ')}.`);

  const site = new Site();
  const [postgresPort, redisPort, minioPort] = await Promise.all([freePort(), freePort(), freePort()]);
  try {
    const folder = site.folder('minio');
    const within = ownDisk ? await mountDisk(site, folder) : [];
    const env = {
      DATABASE_URL: await startPostgres(site, postgresPort),
      REDIS_URL: await startRedis(site, redisPort),
      ...(await startMinio(site, minioPort, folder, within)),
    };
    const [postgres, redis, minio] = site.servers.slice(-3) as [Service, Service, Service];
    const fill = `dd if=/dev/zero of="$0" bs=1M 2>&1 | grep -q 'No space'`;
    return {
      env,
      servers: { postgres, redis, minio },
      fillDisk(full) {
        const [program, ...args] = within;
        if (!program) throw new Error('MinIO has no disk of its own to fill.');
        const shrink = `mount -o remount,size=$(($(df -k --output=used "$1" | tail -1) + 4096))k "$1"`;
        const script = full ? `${shrink} && ${fill}` : `rm "$0" && mount -o remount,size=${DISK_BYTES} "$1"`;
        execFileSync(program, [...args, 'sh', '-c', script, join(folder, 'ballast'), folder]);
      },
      stop: () => site.clear(),
    };
  } catch (error) {
    await site.clear();
    throw error;
  }
}

/** A temporary folder, and the servers that run in it. */
class Site {
  readonly #root = mkdtempSync(join(tmpdir(), 'tapfarm-fleet-'));
  readonly servers: Service[] = [];

  folder(name: string): string {
    // Others may pass through, to a folder that is theirs.
    chmodSync(this.#root, 0o711);
    const folder = join(this.#root, name);
    mkdirSync(folder, { mode: 0o700 });
    return folder;
  }

  async serve(command: string[], options: SpawnOptions, ready: RegExp): Promise<Service> {
    const server = new Service(command, options, ready);
    this.servers.push(server);
    await server.start();
    return server;
  }

  async clear(): Promise<void> {
    // On SIGTERM, PostgreSQL would wait for its clients to leave.
    await Promise.all(this.servers.map((server) => server.stop('SIGINT')));
    rmSync(this.#root, { recursive: true, force: true });
  }
}

/** Gives the words that run a command where the mount is seen. */
async function mountDisk(site: Site, folder: string): Promise<string[]> {
  const script = `mount -t tmpfs -o size=${DISK_BYTES} tmpfs "$0" && echo mounted && exec sleep infinity`;
  const { pid } = await site.serve(['unshare', '-rm', 'sh', '-c', script, folder], {}, /mounted/);
  return ['nsenter', '--target', String(pid), '--user', '--mount', '--preserve-credentials'];
}

function newPassword(): string {
  return randomBytes(16).toString('hex');
}

/** PostgreSQL refuses to run as root. */
function postgresUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function startPostgres(site: Site, port: number): Promise<string> {
  const cwd = site.folder('postgres');
  const password = newPassword();
  const user = postgresUser();
  writeFileSync(join(cwd, 'password'), password);
  if (user !== undefined)
    for (const path of [cwd, join(cwd, 'password')]) chownSync(path, user.uid, user.gid);

  const options = { cwd, ...user, env: { ...process.env, LC_ALL: 'C' } };
  const setUp = [
    '-D',
    'data',
    '-U',
    NAME,
    '-E',
    'UTF8',
    '--auth=scram-sha-256',
    '--pwfile=password',
    '--no-sync',
  ];
  execFileSync(which.sync('initdb'), setUp, { ...options, stdio: 'pipe' });
  const args = ['-D', 'data', '-h', HOST, '-p', String(port), '-c', 'unix_socket_directories='];
  await site.serve(['postgres', ...args], options, /ready to accept connections/);
  return `postgresql://${NAME}:${password}@${HOST}:${port}/postgres`;
}

async function startRedis(site: Site, port: number): Promise<string> {
  const cwd = site.folder('redis');
  const password = newPassword();
  const settings = [
    `bind ${HOST}`,
    `port ${port}`,
    `requirepass ${password}`,
    'save ""',
    'maxmemory-policy noeviction',
  ];
  writeFileSync(join(cwd, 'redis.conf'), settings.join('\n'));
  await site.serve(['redis-server', 'redis.conf'], { cwd }, /Ready to accept connections/);
  return `redis://default:${password}@${HOST}:${port}`;
}

async function startMinio(
  site: Site,
  port: number,
  cwd: string,
  within: string[],
): Promise<Omit<FleetEnv, 'DATABASE_URL' | 'REDIS_URL'>> {
  const secretKey = newPassword();
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    MINIO_ROOT_USER: NAME,
    MINIO_ROOT_PASSWORD: secretKey,
    MINIO_BROWSER: 'off',
    MINIO_UPDATE: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
  };
  await site.serve(
    [...within, 'minio', 'server', '--address', `${HOST}:${port}`, join(cwd, 'data')],
    { cwd, env },
    /API: /,
  );
  // Most of the suites that import this file start no fleet.
  const { Client } = await import('minio');
  await new Client({ endPoint: HOST, port, useSSL: false, accessKey: NAME, secretKey }).makeBucket(NAME);
  return {
    S3_ENDPOINT: `http://${HOST}:${port}`,
    S3_ACCESS_KEY: NAME,
    S3_SECRET_KEY: secretKey,
    S3_BUCKET: NAME,
  };
}
