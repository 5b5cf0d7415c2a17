import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { unzipSync } from 'fflate';
import { DateTime } from 'luxon';
import sharp from 'sharp';
import { type Way, WAYS } from '../support/assistant.ts';
import { BROWSE, FRESH_SHOP, logOf } from '../support/exploration-farm.ts';
import { SHOP } from '../support/farm.ts';
import { readReport } from '../support/regression-readings.ts';
import { until } from '../support/until.ts';
import { assistantFarm, upload } from './assistant-farm.ts';

const { sandbox, running, phones, assistant } = assistantFarm();

const HEADER = 'Case ID,Title,Steps,Expected result';
const row = (number: string, expected: string) =>
  `${number},Browsing ${number},"1. ${BROWSE.replaceAll('"', '""')}","expect ""${expected}"""`;
const inputs = () => phones.flatMap((phone) => phone.inputs).length;

describe.each(WAYS)('a client of $protocol over $transport', (way) => {
  const isLocal = way.transport === 'stdio';
  const folder = join(sandbox.home, `交付 ${way.protocol} ${way.transport}`);

  /** What the assistant hands over: the file that was saved, or the one that it fetches with no token. */
  async function received({ path, url }: { path?: string; url: string }) {
    const linked = Buffer.from(await (await fetch(url)).arrayBuffer());
    expect(path && dirname(path)).toBe(isLocal ? folder : undefined);
    expect(path && readFileSync(path).equals(linked)).toBe(isLocal || undefined);
    return linked;
  }

  async function given({ call }: Awaited<ReturnType<typeof assistant>>, rows: string[]) {
    const content = [HEADER, ...rows].join('\r\n');
    return isLocal ? sandbox.write('用例.csv', content) : (await upload(call, 'sheet', content)).sha256;
  }

  test('runs a goal, with progress, and delivers Word and Excel', async () => {
    const { call } = await assistant(way);
    const progress: string[] = [];
    const { data } = await call(
      'mobile_run_task',
      { task_desc: BROWSE, model: 'Flash', app: SHOP, wait_s: 100 },
      { onprogress: ({ message }) => progress.push(message!) },
    );
    expect(data).toMatchObject({ verdict: 'passed', status: 'finished' });
    expect(progress.join('\n')).toMatch(/is (?:queued|running)[^]*✓ tap/);

    const made = await call('mobile_export_report', {
      trace_id: data.trace_id,
      formats: ['docx', 'xlsx'],
      save_to: folder,
    });
    const [word, excel] = await Promise.all(made.data.files.map(received));
    expect(Buffer.from(unzipSync(word)['word/document.xml']!).toString()).toMatch(
      /Passed[^]*Browse as guest/,
    );
    expect(Buffer.from(unzipSync(excel)['xl/sharedStrings.xml']!).toString()).toMatch(
      /Passed[^]*Browse as guest|Browse as guest[^]*Passed/,
    );
    expect(made.text.includes('nothing was saved')).toBe(!isLocal);
  });

  test('validates a sheet without saving or running it', async () => {
    const desk = await assistant(way);
    const file = await given(desk, [
      row('TC-1', 'Search'),
      row('TC-2', 'Search'),
      'TC-3,No steps,,It works',
      row('TC-1', 'Cart'),
    ]);
    const before = inputs();
    const { data } = await desk.call('mobile_task_file', {
      action: 'validate',
      file,
      options: { app: SHOP },
    });
    expect(data.remarks.filter((line: string) => line.startsWith('problem'))).toEqual([
      expect.stringMatching(/row 4/),
      expect.stringMatching(/row 5.*TC-1/),
    ]);
    expect(
      (await desk.attempt('mobile_task_file', { action: 'import', file, options: { app: SHOP } })).failed,
    ).toBe(true);
    expect([(await desk.client.cases()).cases, (await desk.client.tasks()).tasks, inputs()]).toEqual([
      [],
      [],
      before,
    ]);
  });

  test('runs a sheet, goes on after a failure, and delivers the ZIP', async () => {
    const desk = await assistant(way);
    const file = await given(desk, [row('TC-1', 'A gift card'), row('TC-2', 'Search')]);
    const { sheet } = (
      await desk.call('mobile_task_file', { action: 'import', file, options: { app: SHOP } })
    ).data;
    const request = {
      action: 'create',
      sheet,
      device: running.serials[0],
      request_id: 'one',
      start: true,
      wait_s: 100,
    };
    const { data } = await desk.call('mobile_batch', request);
    expect(data).toMatchObject({
      verdict: 'failed',
      totals: '1 passed, 1 failed of 2',
      not_passed: [{ case: 'TC-1 Browsing TC-1' }],
    });
    expect((await desk.call('mobile_batch', request)).data.batch_id).toBe(data.batch_id);

    const made = await desk.call('mobile_export_report', {
      batch_id: data.batch_id,
      formats: ['zip'],
      save_to: folder,
    });
    const zip = await readReport('zip', await received(made.data.files[0]));
    expect(zip['zip junit cases']!.results).toEqual({ 'TC-1': 'failed', 'TC-2': 'passed' });
  });

  test("explains yesterday's failures that mention a word, with no rerun", async () => {
    const { call, client } = await assistant(way);
    const run = async (name: string, label: string) => {
      const { id } = await client.submit({
        case: { name, app: SHOP, steps: [{ expect: label, timeout_ms: 1500 }] },
      });
      return client.task(id, { wait_ms: 90_000 });
    };
    const wanted = await run('登录 by voucher', 'Redeem a voucher');
    await Promise.all([run('登录 is offered', 'Sign in'), run('Checkout', 'Redeem a voucher')]);
    const before = [inputs(), running.requests];

    // No zone makes a task of just now yesterday's, so that word is shown to mean the day before.
    const search = { query: '登录', status: 'failed', time_zone: 'Asia/Shanghai' };
    const day = DateTime.fromISO(wanted.created_at, { zone: search.time_zone });
    const empty = await call('mobile_search_history', { ...search, since: 'yesterday', until: 'yesterday' });
    const [, yesterday] = /from (\S+) to \1/.exec(empty.text)!;
    expect([day.minus({ days: 1 }).toISODate(), day.toISODate()]).toContain(yesterday);
    expect(empty.data.tasks?.length).toBe(yesterday === day.toISODate() ? 1 : undefined);

    const { tasks, next_offset: next } = (
      await call('mobile_search_history', { ...search, since: 'yesterday', until: 'today' })
    ).data;
    expect([tasks, next]).toMatchObject([
      [{ trace_id: wanted.number, reason: expect.stringContaining('Redeem a voucher') }],
      null,
    ]);
    const summary = await call('mobile_inspect_trace', { action: 'view_summary', trace_id: wanted.number });
    expect(summary.data.failure).toMatchObject({
      step: '2',
      activity: 'com.example.shop/.MainActivity',
      on_screen: expect.arrayContaining(['Browse as guest']),
    });
    const step = await call('mobile_inspect_trace', { action: 'step', trace_id: wanted.number });
    expect([step.text, (await sharp(step.image).metadata()).format]).toEqual([
      expect.stringMatching(/^Step 2: failed/),
      'jpeg',
    ]);
    expect([inputs(), running.requests, (await client.tasks()).tasks.length]).toEqual([...before, 3]);
  });

  test('saves the screen to a local folder, over nothing that is there', async () => {
    const { call } = await assistant(way);
    const saved = [];
    for (const _ of [1, 2]) saved.push((await call('mobile_get_device_state', { save_to: folder })).data);
    for (const file of saved) {
      const png = await received(file);
      expect(await sharp(png).metadata()).toMatchObject({ format: 'png', width: 1080, height: 2400 });
      expect(createHash('sha256').update(png).digest('hex')).toBe(file.sha256);
    }
    const there = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.png')) : [];
    expect(there).toHaveLength(isLocal ? 2 : 0);
  });
});

