import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createWriteStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from 'pg';
import { FarmClient } from '#client';
import { Phone } from '#simulator';
import { entryOf, readArchive, writeArchive } from '../../apps/api/src/backup/archive.ts';
import { inspectBackup, restoreBackup } from '../../apps/api/src/backup/index.ts';
import { applyMigrations, MIGRATION_LOCK, readMigrations } from '../../apps/api/src/database/migrate.ts';
import { Jar, join as joinFarm } from '../people/jar.ts';
import { pause } from '../support/batch-desk.ts';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { fleetAvailable, type FleetEnv, startFleetServices } from '../support/fleet-services.ts';
import { attach } from '../support/phones.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';
import { LEAP_DAY, QUICK } from '../support/schedule-desk.ts';
import { apkOf } from '../support/split-build.ts';
import { until } from '../support/until.ts';
import { digestOf, inFleet, inFolder, otherStores, query } from './stores.ts';

const SECRET = 'Sign in';
const AWKWARD = 'a "quoted", \\ back\\slashed {名字} 🙂 NULL';
const { signal } = new AbortController();

const sandbox = new Sandbox();
const at = (name: string) => join(sandbox.home, name);
const fails = async (args: string[], env = {}) => {
  const { code, stderr } = await sandbox.run(args, env);
  return code === 0 ? 'It worked' : stderr;
};

/** All that REST says of what the farm has finished. */
async function answersOf(client: FarmClient) {
  const bytes = async (response: Promise<Response | Blob>) =>
    digestOf(Buffer.from(await (await response).arrayBuffer()));
  const { tasks } = await client.tasks({ verdict: 'passed' });
  const traces = await Promise.all(tasks.map(({ id }) => client.trace(id)));
  // A clip, which has a query, is cut anew each time.
  const urls = [...JSON.stringify(traces).matchAll(/"(\/api\/v1\/[^"?]+)"/g)].map(([, url]) => url!);
  const { reports } = await client.reports.list();
  return {
    traces,
    evidence: await Promise.all(urls.map((url) => bytes(client.download(url)))),
    reports: await Promise.all(
      reports.map(async (each) => [each, await bytes(client.reports.download(each.id))]),
    ),
    cases: await client.cases(),
    batches: await client.batches.list(),
    builds: await client.builds.list(),
    secrets: await client.secrets(),
    people: await client.people.list(),
    schedule: await client.schedules.get('leap'),
    channels: await client.notifications.list(),
    found: await client.tasks({ text: '名字' }),
  };
}

/** The same backup with some entries changed or added, and a checksum that fits. */
async function rewritten(
  name: string,
  change: (entries: Map<string, Buffer>, manifest: Record<string, unknown[]>) => void,
) {
  const entries = new Map<string, Buffer>();
  await readArchive(
    at('cold.tar'),
    signal,
    async (entry) => void entries.set(entry.name, await buffer(Readable.from(entry.content))),
  );
  const manifest = JSON.parse(String(entries.get('manifest.json')));
  change(entries, manifest);
  entries.set('manifest.json', Buffer.from(JSON.stringify(manifest)));
  await writeArchive(
    Readable.from([...entries].map((entry) => entryOf(...entry))),
    createWriteStream(at(name)),
    signal,
  );
  return name;
}

