import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import type pg from 'pg';
import { DataDirLockedError, startEmbeddedDb, type EmbeddedDb } from '../src/index.ts';
import { closeClients, column, connect } from './clients.ts';

const root = mkdtempSync(join(tmpdir(), 'tapfarm-lifecycle-'));
// Too long for a socket's path.
const dataDir = join(root, '设备农场的 数据'.repeat(5));
const cluster = join(dataDir, 'pgdata');
const started: EmbeddedDb[] = [];
const holders: ChildProcess[] = [];

async function start(options: { idleTransactionMs?: number } = {}) {
  const db = await startEmbeddedDb({ dataDir, ...options });
  started.push(db);
  return db;
}

/** Starts the database under another parent, in a process group of its own. */
async function startHolder(env: NodeJS.ProcessEnv = {}) {
  const holder = spawn(process.execPath, [fileURLToPath(new URL('holder.ts', import.meta.url)), dataDir], {
    env: { ...process.env, ...env },
    detached: true,
  });
  holders.push(holder);
  // The database shares the holder's stderr, so that closes only when both have ended.
  const allEnded = once(holder.stderr.resume(), 'close');
  const lines = createInterface(holder.stdout);
  const [line] = await once(lines, 'line');
  return { holder, lines, allEnded, client: await connect(JSON.parse(line) as pg.ClientConfig) };
}

beforeAll(async () => {
  // What a kill during the very first start leaves behind.
  mkdirSync(join(dataDir, 'pgdata.new'), { recursive: true });
  writeFileSync(join(dataDir, 'pgdata.new/PG_VERSION'), '19');
  const db = await start();
  await (await connect(db.connection)).query('CREATE TABLE t (n int)');
  await db.stop();
});
afterEach(async () => {
  await closeClients();
  for (const holder of holders.splice(0)) holder.kill('SIGKILL');
  await Promise.all(started.splice(0).map((db) => db.stop()));
});
afterAll(() => rmSync(root, { recursive: true }));

test('stopping rolls back what is open, keeps the rest and leaves nothing behind', async () => {
  const first = await start();
  const client = await connect(first.connection);
  await client.query('TRUNCATE t; INSERT INTO t VALUES (1)');
  await client.query('BEGIN; INSERT INTO t VALUES (2)');
  await first.stop();
  expect(await Promise.race([first.exited, Promise.resolve('no alarm')])).toBe('no alarm');
  expect(readdirSync(dataDir).sort()).toEqual(['lock', 'pgdata']);
  expect(existsSync(first.connection.host)).toBe(false);

  const second = await start();
  expect(second.connection.password).not.toBe(first.connection.password);
  expect(await column(await connect(second.connection), 'SELECT n FROM t')).toEqual([1]);
});

test('a transaction left idle is ended, and the next connection gets its turn', async () => {
  const { connection } = await start({ idleTransactionMs: 100 });
  const [idler, other] = await Promise.all([connect(connection), connect(connection)]);
  const cut = once(idler, 'error');
  await idler.query('BEGIN; INSERT INTO t VALUES (-7)');
  expect(await column(other, 'SELECT n FROM t WHERE n = -7')).toEqual([]);
  expect((await cut)[0]).toMatchObject({ code: '25P03' });
});

test('of three that start at once, one gets the folder', async () => {
  const results = await Promise.allSettled([start(), start(), start()]);
  const refusals = results.flatMap((result) => (result.status === 'rejected' ? [result.reason] : []));
  expect(refusals).toEqual([expect.any(DataDirLockedError), expect.any(DataDirLockedError)]);
  expect(await column(await connect(started[0]!.connection), 'SELECT 1')).toEqual([1]);
});

test('every commit syncs the log, and a checkpoint syncs tables and directories', async () => {
  const log = join(root, 'fsync.log');
  const preload = new URL('log-fsync.ts', import.meta.url).href;
  const { client } = await startHolder({ FSYNC_LOG: log, NODE_OPTIONS: `--import=${preload}` });
  const syncsOf = (path: string) => {
    const inode = String(statSync(join(cluster, path)).ino);
    return readFileSync(log, 'utf8')
      .split('\n')
      .filter((line) => line === inode).length;
  };

  writeFileSync(log, '');
  for (let n = 0; n < 20; n++) await client.query('INSERT INTO t VALUES ($1)', [n]);
  const [segment] = await column(client, 'SELECT pg_walfile_name(pg_current_wal_lsn())');
  expect(syncsOf(`pg_wal/${String(segment)}`)).toBeGreaterThanOrEqual(20);

  await client.query('CHECKPOINT');
  const [table] = await column(client, `SELECT pg_relation_filepath('t')`);
  expect(syncsOf(String(table))).toBeGreaterThan(0);
  expect(syncsOf('pg_xact') > 0).toBe(process.platform !== 'win32');
});

test.each([
  ['between writes', 'INSERT INTO t VALUES (-1)'],
  ['in an endless query', 'DO $$ BEGIN LOOP END LOOP; END $$'],
])('kill -9 of the parent %s loses no acknowledged row, and leaves no process or lock', async (_, last) => {
  const { holder, client, allEnded } = await startHolder();
  await client.query('TRUNCATE t');
  for (let n = 0; n < 200; n++) await client.query('INSERT INTO t VALUES ($1)', [n]);
  const inFlight = client.query(last).catch(() => {});
  holder.kill('SIGKILL');

  const db = await start();
  expect(await column(await connect(db.connection), 'SELECT count(*)::int FROM t WHERE n >= 0')).toEqual([
    200,
  ]);
  await Promise.all([allEnded, inFlight]);
});

if (process.platform !== 'win32') {
  test("Ctrl-C to the parent's process group leaves the database for the parent to stop", async () => {
    const { holder, lines, client, allEnded } = await startHolder();
    process.kill(-holder.pid!, 'SIGINT');
    await once(lines, 'line');
    expect(await column(client, 'SELECT 1')).toEqual([1]);
    holder.stdin.end();
    expect(await once(holder, 'exit')).toEqual([0, null]);
    await allEnded;
  });
}

test('when Postgres gives up, the parent hears of it, and the next start recovers', async () => {
  const db = await start();
  const client = await connect(db.connection);
  await client.query('TRUNCATE t; INSERT INTO t VALUES (7)');
  const control = join(cluster, 'global/pg_control');
  const saved = readFileSync(control);
  rmSync(control);
  await expect(client.query('CHECKPOINT')).rejects.toThrow('Connection terminated');
  expect(await db.exited).toEqual({ code: 1, signal: null });

  writeFileSync(control, saved);
  expect(await column(await connect((await start()).connection), 'SELECT n FROM t')).toEqual([7]);
});

test('a statement that traps is never reported as done', async () => {
  const db = await start();
  const client = await connect(db.connection);
  // The JSON parser recurses without touching the part of the stack that Postgres watches.
  await expect(client.query(`SELECT repeat('[', 1000000)::jsonb`)).rejects.toThrow('Connection terminated');
  expect(await db.exited).toEqual({ code: 1, signal: null });
});

test('a damaged cluster is reported, not replaced', async () => {
  const damaged = join(root, 'damaged');
  mkdirSync(join(damaged, 'pgdata/base'), { recursive: true });
  await expect(startEmbeddedDb({ dataDir: damaged })).rejects.toThrow('is damaged');
  expect(readdirSync(join(damaged, 'pgdata'))).toEqual(['base']);
});
