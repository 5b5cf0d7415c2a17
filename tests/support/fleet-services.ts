// Real PostgreSQL, Redis and MinIO for the tests of the fleet configuration.
import { execFileSync, spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client as MinioClient } from 'minio';
import which from 'which';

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
  stop(): Promise<void>;
}

const PROGRAMS = ['initdb', 'postgres', 'redis-server', 'minio'];
const HOST = '127.0.0.1';
const NAME = 'tapfarm';
const START_LIMIT_MS = 60_000;

function missingPrograms(): string[] {
  return PROGRAMS.filter((program) => which.sync(program, { nothrow: true }) === null);
}

/** Always true under `TAPFARM_TEST_ALL=1`, so that a missing program fails the tests rather than skips them. */
export const fleetAvailable: boolean = process.env.TAPFARM_TEST_ALL === '1' || missingPrograms().length === 0;

/** Starts private instances, with an empty database and an empty bucket. */
export async function startFleetServices(): Promise<FleetServices> {
  const missing = missingPrograms();
  if (missing.length > 0) throw new Error(`The fleet tests need these on the PATH: ${missing.join(', ')}.`);

  const site = new Site();
  const [postgresPort = 0, redisPort = 0, minioPort = 0] = await freePorts(3);
  try {
    return {
      env: {
        DATABASE_URL: await startPostgres(site, postgresPort),
        REDIS_URL: await startRedis(site, redisPort),
        ...(await startMinio(site, minioPort)),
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
  readonly #servers: ChildProcess[] = [];

  folder(name: string): string {
    // Others may pass through, to a folder that is theirs.
    chmodSync(this.#root, 0o711);
    const folder = join(this.#root, name);
    mkdirSync(folder, { mode: 0o700 });
    return folder;
  }

  /** Resolves once the server has printed that it is ready. */
  async serve(program: string, args: string[], options: SpawnOptions, ready: RegExp): Promise<void> {
    const server = spawn(which.sync(program), args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    for (const stream of [server.stdout, server.stderr])
      stream.on('data', (chunk) => (output += String(chunk)));
    await once(server, 'spawn');
    this.#servers.push(server);

    const deadline = Date.now() + START_LIMIT_MS;
    while (!ready.test(output)) {
      if (hasEnded(server) || Date.now() > deadline) throw new Error(`${program} did not start:\n${output}`);
      await sleep(25);
    }
  }

  async clear(): Promise<void> {
    const running = this.#servers.filter((server) => !hasEnded(server));
    // On SIGTERM, PostgreSQL would wait for its clients to leave.
    for (const server of running) server.kill('SIGINT');
    await Promise.all(running.map((server) => once(server, 'exit')));
    rmSync(this.#root, { recursive: true, force: true });
  }
}

function hasEnded(server: ChildProcess): boolean {
  return server.exitCode !== null || server.signalCode !== null;
}

function newPassword(): string {
  return randomBytes(16).toString('hex');
}

async function freePorts(count: number): Promise<number[]> {
  const probes = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(probes.map((probe) => once(probe, 'listening')));
  const ports = probes.map((probe) => (probe.address() as AddressInfo).port);
  await Promise.all(probes.map((probe) => once(probe.close(), 'close')));
  return ports;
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
  await site.serve('postgres', args, options, /ready to accept connections/);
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
  await site.serve('redis-server', ['redis.conf'], { cwd }, /Ready to accept connections/);
  return `redis://default:${password}@${HOST}:${port}`;
}

async function startMinio(site: Site, port: number): Promise<Omit<FleetEnv, 'DATABASE_URL' | 'REDIS_URL'>> {
  const cwd = site.folder('minio');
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
    'minio',
    ['server', '--address', `${HOST}:${port}`, join(cwd, 'data')],
    { cwd, env },
    /API: /,
  );
  await new MinioClient({ endPoint: HOST, port, useSSL: false, accessKey: NAME, secretKey }).makeBucket(NAME);
  return {
    S3_ENDPOINT: `http://${HOST}:${port}`,
    S3_ACCESS_KEY: NAME,
    S3_SECRET_KEY: secretKey,
    S3_BUCKET: NAME,
  };
}
