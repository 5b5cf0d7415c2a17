import { existsSync, globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from 'pg';
import type { FarmClient } from '#client';
import type { Batch, Case, ReportRequest } from '#contracts';
import { startEmbeddedDb } from '#embedded-db';
import { Phone } from '#simulator';
import { csv } from '../libs/importers/test/workbook.ts';
import { countsOf, textOf, unzip } from '../libs/reports/test/readers.ts';
import { browserPath, openPage } from './support/browser.ts';
import { ADMIN_TOKEN, SHOP, startEmbedded, startFleet, type TestFarm } from './support/farm.ts';
import { fleetAvailable } from './support/fleet-services.ts';
import { attach } from './support/phones.ts';
import { Sandbox } from './support/sandbox.ts';
import { until } from './support/until.ts';

const FORMATS = ['docx', 'xlsx', 'html', 'junit', 'markdown', 'zip'] as const;
const SECRET = 'swordfish-1234';
const MARKUP = '<img src=x onerror=alert(1)> 登录';

const shop = (name: string, ...steps: Case['steps']): Case => ({ name, app: SHOP, start: 'clear', steps });
const CASES = {
  'TC-1': { ...shop(MARKUP, { tap: 'Sign in' }, { screenshot: 'form' }), video: true },
  'TC-2': shop(
    'A sale',
    { tap: 'Sign in' },
    { tap: 'Email', input: '${secrets.WORD}' },
    { expect: 'Spring sale', timeout_ms: 100 },
  ),
  'TC-3': { name: 'A wallet', app: 'com.example.absent', steps: [{ expect: 'Balance' }] },
} satisfies Record<string, Case>;

async function runBatch(client: FarmClient) {
  await client.setSecret('WORD', SECRET);
  for (const [number, source] of Object.entries(CASES)) await client.saveCase({ number, case: source });
  const cases = Object.keys(CASES).map((number) => ({ saved_case: number }));
  const settings = { device: { pool: 'simulated' } };
  const { id } = await client.batches.create({ name: 'Nightly', cases, settings, start: true });
  return client.batches.get(id, { wait_ms: 90_000 });
}

async function fetched(client: FarmClient, request: ReportRequest) {
  const report = await client.reports.build(request);
  const response = await client.reports.download(report.id);
  return { report, headers: response.headers, bytes: Buffer.from(await response.arrayBuffer()) };
}

function describeFormats(state: () => { client: FarmClient; batch: Batch }) {
  test.each(FORMATS)("%s has the API's totals and no secret, and is only ever a download", async (format) => {
    const { client, batch } = state();
    const { report, headers, bytes } = await fetched(client, { batch_id: batch.id, format });
    expect(report).toMatchObject({
      status: 'ready',
      size: bytes.length,
      snapshot: false,
      totals: batch.totals,
    });
    expect(await countsOf(format, bytes)).toEqual([3, 1, 1, 0, 1]);
    const parts = format === 'zip' ? Object.values(unzip(bytes).files) : [await textOf(format, bytes)];
    expect(parts.filter((part) => Buffer.from(part).includes(SECRET))).toEqual([]);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(report.name!)}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
    });
  });
}