describe('an assistant with a token of that scope', () => {
  const scoped = (way: Way = WAYS[3]) => assistant(way, 'tester', 'assistant');
  const home = { name: 'Home', steps: [{ key: 'home' as const }] };

  test('runs a task again once for a request_id, and links to each run', async () => {
    const { call, client, project } = await scoped();
    const first = (await call('mobile_run_task', { case: home, wait_s: 100 })).data;
    const request = { action: 'rerun', trace_id: first.trace_id, request_id: 'again', wait_s: 100 };
    const [one, two] = [await call('mobile_manage_task', request), await call('mobile_manage_task', request)];
    const { tasks } = await client.tasks();
    expect([one.data.verdict, two.data.trace_id]).toEqual(['passed', one.data.trace_id]);
    expect([one.data.dashboard, first.dashboard]).toEqual(
      tasks.map(({ id }) => `${running.farm.url}/task/?id=${id}&project=${project}`),
    );
  });

  test('saves a goal that passed as a case, and is told when that is a version of another', async () => {
    const { call } = await scoped();
    const { trace_id: id } = (await call('mobile_run_task', { task_desc: BROWSE, app: SHOP, wait_s: 100 }))
      .data;
    const save = async (more: object) =>
      (await call('mobile_manage_task', { action: 'save_case', trace_id: id, ...more })).data;
    expect(await save({ name: 'Browse' })).toEqual({
      summary: 'Saved as case TF-1, version 1',
      case: 'TF-1',
      version: 1,
    });
    expect((await save({ name: 'Browse' })).summary).toBe('It is case TF-1, version 1 already');
    expect(await save({ saved_case: 'TF-1', exact: true })).toMatchObject({
      summary: expect.stringContaining('a new version of the existing case TF-1'),
      version: 2,
      new_version: true,
    });
    const { name, steps } = (await call('mobile_task_file', { action: 'case', saved_case: 'TF-1' })).data;
    expect([name, steps]).toEqual([
      'Browse',
      expect.arrayContaining([expect.objectContaining({ tap: 'Browse as guest' })]),
    ]);
  });

  test("raises the cap of a batch that has paused at it, only on the user's word", async () => {
    const { call, attempt, client, project } = await scoped();
    const cases = ['A', 'B'].map((name) => ({ name, app: SHOP, start: 'clear', task_desc: BROWSE }));
    const paused = await call('mobile_batch', {
      action: 'create',
      cases,
      device: running.serials[0],
      options: { max_cost: 0.01 },
      start: true,
      wait_s: 0,
    });
    const { id } = await until('the pause', async () => {
      const batch = await client.batches.get(paused.data.batch_id);
      return batch.status === 'paused' && batch.running === 0 && batch;
    });
    const request = { action: 'continue', batch_id: paused.data.batch_id, wait_s: 100 };
    expect((await call('mobile_batch', { ...request, action: 'status' })).data).toMatchObject({
      summary: expect.stringContaining('higher max_cost'),
      max_cost: 0.01,
      dashboard: `${running.farm.url}/batch/?id=${id}&project=${project}`,
    });
    expect((await attempt('mobile_batch', request)).data.error).toBe('cap_reached');
    expect((await attempt('mobile_batch', { ...request, max_cost: 1000 })).text).toMatch(/^user_confirmed: /);
    expect(
      (await call('mobile_batch', { ...request, max_cost: 1000, user_confirmed: true })).data,
    ).toMatchObject({ totals: '2 passed of 2', max_cost: 1000 });
  });

  test('reads causes, flaky cases and the trend', async () => {
    const { call, attempt, client } = await scoped();
    const { number } = await client.saveCase({
      case: { name: 'Shows', steps: [{ expect: 'Browse as guest', timeout_ms: 200 }] },
    });
    const device = running.serials[0];
    const ran = [];
    for (const steps of [
      [FRESH_SHOP, { expect: 'Sign in' }],
      [{ tap: 'Browse as guest' }, { expect: 'Search' }],
    ]) {
      await call('screen_flow', { steps, device, release: true });
      ran.push((await call('mobile_run_task', { saved_case: number, device, wait_s: 100 })).data.trace_id);
    }
    const view = async (args: object) => (await call('mobile_search_history', args)).data;
    const { causes } = await view({ view: 'causes' });
    expect(causes).toMatchObject([{ count: 1, cases: [number], trace_ids: [ran[1]] }]);
    expect((await view({ cause: causes[0].cause })).tasks).toMatchObject([{ trace_id: ran[1] }]);
    expect((await view({ view: 'flaky' })).cases).toMatchObject([{ case: number, flakes: 1, runs: 2 }]);
    expect((await view({ view: 'trend', by: 'week' })).total).toMatchObject({ passed: 1, failed: 1 });
    expect((await attempt('mobile_search_history', { view: 'trend', query: 'x' })).text).toContain(
      'query has no effect on the view trend',
    );
  });

  test('lists the library and its schedules, and fires one once for a request_id', async () => {
    const { call, client } = await scoped();
    const { number } = await client.saveCase({ case: home, folder: 'Smoke' });
    await client.saveCase({ case: { name: 'Back', steps: [{ key: 'back' }] } });
    expect((await call('mobile_task_file', { action: 'cases', query: 'Home' })).data).toMatchObject({
      cases: [{ number, name: 'Home', folder: 'Smoke' }],
      next_offset: null,
    });
    await client.schedules.create({
      name: 'nightly',
      cron: '0 3 * * *',
      time_zone: 'UTC',
      batch: { cases: [{ saved_case: number }] },
    });
    await client.schedules.pause('nightly');
    const request = { action: 'run_schedule', name: 'nightly', request_id: 'now', wait_s: 100 };
    const { batch_id: id, verdict } = (await call('mobile_batch', request)).data;
    expect([verdict, (await call('mobile_batch', request)).data.batch_id]).toEqual(['passed', id]);
    expect((await call('mobile_batch', { action: 'schedules' })).data.schedules).toMatchObject([
      { name: 'nightly', paused: true, last: { batch_id: id, verdict: 'passed' } },
    ]);
  });

  test('gets a template that it can validate', async () => {
    const { call } = await scoped(WAYS[2]);
    const { path } = (
      await call('mobile_task_file', { action: 'template', language: 'zh', save_to: sandbox.home })
    ).data;
    expect((await call('mobile_task_file', { action: 'validate', file: path })).data.columns).toMatch(
      /步骤=steps/,
    );
  });

  test('pauses a goal, guides it, and continues it', async () => {
    const { call } = await scoped();
    const explore = async (action: string, more = {}) =>
      (await call('mobile_exploration', { action, ...more })).data;
    await call('screen_flow', { steps: [FRESH_SHOP], device: running.serials[0] });
    const [sent, asked, thought] = [logOf(phones[0]!), running.requests, Promise.withResolvers<void>()];
    running.thinking = thought.promise;
    try {
      await explore('goal', { text: 'tap "Sign in"; expect "Password"', wait_s: 0 });
      await until('the model to be asked', () => running.requests > asked);
      await explore('pause');
      expect((await explore('status', { wait_s: 100 })).state).toBe('paused');
    } finally {
      thought.resolve();
    }
    await explore('guide', { text: 'tap "Email"' });
    expect([(await explore('continue', { wait_s: 100 })).goal.verdict, sent()]).toEqual([
      'passed',
      ['Sign in', 'Email'],
    ]);
  });

  test.each([WAYS[0], WAYS[1]])('gives a push step its file, over $transport', async (way) => {
    const { call, attempt } = await scoped(way);
    const content = `name,way\nkettle,${way.transport}`;
    const path = sandbox.write('stock.csv', content);
    const files = {
      'stock.csv': way.transport === 'stdio' ? path : (await upload(call, 'file', content)).sha256,
    };
    const to = `/sdcard/Download/${way.transport}.csv`;
    const steps = [{ push: { from: 'stock.csv', to }, overwrite: true }, { read_file: { from: to } }];
    const inline = { name: 'Stocks', steps, files };
    expect((await call('screen_flow', { steps, files, release: true })).text).toContain(
      JSON.stringify(content),
    );
    await call('mobile_task_file', { action: 'save_case', case: inline });
    expect([
      (await call('mobile_run_task', { case: inline, wait_s: 100 })).data.verdict,
      (
        await call('mobile_batch', {
          action: 'create',
          cases: [inline, { saved_case: 'TF-1' }],
          start: true,
          wait_s: 100,
        })
      ).data.verdict,
    ]).toEqual(['passed', 'passed']);

    const [settings, linked] = [
      sandbox.write('settings.json', '{}'),
      join(sandbox.home, `${way.transport}.png`),
    ];
    symlinkSync(settings, linked);
    for (const refused of way.transport === 'stdio' ? [settings, linked] : [path])
      expect(await attempt('screen_flow', { steps, files: { 'stock.csv': refused } })).toMatchObject({
        failed: true,
        text: expect.stringContaining('upload_link'),
      });
  });
});
