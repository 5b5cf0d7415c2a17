import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { createConnection } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { PrismaPg } from '@prisma/adapter-pg';
import { createPostgresBackend, withBackend } from 'bullmq';
import type pg from 'pg';
import { startEmbeddedDb, type EmbeddedDb } from '../src/index.ts';
import { closeClients, column, connect, until } from './clients.ts';

const dataDir = mkdtempSync(join(tmpdir(), 'tapfarm-front-'));
let db: EmbeddedDb;
let a: pg.Client;
let b: pg.Client;

beforeAll(async () => {
  db = await startEmbeddedDb({ dataDir, idleTransactionMs: 600_000, maintenanceMs: 100 });
});
beforeEach(async () => {
  [a, b] = await Promise.all([connect(db.connection), connect(db.connection)]);
  await a.query('DROP TABLE IF EXISTS t; CREATE TABLE t (n int PRIMARY KEY)');
});
afterEach(closeClients);
afterAll(async () => {
  await db.stop();
  rmSync(dataDir, { recursive: true });
});

const rows = (client: pg.Client) => column(client, 'SELECT n FROM t ORDER BY n');

/** Signing in needs no turn, so once it is done the front has read whatever was sent before. */
const frontHasRead = () => connect(db.connection);

describe('the door', () => {
  test('a wrong password is refused, and the socket is in a private folder', async () => {
    await expect(connect({ ...db.connection, password: 'guess' })).rejects.toMatchObject({ code: '28P01' });
    const mode = process.platform === 'win32' ? 0 : statSync(db.connection.host).mode;
    expect(mode & 0o077).toBe(0);
  });

  test('a client of another protocol is turned away', async () => {
    const socket = createConnection(`${db.connection.host}/.s.PGSQL.${db.connection.port}`);
    socket.write('GET / HTTP/1.1\r\n\r\n');
    expect(String(await once(socket, 'data'))).toContain('FATAL');
    socket.destroy();
    expect(await rows(a)).toEqual([]);
  });

  test('a large value passes, and an oversized one costs only its own connection', async () => {
    const echo = await a.query('SELECT $1::text AS text', ['茶'.repeat(1_000_000)]);
    expect(echo.rows[0].text).toHaveLength(1_000_000);
    await expect(a.query('SELECT $1::bytea', [Buffer.alloc(65 * 2 ** 20)])).rejects.toMatchObject({
      code: '54000',
    });
    expect(await rows(b)).toEqual([]);
  });
});

describe('turns', () => {
  test('others wait for a transaction, see nothing of it if it rolls back, and go in order', async () => {
    await a.query('CREATE TEMP SEQUENCE turn');
    await a.query('BEGIN; INSERT INTO t VALUES (1)');
    const waiting = [];
    for (let client = b; waiting.length < 4; client = await frontHasRead()) {
      waiting.push(column(client, `SELECT nextval('turn') || ':' || count(*) FROM t`));
    }
    await a.query('ROLLBACK');
    expect((await Promise.all(waiting)).flat()).toEqual(['1:0', '2:0', '3:0', '4:0']);
  });

  test.each(['SELECT 1', 'SELECT 1/0'])('a client that leaves after %s is rolled back', async (last) => {
    await a.query('BEGIN; INSERT INTO t VALUES (1)');
    await a.query(last).catch(() => {});
    await a.end();
    expect(await rows(b)).toEqual([]);
  });

  test('an advisory lock keeps others out until it is released, or its holder leaves', async () => {
    await a.query('SELECT pg_advisory_lock($1)', [7]);
    const seen = b.query('SELECT pg_advisory_lock(7)').then(() => rows(b));
    await frontHasRead();
    await a.query('INSERT INTO t VALUES (1)');
    await a.query('SELECT pg_advisory_unlock(7)');
    expect(await seen).toEqual([1]);
    await b.end();
    expect(await column(a, `SELECT 1 FROM pg_locks WHERE locktype = 'advisory'`)).toEqual([]);
  });

  test.each<[string, unknown[], string]>([
    ['SELEC', [], '42601'],
    ['INSERT INTO t VALUES ($1), ($1)', [1], '23505'],
    ['SELECT $1::int', ['x'], '22P02'],
    ['COPY t FROM STDIN', [], '57014'],
    [`DO $$ BEGIN EXECUTE 'SELECT 1' || repeat('+1', 20000); END $$`, [], '54001'],
  ])('the connection is still in step after %s fails', async (sql, values, code) => {
    await expect(a.query(sql, values)).rejects.toMatchObject({ code });
    expect(await column(a, 'SELECT 41')).toEqual([41]);
    expect(await column(b, 'SELECT 42')).toEqual([42]);
  });

  test('a result can be fetched in parts', async () => {
    const inParts = { text: 'SELECT generate_series(1, 25)', rows: 10 };
    const count = await new Promise((done) => {
      a.query(inParts, (_error, result) => done(result.rows.length));
    });
    expect(count).toBe(25);
    expect(await rows(b)).toEqual([]);
  });
});

