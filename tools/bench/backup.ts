import { randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { FarmClient } from '#client';
import { ADMIN_TOKEN } from '../../tests/support/farm.ts';
import { startFleetServices } from '../../tests/support/fleet-services.ts';
import { Sandbox } from '../../tests/support/sandbox.ts';
import { childrenOf, cpuMs, memoryMb } from '../lab/usage.ts';
import { Past, TASKS } from './history-seed.ts';

/** Screenshots, videos and one APK: a GB in all. */
const BLOBS = [
  { count: 15_000, bytes: 40_000, extension: 'jpg' },
  { count: 100, bytes: 2_000_000, extension: 'webm' },
  { count: 1, bytes: 200_000_000, extension: 'apk' },
];

const STEPS = `
  INSERT INTO "StepRecord" ("attemptId", index, receipt, detail, tree, screenshot)
  SELECT a.id, n, 'done', jsonb_build_object('step', t."case" -> 'steps' -> 0, 'note', t.reason, 'duration_ms', n),
    md5(a.id::text) || md5(n::text) || '.xml', md5(n::text) || md5(a.id::text) || '.jpg'
  FROM "Attempt" a JOIN "Task" t ON t.id = a."taskId", generate_series(0, 4) n`;

function writeBlobs(folder: string): void {
  for (const { count, bytes, extension } of BLOBS) {
    for (let at = 0; at < count; at++) {
      const name = `${randomBytes(32).toString('hex')}.${extension}`;
      const path = join(folder, name.slice(0, 2), name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, randomBytes(bytes));
    }
  }
}

/** Notes the peak memory of a process and of its children. It needs Linux. */
function notePeaks(pid: number, peaks: Map<number, number>): void {
  const mb = memoryMb(pid, 'VmHWM');
  if (mb > 0) peaks.set(pid, mb);
  for (const child of childrenOf(pid)) notePeaks(child, peaks);
}

/** Backs a large farm up and restores it, from a fleet to an embedded farm and back. */
export async function benchBackup(): Promise<void> {
  const sandbox = new Sandbox();
  const at = (...names: string[]): string => join(sandbox.home, ...names);
  sandbox.env.TAPFARM_SECRET_KEY = randomUUID();
  sandbox.env.TAPFARM_TOKEN = ADMIN_TOKEN;

  async function time(what: string, args: string[], env: object = {}): Promise<void> {
    const [start, command] = [performance.now(), sandbox.start(args, { ...env })];
    const [{ pid = 0 }, peaks] = [command.child, new Map<number, number>()];
    let cpu = 0;
    while (await Promise.race([command.exited.then(() => false), sleep(100, true)])) {
      notePeaks(pid, peaks);
      cpu = Math.max(cpu, cpuMs(pid));
    }
    if ((await command.exited) !== 0) throw new Error(`${what}: ${command.stderr}`);
    const cells = [
      what,
      ...[performance.now() - start, cpu].map((ms) => `${(ms / 1000).toFixed(0)} s`),
      [...peaks.values()].map((mb) => `${mb.toFixed(0)} MB`).join(' + '),
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }

  try {
    const services = await startFleetServices();
    sandbox.defer(() => services.stop());
    const { DATABASE_URL } = services.env;
    const server = sandbox.start(['server', '--port', '0'], { ...services.env });
    const client = new FarmClient({
      url: (await server.prints(/ready at (\S+)/))[1] ?? '',
      token: ADMIN_TOKEN,
    });
    const db = new Client(DATABASE_URL);
    await db.connect();
    sandbox.defer(() => db.end());
    const projectId = (await client.projects()).projects[0]?.id ?? '';
    await new Past(db, projectId).write(client);
    await db.query(STEPS);
    while ((await db.query('SELECT 1 FROM "StaleTask" LIMIT 1')).rowCount) await sleep(500);
    await server.stop();
    writeBlobs(at('seed', 'blobs', projectId));
    const seed = await sandbox.run(['backup', 'seed.tar', '--data-dir', 'seed'], { DATABASE_URL });
    rmSync(at('seed'), { recursive: true });

    console.log(
      `${seed.stdout.split(' in ')[0]}, as a file of ${Math.round(statSync(at('seed.tar')).size / 1e6)} MB\n`,
    );
    console.log('| Command | Time | CPU time | Peak memory |\n| --- | --- | --- | --- |');
    await time('Check', ['restore', '--check', 'seed.tar']);
    await time('Restore, embedded', ['restore', 'seed.tar', '--data-dir', 'farm']);
    await time('Backup, embedded and stopped', ['backup', 'stopped.tar', '--data-dir', 'farm']);

    const up = sandbox.start(['up', '--port', '0', '--no-adb', '--data-dir', 'farm']);
    const running = new FarmClient({ url: (await up.prints(/ready at (\S+)/))[1] ?? '', token: ADMIN_TOKEN });
    const backup = time('Backup, embedded and running', ['backup', 'running.tar', '--data-dir', 'farm']);
    let longest = 0;
    while (await Promise.race([backup, sleep(100, true)])) {
      const start = performance.now();
      await running.me();
      longest = Math.max(longest, performance.now() - start);
    }
    await up.stop();

    await db.query('CREATE DATABASE moved');
    const fleet = { ...services.env, DATABASE_URL: new URL('/moved', DATABASE_URL).href, S3_BUCKET: 'moved' };
    await time('Restore, fleet', ['restore', 'running.tar'], fleet);
    await time('Backup, fleet', ['backup', 'fleet.tar'], fleet);
    console.log(`\nThe running embedded farm's slowest answer took ${(longest / 1000).toFixed(1)} s`);

    await db.query(`UPDATE "Task" SET status = 'queued', verdict = NULL; DELETE FROM "StaleTask"`);
    await db.query('VACUUM ANALYZE "Task"');
    const scraped = sandbox.start(['server', '--port', '0'], { ...services.env });
    const url = (await scraped.prints(/ready at (\S+)/))[1] ?? '';
    const start = performance.now();
    const metrics = await (
      await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })
    ).text();
    if (!metrics.includes(`{status="queued"} ${TASKS}`))
      throw new Error('The metrics lack the waiting tasks');
    console.log(
      `With ${TASKS} tasks waiting, a first scrape of /metrics took ${Math.round(performance.now() - start)} ms`,
    );
  } finally {
    await sandbox.close();
  }
}
