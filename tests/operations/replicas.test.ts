import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Pool } from 'pg';
import { FarmClient } from '#client';
import { Phone } from '#simulator';
import { migrate, readMigrations } from '../../apps/api/src/database/migrate.ts';
import { startOwnApi } from '../support/api.ts';
import { ADMIN_TOKEN, TestFarm } from '../support/farm.ts';
import { fleetAvailable, type FleetServices, startFleetServices } from '../support/fleet-services.ts';
import { attach, freePort } from '../support/phones.ts';
import { findProgram } from '../support/programs.ts';
import { ROOT, type Running, Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { nginx, startFront } from './front.ts';
import { digestOf, otherStores, query } from './stores.ts';

const METRICS_TOKEN = 'a-token-for-prometheus-alone';
const promtool = findProgram('promtool');

(fleetAvailable && nginx ? describe : describe.skip)('two replicas behind the TLS front', () => {
  const sandbox = new Sandbox();
  /** Every replica that has run. */
  const replicas: Running[] = [];
  let services: FleetServices;
  let env: Record<string, string>;
  let ports: number[];
  let farm: TestFarm;
  let hostToken: string;
  let frontLog: () => string;

  const direct = (at: number, path = '') => `http://127.0.0.1:${ports[at]}${path}`;
  const get = (at: number, path: string, token = METRICS_TOKEN) =>
    fetch(direct(at, path), { headers: { authorization: `Bearer ${token}` } });
  const scrape = async (at: number) => (await get(at, '/metrics')).text();
  const linesOf = (...all: Running[]) =>
    all.flatMap(({ stderr }) =>
      stderr
        .split('\n')
        // The last line may be half written.
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    );

  async function start(at: number) {
    const replica = sandbox.start(
      ['server', '--port', String(ports[at]), '--data-dir', `replica ${at}`],
      env,
    );
    replicas.push(replica);
    await replica.prints(/ready at/);
  }

  beforeAll(async () => {
    [services] = await Promise.all([startFleetServices(), attach(sandbox, [new Phone({ serial: 'one' })])]);
    sandbox.defer(() => services.stop());
    const [first, second, https, queue] = await Promise.all([freePort(), freePort(), freePort(), freePort()]);
    ports = [first, second];
    const redis = Number(new URL(services.env.REDIS_URL).port);
    frontLog = await startFront(sandbox, { 443: https, 6380: queue, 7420: first, 7421: second, 6379: redis });
    const url = `https://127.0.0.1:${https}`;
    const logging = { TAPFARM_LOG_FORMAT: '', TAPFARM_LOG_LEVEL: 'debug' };
    env = {
      ...services.env,
      ...logging,
      TAPFARM_TOKEN: ADMIN_TOKEN,
      TAPFARM_SECRET_KEY: 'one key for every replica of this test farm',
      TAPFARM_METRICS_TOKEN: METRICS_TOKEN,
      TAPFARM_PUBLIC_URL: url,
      TAPFARM_TRUSTED_PROXIES: '127.0.0.1',
      TAPFARM_HOSTS_REDIS_URL: `rediss://127.0.0.1:${queue}`,
    };
    await Promise.all([start(0), start(1)]);
    hostToken = (await new FarmClient({ url, token: ADMIN_TOKEN }).addHost('rack')).token;
    farm = new TestFarm(
      url,
      sandbox.start(['agent', '--enrol-emulators'], {
        ...logging,
        TAPFARM_URL: url,
        TAPFARM_TOKEN: hostToken,
      }),
    );
    await farm.idle(1);
  });
  afterAll(() => sandbox.close());

  test('run a task, with the host on TLS to the API and to Redis, and count it once', async () => {
    expect(await farm.ended(await farm.submit([{ key: 'home' }]))).toMatchObject({ verdict: 'passed' });
    const long = await farm.submit([{ sleep: 600_000 }]);
    const waiting = await farm.submit([{ key: 'home' }]);
    await until('it to begin', async () => (await farm.client.task(long.id)).attempts[0]?.begun_at);

    const both = await Promise.all([scrape(0), scrape(1)]);
    const values = (series: string) =>
      both.map((text) => Number(text.split(`\ntapfarm_${series} `)[1]?.split('\n')[0]));
    expect(values('tasks_ended_total{verdict="passed"}').sort((a, b) => a - b)).toEqual([0, 1]);
    expect(values('dispatch_seconds_count').reduce((a, b) => a + b)).toBe(2);
    for (const series of [
      'waiting_tasks{pool="simulated"}',
      'devices{pool="simulated",state="busy"}',
      'hosts{state="connected"}',
    ])
      expect([series, values(`farm_${series}`)]).toEqual([series, [1, 1]]);
    expect(both.join()).not.toContain(long.id);
    for (const { id } of [waiting, long]) await farm.client.cancel(id);
  });

  (promtool ? test : test.skip)('give metrics that promtool finds no fault in', async () => {
    const checked = spawnSync(promtool!, ['check', 'metrics'], { input: await scrape(0), encoding: 'utf8' });
    expect(checked).toMatchObject({ status: 0, stderr: '' });
  });

  test('give metrics to their token, which opens nothing else, and to a farm admin', async () => {
    const { token } = await farm.client.createToken({ name: 'lead', role: 'admin' });
    const asked = [
      ...[ADMIN_TOKEN, '', 'wrong', token, hostToken].map((each) => get(0, '/metrics', each)),
      get(0, '/api/v1/me'),
    ];
    expect((await Promise.all(asked)).map(({ status }) => status)).toEqual([200, 401, 401, 403, 403, 401]);
  });

  test('take a large upload, and make their links with the public URL', async () => {
    const file = randomBytes(30 << 20);
    const { sha256 } = await farm.client.uploadFile(new Blob([file]));
    const behind = new FarmClient({ url: direct(0), token: ADMIN_TOKEN });
    const { url } = await behind.link({ path: `/api/v1/files/${sha256}` });
    expect(url).toContain(`${farm.url}/link/`);
    expect(digestOf(Buffer.from(await (await fetch(url!)).arrayBuffer()))).toBe(digestOf(file));

    const cli = { TAPFARM_URL: direct(0), TAPFARM_TOKEN: ADMIN_TOKEN };
    expect((await sandbox.run(['dashboard'], cli)).stdout).toContain(`${farm.url}/sign-in/`);
    const { stdout } = await sandbox.run(
      ['run', sandbox.write('home.yaml', '- key: home'), '--pool', 'simulated', '--json'],
      cli,
    );
    expect([stdout.includes(`${farm.url}/task/`), stdout.includes(direct(0))]).toEqual([true, false]);
  });

  test('are stopped in turn, and lose no request, stream or attempt', async () => {
    const events: string[] = [];
    const following = new AbortController();
    void farm.client.follow(({ type }) => events.push(type), following.signal);
    await until('the stream', () => events[0]);
    const task = await farm.submit([{ key: 'home' }, { sleep: 600_000 }], {
      repeatable: false,
    });
    await until('it to begin', async () => (await farm.client.task(task.id)).attempts[0]?.begun_at);

    for (const [at, replica] of [0, 1].map(
      (at) => [at, replicas.find(({ child }) => child.spawnargs.includes(`replica ${at}`))!] as const,
    )) {
      const headers = {
        authorization: `Bearer ${ADMIN_TOKEN}`,
        'content-type': 'application/octet-stream',
        expect: '100-continue',
      };
      const upload = request(direct(at, '/api/v1/files'), {
        method: 'POST',
        headers: { ...headers, 'content-length': 2 },
      });
      await once(upload, 'continue');
      const wait = get(at, `/api/v1/tasks/${task.id}?wait_ms=120000`, ADMIN_TOKEN);
      const exited = replica.stop();
      expect(
        await until('it to be unready', async () =>
          ((answer) => answer.status === 503 && answer.json())(await get(at, '/readyz')),
        ),
      ).toMatchObject({ status: 'stopping' });
      expect((await once(upload.end('ok'), 'response'))[0].resume().statusCode).toBe(201);
      expect(await (await wait).json()).toMatchObject({ status: 'running' });
      expect(await exited).toBe(0);
      await until('the host to move', async () => (await farm.client.hosts()).hosts[0]?.connected);
      if (at === 0) await start(at);
    }
    await until(
      'the stream to move',
      () => events.includes('disconnected') && events.at(-1) !== 'disconnected',
    );
    await farm.client.cancel(task.id);
    expect(await farm.ended(task)).toMatchObject({
      status: 'cancelled',
      attempts: [{ verdict: 'inconclusive' }],
    });
    following.abort();
  });

  test('say which store is down, and stay alive', async () => {
    const ready = (query = '') =>
      until('it to be ready', () => get(0, `/readyz${query}`).then((answer) => answer.ok && answer.json()));
    expect(await ready()).toEqual({
      status: 'ok',
      database: 'ok',
      queue: 'ok',
      blobs: 'ok',
    });
    for (const [server, store] of [
      ['minio', 'blobs'],
      ['redis', 'queue'],
      ['postgres', 'database'],
    ] as const) {
      await ready('?only=database');
      await services.servers[server].stop('SIGINT');
      await until(
        `${store} to be down`,
        async () => (await (await get(0, '/readyz')).json())[store] === 'down',
      );
      expect(await scrape(0)).toContain(`tapfarm_store_up{store="${store}"} 0`);
    }
    const statuses = await Promise.all(
      ['/readyz', '/readyz?only=database', '/healthz'].map(async (path) => (await get(0, path)).status),
    );
    expect(statuses).toEqual([503, 503, 200]);
    await Promise.all(Object.values(services.servers).map((server) => server.start()));
    await until('it to be ready', async () => (await get(0, '/readyz')).ok);
  });

  test('log JSON lines with ids, and no token, password or link', async () => {
    const task = await farm.ended(await farm.submit([{ key: 'home' }]));
    await fetch((await farm.client.link({ path: '/api/v1/sheets/template' })).url!);
    await until('the front to log it', () => frontLog().includes('/link/'));
    const ended = await until('the ending in a log', () =>
      linesOf(...replicas).findLast(({ msg, task_id: id }) => msg === 'An attempt ended' && id === task.id),
    );
    const id = expect.stringMatching(/^[\da-f-]{36}$/);
    expect(ended).toMatchObject({ level: 'info', task_id: id, attempt_id: id, host_id: id });
    await farm.process.prints(new RegExp(`^(?=.*${ended.attempt_id}).*"verdict".*\\n`, 'm'));
    expect(linesOf(farm.process)).toContainEqual(
      expect.objectContaining({ attempt_id: ended.attempt_id, host: 'rack', verdict: ended.verdict }),
    );
    const all = [...replicas, farm.process].map(({ stdout, stderr }) => stdout + stderr).join() + frontLog();
    const { DATABASE_URL, REDIS_URL, S3_SECRET_KEY } = services.env;
    const passwords = [DATABASE_URL, REDIS_URL].map((url) => new URL(url).password);
    expect(
      [ADMIN_TOKEN, METRICS_TOKEN, hostToken, S3_SECRET_KEY, ...passwords].filter((each) =>
        all.includes(each),
      ),
    ).toEqual([]);
    expect(new Set(all.match(/\/link\/[^"]*/g))).toEqual(new Set(['/link/']));
  });

  test('mask a secret that a message quotes', async () => {
    const url = `http://someone:hunter2@127.0.0.1:${await freePort()}/${hostToken}`;
    const agent = sandbox.start(['agent'], {
      TAPFARM_URL: url,
      TAPFARM_TOKEN: ADMIN_TOKEN,
      TAPFARM_LOG_FORMAT: 'json',
    });
    await agent.prints(/does not answer/);
    expect(agent.stderr).toMatch(/"The farm at http:\/\/\*\*\*@[\d.:]+\/\*\*\* does not answer/);
    await agent.stop('SIGKILL');
  });

  test('leave no connection open when their server cannot be made', async () => {
    const { DATABASE_URL: connectionString } = await otherStores(services.env, 'unmade');
    const starting = startOwnApi(sandbox, {
      database: { connectionString },
      access: { allowedHosts: [], trustedProxies: ['no address'] },
    });
    await expect(starting).rejects.toThrow('invalid IP address');
    const open = () =>
      query(services.env.DATABASE_URL, `SELECT FROM pg_stat_activity WHERE datname = 'unmade'`);
    await until('its connections to close', async () => (await open()).length === 0);
  });

  test('migrate a database once however many start together, and refuse that of a newer release', async () => {
    const stores = await otherStores(services.env, 'crowded');
    const { DATABASE_URL: connectionString } = stores;
    await query(connectionString, `ALTER ROLE crowded SET default_transaction_isolation = 'repeatable read'`);
    const [pool, folder] = [new Pool({ connectionString }), join(ROOT, 'prisma/migrations')];
    await Promise.all(Array.from({ length: 8 }, () => migrate(pool, folder))).finally(() => pool.end());
    expect(await query(connectionString, 'SELECT FROM "Migration"')).toHaveLength(
      (await readMigrations(folder)).length,
    );

    await query(connectionString, `INSERT INTO "Migration" VALUES ('9999_future')`);
    expect(await sandbox.run(['server', '--port', '0'], { ...env, ...stores })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('written by a newer Tapfarm: it has the migration 9999_future'),
    });
  });
});