describe('what belongs to one connection', () => {
  test('settings, whether given at the start or set later', async () => {
    const c = await connect({ ...db.connection, options: '-c search_path="Jobs"' });
    await a.query(`SET search_path = mine; SET timezone = 'Asia/Shanghai'`);
    await b.query('BEGIN; SET LOCAL search_path = passing; COMMIT');
    const show = `SELECT current_setting('search_path') || ' ' || current_setting('timezone')`;
    expect(await column(c, show)).toEqual(['"Jobs" UTC']);
    expect(await column(a, show)).toEqual(['mine Asia/Shanghai']);
    expect(await column(b, show)).toEqual(['public UTC']);
  });

  test('a bad setting fails that connection alone', async () => {
    const c = await connect({ ...db.connection, options: '-c no_such_setting=1' });
    await expect(rows(c)).rejects.toMatchObject({ code: '42704' });
    expect(await rows(a)).toEqual([]);
  });

  test('named statements, which go when it goes', async () => {
    for (const _round of [1, 2]) {
      expect((await a.query({ name: 'same', text: `SELECT 'a' AS who` })).rows).toEqual([{ who: 'a' }]);
      expect((await b.query({ name: 'same', text: `SELECT 'b' AS who` })).rows).toEqual([{ who: 'b' }]);
    }
    await a.end();
    await until(async () => (await column(b, 'SELECT name FROM pg_prepared_statements')).length === 1);
  });

  test('channels: only committed notifications, and only those asked for', async () => {
    const heard: string[] = [];
    a.on('notification', ({ channel, payload }) => heard.push(`a ${channel} ${payload}`));
    b.on('notification', ({ channel, payload }) => heard.push(`b ${channel} ${payload}`));
    await a.query(`-- LISTEN other;\nLISTEN News; listen "Odd; one's"`);
    await b.query('LISTEN news; LISTEN other');
    await b.query('UNLISTEN news');
    for (const sql of ['BEGIN', 'LISTEN news', 'ROLLBACK']) await b.query(sql);

    const sender = await connect(db.connection);
    await sender.query(`BEGIN; NOTIFY news, 'undone'; ROLLBACK`);
    await sender.query(`NOTIFY news, '1'; SELECT pg_notify('Odd; one''s', '2'); NOTIFY other, '3'`);
    await Promise.all([rows(a), rows(b)]);
    expect(heard.sort()).toEqual([`a Odd; one's 2`, 'a news 1', 'b other 3']);
  });
});

test("Prisma's transactions and BullMQ's jobs run side by side", async () => {
  const { Queue, Worker } = withBackend(createPostgresBackend);
  const connection = { ...db.connection, migrate: true, max: 2 };
  const queue = new Queue('work', { connection });
  const done: string[] = [];
  // An idle worker polls only once an hour, so a job that runs was announced.
  const options = { connection, drainDelay: 3600 };
  const worker = new Worker('work', (job) => Promise.resolve(done.push(job.name)), options);
  const prisma = await new PrismaPg(db.connection).connect();
  const sql = (text: string) => ({ sql: text, args: [], argTypes: [] });
  try {
    await queue.add('first', {});
    await until(async () => (await queue.getCompletedCount()) === 1);
    await a.query('INSERT INTO t VALUES (0)');

    // Reading and then writing would lose updates, were two transactions ever mixed.
    const increment = async (keep: boolean) => {
      const transaction = await prisma.startTransaction();
      const read = await transaction.queryRaw(sql('SELECT n FROM t'));
      await transaction.executeRaw(sql(`UPDATE t SET n = ${Number(read.rows[0]![0]) + 1}`));
      await transaction.executeRaw(sql(keep ? 'COMMIT' : 'ROLLBACK'));
      await (keep ? transaction.commit() : transaction.rollback());
    };
    const numbers = Array.from({ length: 60 }, (_, n) => n);
    await Promise.all(numbers.flatMap((n) => [increment(n % 3 !== 0), queue.add(`job ${n}`, {})]));
    await until(() => done.length === 61);
    expect(new Set(done).size).toBe(61);
    expect(await rows(a)).toEqual([40]);
  } finally {
    await Promise.all([worker.close(), queue.close(), prisma.dispose()]);
  }
});

describe('upkeep', () => {
  test('a table with many dead rows is vacuumed and analysed', async () => {
    await a.query('INSERT INTO t SELECT generate_series(1, 5000)');
    await a.query('DELETE FROM t');
    await until(async () => (await column(a, `SELECT pg_relation_size('t')::int`))[0] === 0);
    expect(await column(a, `SELECT pg_stat_get_analyze_count('t'::regclass) > 0`)).toEqual([true]);
  });

  test('the log is reused rather than grown', async () => {
    const position = async (sql: string) => Number((await column(a, sql))[0]);
    for (let round = 0; round < 10; round++) {
      const before = await position(`SELECT pg_current_wal_insert_lsn() - '0/0'`);
      await a.query(`SELECT pg_logical_emit_message(true, 'filler', repeat('x', 17 * 1024 * 1024))`);
      await until(
        async () => (await position(`SELECT redo_lsn - '0/0' FROM pg_control_checkpoint()`)) > before,
      );
    }
    const segments = readdirSync(join(dataDir, 'pgdata/pg_wal')).filter((name) => /^[\dA-F]{24}$/.test(name));
    expect(segments.length).toBeLessThan(8);
  });
});