describe('on an embedded farm', () => {
  const sandbox = new Sandbox();
  const data = join(sandbox.home, 'data');
  const start = () => startEmbedded(sandbox, ['--enrol-emulators', '--data-dir', data]);
  const stored = (pattern: string) =>
    globSync(`blobs/*/*/${pattern}`, { cwd: data }).map((path) => join(data, path));
  let farm: TestFarm;
  let batch: Batch;

  beforeAll(async () => {
    await attach(sandbox, [new Phone({ serial: 'one' })]);
    farm = await start();
    await farm.idle(1);
    batch = await runBatch(farm.client);
  });
  afterAll(() => sandbox.close());

  describeFormats(() => ({ client: farm.client, batch }));

  test("a ZIP has a case's screenshots, video, logcat and files", async () => {
    const { task_id: task } = (await farm.client.batches.items(batch.id)).items[0]!;
    await until('the recordings, which follow the verdict', async () =>
      (await farm.client.trace(task!)).attempts.some((each) => each.video_url && each.logcat_url),
    );
    const { names } = unzip((await fetched(farm.client, { batch_id: batch.id, format: 'zip' })).bytes);
    const wanted = ['screenshots/001.jpg', 'video.webm', 'logcat.txt', 'files/form.png'];
    expect(names).toEqual(expect.arrayContaining(wanted.map((name) => `TC-1/attempt-1/${name}`)));
  });

  (browserPath ? test : test.skip)(
    'the HTML opens offline, fetches nothing, and shows markup as text',
    async () => {
      await sandbox.run(['report', '--batch', String(batch.number), '--out', 'page.html']);
      const { page, errors } = await openPage(sandbox);
      const requests: string[] = [];
      page.on('request', (request) => request.url().startsWith('data:') || requests.push(request.url()));
      await page.context().setOffline(true);
      const url = pathToFileURL(join(sandbox.home, 'page.html')).href;
      await page.goto(url);
      await page.getByRole('link', { name: 'TC-2 A sale' }).click();
      expect((await page.locator('#case-2 .shot').first().boundingBox())?.width).toBeGreaterThan(50);
      await page.getByText('Passed 1').click();
      expect(await page.locator('.cases .name:visible').allTextContents()).toEqual([`TC-1 ${MARKUP}`]);
      expect([errors, requests]).toEqual([[], [url]]);
    },
  );

  test('tapfarm report replaces no file unless it is asked to', async () => {
    const { tasks } = (await farm.client.batches.items(batch.id)).items[0]!;
    const report = (...more: string[]) =>
      sandbox.run(['report', '--task', String(tasks[0]!.number), ...more]);
    const mine = sandbox.write('out/mine.xml', 'mine');
    expect(await report('--out', mine)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--overwrite'),
    });
    expect(readFileSync(mine, 'utf8')).toBe('mine');
    expect((await report('--out', mine, '--overwrite')).stdout).toContain('1 passed of 1');
    expect(readFileSync(mine, 'utf8')).toContain('<testcase');

    const named = ['--format', 'markdown', '--lang', 'zh', '--out', 'out'];
    expect([(await report(...named)).code, (await report(...named)).code]).toEqual([0, 2]);
    expect(readdirSync(join(sandbox.home, 'out'))).toEqual([
      'mine.xml',
      `任务 ${tasks[0]!.number} - TC-1 _img src=x onerror=alert(1)_ 登录.md`,
    ]);
  });

  test.each([
    [['--format', 'zip'], 'Give --batch'],
    [['--batch', '1', '--task', '1', '--format', 'zip'], 'cannot be used with'],
    [['--batch', '1'], 'Give --format'],
    [['--batch', '1', '--out', 'x.pdf'], 'There is no PDF'],
    [['--batch', '999', '--format', 'zip'], 'There is no batch 999'],
    [['--batch', '1', '--format', 'sheet'], '"TC-1" of batch 1 did not come from one'],
    [['--batch', '1', '--format', 'zip', '--time-zone', 'Mars'], 'Use a time zone'],
  ])('tapfarm report %j is refused', async (args, why) => {
    expect(await sandbox.run(['report', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(why),
    });
  });

  test('a viewer may ask for one, and another project cannot see it', async () => {
    const viewer = farm.as((await farm.client.createToken({ name: 'manager', role: 'viewer' })).token);
    const { report } = await fetched(viewer, { batch_id: batch.id, format: 'junit' });
    await expect(viewer.reports.delete(report.id)).rejects.toMatchObject({ status: 403 });
    await farm.client.createProject('other', { pools: ['*'] });
    const { reports } = farm.as(ADMIN_TOKEN, 'other');
    await expect(reports.download(report.id)).rejects.toMatchObject({ status: 404 });
    await expect(reports.create({ batch_id: batch.id, format: 'zip' })).rejects.toMatchObject({
      status: 404,
    });
    expect((await reports.list()).reports).toEqual([]);
  });

  test('a batch from a sheet gives that sheet back, and in mid-run says that it is a snapshot', async () => {
    const { client } = farm;
    const rows = [
      ['Case ID', 'Title', 'Steps', 'Owner'],
      ['TC-2', 'A sale', 'Look', 'Mei'],
    ];
    const { id: sheet } = await client.sheets.import(new Blob([csv(rows)]), {
      name: 'cases.csv',
      replace: true,
    });
    await client.saveCase({ number: 'TC-2', case: { ...CASES['TC-2'], device: { pool: 'simulated' } } });
    const { id } = await client.batches.create({ select: { sheet: sheet! } });
    const early = await fetched(client, { batch_id: id, format: 'sheet' });
    expect(early.report).toMatchObject({
      name: 'snapshot-cases-results.csv',
      snapshot: true,
      totals: { pending: 1 },
    });
    await client.batches.start(id);
    await client.batches.get(id, { wait_ms: 90_000 });
    expect(String((await fetched(client, { batch_id: id, format: 'sheet' })).bytes)).toMatch(
      /TC-2,A sale,Look,Mei,Other version: failed,.*Version \d of this case ran.*Spring sale/,
    );

    const days = await until('the snapshot to be retired, which follows the newer report', async () => {
      const { reports } = await client.reports.list({ batch_id: id });
      const left = reports.map(({ expires_at: at }) =>
        Math.round((Date.parse(at) - Date.now()) / 86_400_000),
      );
      return left[0] !== left[1] && left;
    });
    expect(days).toEqual([7, 0]);
  });

  test("a copy's sheet has the steps that ran and the earlier passes, and a batch by tag has a sheet too", async () => {
    const { batches, sheets, reports } = farm.client;
    const load = (label: string) => {
      const steps = ['{ expect: Sign in }', `{ expect: ${label}, timeout_ms: 2000 }`];
      const rows = steps.map((step, at) => [`S-${at + 1}`, 'own', step]);
      return sheets.import(new Blob([csv([['Case ID', 'Tags', 'Steps'], ...rows])]), {
        name: 'own.csv',
        app: SHOP,
      });
    };
    const sheetOf = async ({ id }: Batch) => {
      await batches.get(id, { wait_ms: 90_000 });
      const { report, bytes } = await fetched(farm.client, { batch_id: id, format: 'sheet' });
      await reports.delete(report.id);
      return String(bytes);
    };
    await load('Nothing');
    const settings = { device: { pool: 'simulated' } };
    const first = await batches.create({ select: { tags: ['own'] }, settings, start: true });
    await load('Sign in');
    expect(await sheetOf(first)).toMatch(/S-2,.*Nothing.*,Failed,/);
    const again = await sheetOf(await batches.copy(first.id, { start: true }));
    expect(again).toMatch(/S-1,.*,Passed,From batch \d+[^]*S-2,.*Sign in.*,Passed,/);
  });

  test('a restart loses no report, and ends one that it has cut off too often', async () => {
    const ask = async (format: ReportRequest['format']) =>
      (await farm.client.reports.build({ batch_id: batch.id, format })).id;
    const [cut, doomed, old] = [await ask('html'), await ask('junit'), await ask('markdown')];
    await farm.process.stop();
    const database = await startEmbeddedDb({ dataDir: join(data, 'database') });
    const sql = new Client(database.connection);
    await sql.connect();
    const building = `UPDATE "Report" SET status = 'building', "finishedAt" = NULL, tries = $2 WHERE id = $1`;
    await sql.query(building, [cut, 1]);
    await sql.query(building, [doomed, 3]);
    await sql.query(`UPDATE "Report" SET "expiresAt" = now() WHERE id = $1`, [old]);
    await sql.end();
    await database.stop();

    farm = await start();
    const { reports } = farm.client;
    expect((await reports.get(cut, { wait_ms: 90_000 })).status).toBe('ready');
    expect((await reports.get(doomed, { wait_ms: 90_000 })).reason).toContain('The farm stopped 3 times');
    await expect(reports.download(old)).rejects.toMatchObject({ status: 404 });
    await reports.delete(cut);
    expect([stored(`${cut}*`), stored(`${old}*`)]).toEqual([[], []]);
  });

  test('one that fails says why, and leaves no file', async () => {
    for (const tree of stored('*.xml.gz')) writeFileSync(tree, 'damaged');
    const { code, stderr } = await sandbox.run([
      'report',
      '--batch',
      String(batch.number),
      '--out',
      'all.zip',
    ]);
    expect([code, existsSync(join(sandbox.home, 'all.zip'))]).toEqual([3, false]);
    expect(stderr).toContain('The report failed. Its evidence could not be read');
    const [failed] = (await farm.client.reports.list({ batch_id: batch.id })).reports;
    await expect(farm.client.reports.download(failed!.id)).rejects.toMatchObject({ code: 'report_failed' });
  });

  test('those of a deleted batch, and of its tasks, go with it', async () => {
    const { reports, batches } = farm.client;
    await batches.delete(batch.id);
    const left = await until('its tasks to be purged', async () => {
      const all = (await reports.list()).reports;
      return all.every(({ task_id: task }) => task === null) && all;
    });
    expect(left.map(({ format }) => format)).toEqual(['sheet', 'sheet']);
    // The files go at the next sweep, or with any report that is deleted.
    for (const { id } of left) await reports.delete(id);
    expect(stored('*.report')).toEqual([]);
  });
});

(fleetAvailable ? describe : describe.skip)('on a fleet', () => {
  const sandbox = new Sandbox();
  let state: { client: FarmClient; batch: Batch };

  beforeAll(async () => {
    await attach(sandbox, [new Phone({ serial: 'one' })]);
    const farm = await startFleet(sandbox);
    await farm.idle(1);
    state = { client: farm.client, batch: await runBatch(farm.client) };
  });
  afterAll(() => sandbox.close());

  describeFormats(() => state);
});