(fleetAvailable ? describe : describe.skip)('a backup', () => {
  let farm: TestFarm;
  let stores: FleetEnv;
  let key: string;
  let answers: Awaited<ReturnType<typeof answersOf>>;
  let open: Record<'running' | 'oneOff', string>;
  let hooks = 0;

  async function serve(env: FleetEnv) {
    const replica = sandbox.start(['server', '--port', '0', '--data-dir', env.S3_BUCKET], {
      ...env,
      TAPFARM_SECRET_KEY: key,
    });
    const url = (await replica.prints(/ready at (\S+)/))[1]!;
    return Object.assign(new FarmClient({ url, token: ADMIN_TOKEN }), { replica });
  }

  /** Whichever test first needs a backup makes it. */
  const backups: Record<string, ReturnType<Sandbox['run']>> = {};
  const backUp = (file: string, ...more: string[]) =>
    (backups[file] ??= sandbox.run(['backup', file, '--data-dir', 'first', ...more]));
  const backUpStopped = async () => {
    await farm.process.stop();
    return backUp('cold.tar', '--json');
  };

  beforeAll(async () => {
    const receiver = createServer(
      (_request, response) => (hooks++, response.writeHead(503, { 'retry-after': '3000' }).end()),
    );
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    sandbox.defer(() => receiver.close());
    const [services] = await Promise.all([
      startFleetServices(),
      attach(sandbox, [new Phone({ serial: 'one' })]),
    ]);
    sandbox.defer(() => services.stop());
    stores = services.env;
    farm = await startEmbedded(sandbox, ['--enrol-emulators', '--data-dir', 'first']);
    key = readFileSync(at('first/secret-key'), 'utf8').trim();
    const { client } = farm;
    await farm.idle(1);

    await client.setSecret('DOOR', SECRET);
    await joinFarm(client, 'ada@example.com', 'tester');
    await client.builds.upload(new Blob([new Uint8Array(apkOf({ versionCode: 6 }))]));
    await client.uploadFile(new Blob([randomBytes(3 << 20)]));
    await client.saveCase({
      case: { name: AWKWARD, tags: ['null'], steps: [{ tap: AWKWARD }] },
      folder: 'Shop',
    });
    await client.schedules.create({ name: 'leap', ...LEAP_DAY, batch: QUICK });
    const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
    await client.notifications.create({ name: 'hook', kind: 'webhook', url });
    const filmed = await farm.submit(
      [{ launch: SHOP }, { expect: SECRET }],
      { name: AWKWARD },
      { video: true },
    );
    expect((await farm.ended(filmed)).attempts[0]).toMatchObject({
      verdict: 'passed',
      video_url: expect.any(String),
    });
    const { id } = await client.batches.create({
      ...QUICK,
      cases: [pause('One'), pause('Two')],
      start: true,
    });
    await client.batches.get(id, { wait_ms: 90_000 });
    await client.reports.build({ batch_id: id, format: 'zip' });
    await until(
      'a try that failed',
      async () => (await client.notifications.deliveries()).deliveries[0]?.reason,
    );
    answers = await answersOf(client);

    const running = await farm.submit([{ key: 'home' }, { sleep: 600_000 }], { repeatable: true });
    await until('it to begin', async () => (await client.task(running.id)).attempts[0]?.begun_at);
    open = { running: running.id, oneOff: (await farm.submit([{ key: 'home' }], { repeatable: false })).id };
  });
  afterAll(() => sandbox.close());

  test('of a running embedded farm is private, and says that it holds the key', async () => {
    const { code, stdout } = await backUp('live.tar');
    expect([code, stdout]).toEqual([0, expect.stringContaining("holds the farm's secret key")]);
    expect(statSync(at('live.tar')).mode & 0o777).toBe(0o600);
    expect(execFileSync('tar', ['-xOf', at('live.tar'), 'secret-key'], { encoding: 'utf8' })).toBe(
      `${key}\n`,
    );
    expect(existsSync(at('first/backup-copy'))).toBe(false);
    expect(await farm.client.task(open.running)).toMatchObject({
      status: 'running',
      attempts: [{ number: 1 }],
    });
    expect(await fails(['backup', 'live.tar', '--data-dir', 'first'])).toContain('overwrites nothing');
    expect(await fails(['restore', 'live.tar', '--data-dir', 'first'])).toContain('already running');
  });

  test('moves a stopped farm to a fleet and back, row for row and blob for blob', async () => {
    const { code, stdout } = await backUpStopped();
    expect([code, JSON.parse(stdout).holds_key]).toEqual([0, true]);
    const original = await inFolder(at('first'));
    expect(Object.keys(original.blobs).join()).toMatch(/(?=.*jpg)(?=.*webm)(?=.*apk)(?=.*report)(?=.*bin)/);

    const env = { ...(await otherStores(stores, 'moved')), TAPFARM_SECRET_KEY: key };
    expect(await sandbox.run(['restore', 'cold.tar', '--paused'], env)).toMatchObject({ code: 0 });
    expect(await inFleet(env)).toEqual(original);
    expect(await fails(['restore', 'cold.tar'], env)).toContain('overwrites nothing');
    expect(await fails(['restore', 'cold.tar'], { ...env, DATABASE_URL: stores.DATABASE_URL })).toContain(
      'not empty',
    );

    expect(await fails(['backup', 'fleet.tar'], { ...env, S3_BUCKET: 'typo' })).toContain(
      'blob store is empty',
    );
    expect((await sandbox.run(['backup', 'fleet.tar'], env)).stdout).toContain(
      "does not hold the farm's secret key",
    );
    expect(readFileSync(at('fleet.tar')).includes(key)).toBe(false);
    expect(await fails(['restore', 'fleet.tar', '--data-dir', 'back'])).toContain('Set TAPFARM_SECRET_KEY');
    expect(
      await sandbox.run(['restore', 'fleet.tar', '--data-dir', 'back'], { TAPFARM_SECRET_KEY: key }),
    ).toMatchObject({ code: 0 });
    expect(await inFolder(at('back'))).toEqual(original);

    const trial = await serve(env);
    const [{ schedules }, { channels }] = await Promise.all([
      trial.schedules.list(),
      trial.notifications.list(),
    ]);
    expect([...schedules, ...channels]).toMatchObject([{ paused: true }, { paused: true }]);
    await trial.replica.stop();
  });

  describe('that was restored as a fleet', () => {
    let env: FleetEnv;
    let client: Awaited<ReturnType<typeof serve>>;
    beforeAll(async () => {
      await backUp('live.tar');
      env = await otherStores(stores, 'resumed');
      expect(
        (await sandbox.run(['restore', 'live.tar', '--data-dir', 'resumed'], { ...env })).stdout,
      ).toContain('Give it to every replica');
      expect(readFileSync(at('resumed/secret-key'), 'utf8').trim()).toBe(key);
      await query(
        env.DATABASE_URL,
        `UPDATE "Delivery" SET "dueAt" = now(); UPDATE "Channel" SET "freeAt" = now(); UPDATE "Schedule" SET "nextAt" = now()`,
      );
      hooks = 0;
      client = await serve(env);
    });

    test('answers as the original did, and repeats nothing that the original may have done', async () => {
      expect(await answersOf(client)).toEqual({
        ...answers,
        schedule: { ...answers.schedule, last: expect.objectContaining({ outcome: 'missed' }) },
      });
      expect(await new Jar(client.url).signIn('ada@example.com')).toMatchObject({ status: 204 });
      expect(await client.task(open.running)).toMatchObject({
        status: 'queued',
        attempts: [{ verdict: 'blocked' }],
      });
      expect(await client.task(open.oneOff)).toMatchObject({
        verdict: 'blocked',
        reason: expect.stringContaining('may have run since'),
      });
      expect([(await client.notifications.deliveries()).deliveries, hooks]).toMatchObject([
        [{ status: 'failed', tries: 1 }],
        0,
      ]);
      const [{ fence }] = await query(env.DATABASE_URL, 'SELECT fence FROM "Device"');
      expect(fence).toBeGreaterThan(1_000_000);
    });

    test('runs new work with its old secrets', async () => {
      await client.cancel(open.running);
      const { token } = await client.addHost('rack');
      sandbox.start(['agent', '--enrol-emulators'], { TAPFARM_URL: client.url, TAPFARM_TOKEN: token });
      const { id, number } = await client.submit({
        case: {
          name: 'New',
          device: { pool: 'simulated' },
          steps: [{ launch: SHOP }, { expect: '${secrets.DOOR}' }],
        },
      });
      expect(number).toBeGreaterThan((await client.task(open.oneOff)).number);
      expect(await client.task(id, { wait_ms: 90_000 })).toMatchObject({ verdict: 'passed' });
    });

    test('keeps deleted blobs while a backup runs, and an interrupted one leaves no file', async () => {
      // As a migration would, this keeps the backup waiting once it has its hold.
      const migration = new Client(env.DATABASE_URL);
      await migration.connect();
      await migration.query(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
      const backup = sandbox.start(['backup', 'cut.tar'], { ...env, TAPFARM_SECRET_KEY: key });
      await until(
        'the hold',
        async () => (await migration.query(`SELECT FROM "Setting" WHERE name LIKE 'backup %'`)).rowCount,
      );
      const videos = async () =>
        Object.keys((await inFleet(env)).blobs).filter((name) => name.endsWith('.webm'));
      await client.batches.deleteTask(answers.found.tasks[0]!.id);
      expect(await videos()).toHaveLength(1);

      backup.child.kill('SIGINT');
      await migration.end();
      expect([await backup.exited, backup.stderr]).toEqual([3, expect.stringContaining('interrupted')]);
      expect(readdirSync(sandbox.home).filter((name) => name.startsWith('cut.tar'))).toEqual([]);
      await client.batches.deleteTask(open.oneOff);
      await until('the video to go', async () => (await videos()).length === 0);
    });
  });

  test('that is damaged, or is of another key or a newer release, is refused before anything is written', async () => {
    await backUpStopped();
    const whole = readFileSync(at('cold.tar'));
    const flipped = Buffer.from(whole);
    flipped[whole.indexOf(key) + 1]! ^= 1;
    const files = {
      'Unexpected end': sandbox.write('short.tar', whole.subarray(0, (whole.length >> 1) + 1)),
      'end is missing': sandbox.write('endless.tar', whole.subarray(0, whole.length - 2048)),
      'checksum does not match': sandbox.write('flipped.tar', flipped),
      'it holds "blobs/../out"': await rewritten('astray.tar', (entries) =>
        entries.set('blobs/../out', Buffer.of(1)),
      ),
      'newer Tapfarm': await rewritten('newer.tar', (_, manifest) =>
        manifest.migrations!.push('9999_future'),
      ),
    };
    for (const [words, file] of Object.entries(files))
      expect(await fails(['restore', file], stores)).toContain(words);
    expect(await fails(['restore', 'cold.tar'], { ...stores, TAPFARM_SECRET_KEY: 'k'.repeat(32) })).toContain(
      "not this backup's key",
    );
    expect(
      await fails(['backup', 'wrong.tar', '--data-dir', 'first'], { TAPFARM_SECRET_KEY: 'k'.repeat(32) }),
    ).toContain("not the farm's secret key");
    expect(await inFleet(stores)).toEqual({ tables: {}, rest: [], blobs: {} });
  });

  test('that fails halfway makes no table', async () => {
    await backUpStopped();
    const env = { ...(await otherStores(stores, 'halfway')), TAPFARM_SECRET_KEY: key };
    const file = await rewritten('orphans.tar', (entries) => entries.delete('tables/Project/1.json.gz'));
    for (const _try of [1, 2]) expect(await fails(['restore', file], env)).toContain('foreign key');
    expect((await inFleet(env)).tables).toEqual({});
  });

  test('that is swapped after its check writes nothing outside the blob store', async () => {
    await backUpStopped();
    const { DATABASE_URL: connectionString } = await otherStores(stores, 'swapped');
    const file = await rewritten('swapped.tar', (entries) =>
      entries.set('blobs/../out', randomBytes(2 << 20)),
    );
    const restoring = restoreBackup(
      { ...(await inspectBackup(at('cold.tar'), signal)), file: at(file) },
      {
        database: { connectionString },
        blobs: { folder: at('swapped') },
        migrationsDir: join(ROOT, 'prisma/migrations'),
        paused: false,
        begin: async () => {},
        signal,
      },
    );
    await expect(restoring).rejects.toThrow('changed while it was read');
    expect(existsSync(at('out'))).toBe(false);
  });

  test('of an older release is migrated', async () => {
    await backUpStopped();
    const [old, next] = [await otherStores(stores, 'older'), await otherStores(stores, 'newer')];
    const db = new Client(old.DATABASE_URL);
    await db.connect();
    await applyMigrations(db, (await readMigrations(join(ROOT, 'prisma/migrations'))).slice(0, 5));
    const { key_fingerprint } = JSON.parse(
      execFileSync('tar', ['-xOf', at('cold.tar'), 'manifest.json'], { encoding: 'utf8' }),
    );
    await db.query(`
      INSERT INTO "Setting" VALUES ('key', '${key_fingerprint}');
      INSERT INTO "Project" (id, name) VALUES (gen_random_uuid(), 'default');
      INSERT INTO "Build" (id, "projectId", sha256, app) SELECT gen_random_uuid(), id, 'abc', 'com.example.old' FROM "Project"`);
    await db.end();
    await sandbox.run(['backup', 'old.tar', '--key'], { ...old, TAPFARM_SECRET_KEY: key });
    expect(await sandbox.json(['restore', 'old.tar'], { ...next, TAPFARM_SECRET_KEY: key })).toMatchObject({
      code: 0,
    });
    // A later migration gives every build a label.
    expect(await query(next.DATABASE_URL, 'SELECT branch FROM "BuildLabel"')).toEqual([{ branch: 'main' }]);
  });
});
