import { mkdirSync, rmSync, statSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import type { Case, Step, TaskFilter } from '#contracts';
import { buildApk } from '#simulator';
import { connect } from '../support/assistant.ts';
import { leaseOnceFree } from '../support/lease.ts';
import { basket, PAY, POOL, worded } from '../support/library-desk.ts';
import { until } from '../support/until.ts';
import { launch } from '../support/workbench.ts';
import { historyFarm } from './farm.ts';

const desk = historyFarm();
type Desk = Awaited<ReturnType<typeof desk>>;

const NOWHERE = { pool: 'nowhere' };
const pay = (name: string, ...first: Step[]): Case => ({
  name,
  steps: [launch, ...first, { tap: 'Pay', timeout_ms: 300 }, { expect: 'Paid in full', timeout_ms: 300 }],
});
const refusal = (call: Promise<unknown>) =>
  call.then(
    () => 'none',
    ({ status, message }) => `${status} ${message}`,
  );

describe('search', () => {
  test('finds any part of a name, a case number, a step or a reason, in its own project', async () => {
    const [{ client, unindex, cli, sql }, other] = [await desk(), await desk()];
    const add = (name: string, step: Step, by = client) =>
      by.submit({ case: { name, steps: [step] }, device: NOWHERE });
    await add('退款到银行卡', { tap: '确认' }, other.client);
    const refund = await add('退款到银行卡', { tap: '确认' });
    await add('100% off', { name: 'Coupon', tap: 'ÉTÉ_2027' });
    await add('1000 off', { tap: 'étéx2027 C:\\dir' });
    await client.saveCase({
      number: 'TC-042',
      folder: 'Shop/Pay',
      case: { name: 'Saved', steps: [{ tap: 'OK' }] },
    });
    const saved = await client.submit({ saved_case: 'TC-042', device: NOWHERE });
    await client.review(saved.id, { verdict: 'failed', reason: 'The spinner\nnever stopped' });
    const names = async (filter: TaskFilter) => (await client.tasks(filter)).tasks.map(({ name }) => name);

    const expected = {
      款: ['退款到银行卡'],
      确认: ['退款到银行卡'],
      退卡: [],
      '0%': ['100% off'],
      '%': ['100% off'],
      é_2: ['100% off'],
      '\\': ['1000 off'],
      été: ['1000 off', '100% off'],
      oupo: ['100% off'],
      'ｔｃ-04': ['Saved'],
      'NER never': ['Saved'],
      "'; --": [],
    };
    const search = async () =>
      Object.fromEntries(
        await Promise.all(Object.keys(expected).map(async (text) => [text, await names({ text })])),
      );
    expect(await search()).toEqual(expected);
    await unindex();
    expect(await search()).toEqual(expected);

    expect(await names({ folder: 'Shop', verdict: 'failed' })).toEqual(['Saved']);
    expect(await names({ folder: 'Sho' })).toEqual([]);
    const { next_before: before } = await client.tasks({ text: 'off', limit: 1 });
    expect(await client.tasks({ text: 'off', limit: 1, before: before! })).toMatchObject({
      tasks: [{ name: '100% off' }],
      next_before: null,
    });
    const { stdout } = await cli('tasks', '--text', 'off', '--since', '2d', '--limit', '1');
    expect(stdout).toMatch(new RegExp(`1000 off\nFor older ones, add --before ${before}`));

    await client.batches.deleteTask(refund.id);
    expect((await sql(`SELECT 1 FROM "TaskText" WHERE text LIKE '退款%'`)).rowCount).toBe(1);
    expect((await other.client.tasks({ text: '款' })).tasks).toHaveLength(1);
  });

  test('an assistant finds the failures of yesterday by that word', async () => {
    const { client, run, wait, unindex, sandbox, farm } = await desk();
    const fail = (name: string) => run({ case: pay(name) }, { pay: null });
    for (const name of ['Pay the day before', 'Pay yesterday']) {
      await fail(name);
      await wait(1);
    }
    await fail('Pay today');
    await unindex();
    const { token } = await client.createToken({ name: 'assistant', role: 'viewer', scope: 'assistant' });
    const { call } = await connect(
      sandbox,
      { protocol: '2026-07-28', transport: 'http' },
      { url: farm.url, token },
    );
    // It is about noon there, so no day ends during the test.
    const hours = new Date().getUTCHours() - 12;
    const days = {
      since: 'yesterday',
      until: 'yesterday',
      time_zone: `Etc/GMT${hours < 0 ? '' : '+'}${hours}`,
    };

    const { data } = await call('mobile_search_history', { query: 'pay', status: 'failed', ...days });
    expect(data.tasks).toMatchObject([{ name: 'Pay yesterday' }]);
    expect((await call('mobile_search_history', { view: 'causes', ...days })).data.causes).toMatchObject([
      { count: 1 },
    ]);
  });

  test("days are those of the caller's time zone, across a change of the clocks", async () => {
    const { client, sql, unindex } = await desk();
    // 8 March had 23 hours in New York, from 05:00 to 04:00 UTC.
    for (const at of [
      '2026-03-08T04:59:59Z',
      '2026-03-08T05:00Z',
      '2026-03-09T03:59:59Z',
      '2026-03-09T04:00Z',
    ]) {
      const { id } = await client.submit({ case: pay('Pay'), device: NOWHERE });
      await sql('UPDATE "Task" SET "createdAt" = $2 WHERE id = $1', id, at);
    }
    await client.tasks({ text: 'Pay' });
    await unindex();
    const zone = { time_zone: 'America/New_York' };
    const blocked = async (by: 'day' | 'week') =>
      (await client.history.trend({ since: '2026-03-07', until: '2026-03-10', by, ...zone })).periods.map(
        (period) => `${period.start}: ${period.blocked}`,
      );
    expect(await blocked('day')).toEqual([
      '2026-03-07: 1',
      '2026-03-08: 2',
      '2026-03-09: 1',
      '2026-03-10: 0',
    ]);
    expect(await blocked('week')).toEqual(['2026-03-02: 3', '2026-03-09: 1']);
    expect((await client.tasks({ since: '2026-03-08', until: '2026-03-08', ...zone })).tasks).toHaveLength(2);
    expect((await client.tasks({ until: '2026-03-08T13:00:00+08:00' })).tasks).toHaveLength(1);

    expect(
      await Promise.all(
        [
          client.tasks({ since: 'yesterday' }),
          client.tasks({ since: '2026-03-09', until: '2026-03-08' }),
          client.tasks({ text: 'x'.repeat(201) }),
          client.tasks({ device: 'two' }),
          client.history.trend({ time_zone: 'Mars/Base' }),
          client.history.trend({ since: '2020-01-01' }),
          client.history.causes({ batch: '999' }),
        ].map(refusal),
      ),
    ).toEqual(
      [
        /^400 .*such as 2027-01-31/,
        /^400 .*after since/,
        /^400 .*at most 200/,
        /^404 .*no device "two"/,
        /^400 .*Asia\/Shanghai/,
        /^400 .*at most 400 days. Go by week/,
        /^404 .*no batch 999/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
  });
});

async function upload({ client }: Desk, release: Parameters<typeof basket>[0], branch?: string) {
  const apk = new Blob([new Uint8Array(buildApk({ app: basket(release), versionCode: 1 }))]);
  return (await client.builds.upload(apk, { branch })).id;
}

describe('history', () => {
  test("causes and the pass rate agree with a batch's totals, and follow a review", async () => {
    const at = await desk();
    const { client, cli } = at;
    await client.saveCase({ number: 'A', case: pay('Pay') });
    await client.saveCase({ number: 'B', case: pay('Pay after a look', { expect: 'Blue kettle' }) });
    await client.saveCase({
      number: 'C',
      folder: 'Help',
      case: worded('tap "Help"; expect "Questions and answers"'),
    });
    await client.saveCase({ number: 'D', case: { ...pay('Unfit'), device: { ...POOL, min_api: 99 } } });
    const { id, number } = await client.batches.create({
      cases: ['A', 'B', 'C', 'D'].map((name) => ({
        saved_case: name,
        ...(name === 'A' && { settings: { retries: 1 } }),
      })),
      settings: { device: POOL },
      build_id: await upload(at, { pay: null }),
      start: true,
    });
    const { totals } = await client.batches.get(id, { wait_ms: 60_000 });
    expect(totals).toMatchObject({ passed: 1, failed: 2, blocked: 1 });

    const found = await client.history.causes({ batch: id });
    expect(found).toMatchObject({ failures: 3, cause_count: 2 });
    const [missing, unfit] = found.causes;
    const { serial } = (await client.devices()).devices[0]!;
    expect(missing).toMatchObject({ count: 2, case_count: 2, verdict: 'failed' });
    expect(missing!.title).toMatch(/^"Pay" is not on the screen \(on "Basket" in /);
    expect(unfit).toMatchObject({ verdict: 'blocked', cases: [{ number: 'D' }] });
    expect(
      (await client.tasks({ cause: missing!.key, device: serial, batch: String(number) })).tasks,
    ).toHaveLength(3);
    expect((await cli('history', 'causes', '--batch', String(number))).stdout).toMatch(
      /2 failed {2}"Pay".*\n {2}Cases: /,
    );

    const [help] = (await client.tasks({ case: 'C', proof: false })).tasks;
    const { usage } = await client.trace(help!.id);
    const { total } = await client.history.trend({ batch: id });
    expect(total).toMatchObject({ passed: 1, failed: 2, pass_rate: 1 / 3, model_calls: usage.requests });
    expect(total.cost).toBeCloseTo(usage.cost!, 9);
    expect(total.mean_duration_ms).toBeGreaterThan(0);
    expect((await client.history.trend({ folder: 'Help' })).total.pass_rate).toBe(1);
    expect((await client.history.trend({ branch: 'other' })).total.tasks).toBe(0);
    expect((await client.history.flaky()).cases).toEqual([]);

    const [retry] = (await client.tasks({ case: 'A' })).tasks;
    await client.review(retry!.id, { verdict: 'passed', reason: 'Seen by eye' });
    expect((await client.history.causes({ batch: id })).failures).toBe(2);
    expect((await client.history.flaky()).cases).toMatchObject([{ number: 'A', flakes: 1, runs: 2 }]);
    const [trend, flaky] = await Promise.all([cli('history', '--by', 'week'), cli('history', 'flaky')]);
    expect(trend.stdout).toMatch(/All +66.6% +2 +1 +0 /);
    expect(flaky.stdout).toMatch(/\nA +1 +2 /);
    expect((await cli('history', '--since', 'yesterday')).stderr).toContain('7d');
    expect((await cli('history', '--folder', 'Nope')).stderr).toContain('no folder "Nope"');
  });
});

test('what replay saved is what the same words took to learn, and outlasts the task that learnt them', async () => {
  const [{ client, run, unindex, cli }, other] = [await desk(), await desk()];
  await client.saveCase({ number: 'A', case: worded(PAY) });
  const first = await run({ saved_case: 'A' });
  const figures = async (of = client) => (await of.history.trend()).total;
  expect(await figures()).toMatchObject({ replayed_steps: 0, saved_calls: 0, saved_cost: null });

  const again = [await run({ saved_case: 'A' }), await run({ saved_case: 'A' })];
  expect(again.map(({ verdict, usage }) => [verdict, usage.requests])).toEqual([
    ['passed', 0],
    ['passed', 0],
  ]);
  expect((await run({ saved_case: 'A' }, { receipt: 'Declined' })).verdict).toBe('failed');
  const saved = {
    replayed_steps: 2,
    unestimated_steps: 0,
    saved_calls: 2 * first.usage.requests,
    saved_cost: expect.closeTo(2 * first.usage.cost!, 9),
  };
  expect(await figures()).toMatchObject(saved);
  await client.batches.deleteTask(first.id);
  await unindex();
  expect(await figures()).toMatchObject(saved);
  expect((await cli('history')).stdout).toContain(`this saved: about ${saved.saved_calls},`);

  await other.run({ case: again[0]!.case });
  expect(await figures(other.client)).toMatchObject({
    replayed_steps: 1,
    unestimated_steps: 1,
    saved_calls: 0,
    saved_cost: null,
  });
});

describe('retention', () => {
  const bytes = ({ blobs }: Desk) => blobs().reduce((sum, path) => sum + statSync(path).size, 0);
  const sweep = async ({ client: { history } }: Desk) => {
    await history.runRetention();
    return until('the run', async () => {
      const { running, last_run: last } = await history.retention();
      return !running && last;
    });
  };

  test('by age, it deletes what its preview said, and keeps all that is needed', async () => {
    const at = await desk();
    const { client, cli, wait } = at;
    const { history } = client;
    await at.record('R');
    const healed = await at.run({ saved_case: 'R' }, { pay: 'Pay now' });
    const [patch] = await at.settled();
    // A proof is no result of its own.
    expect((await (await at.as('viewer')).history.trend()).total).toMatchObject({ results: 2, tasks: 3 });
    const onBranch = { case: pay('Pay'), branch: 'next', device: POOL };
    await upload(at, { receipt: 'Unused' }, 'next');
    const good = await upload(at, { pay: 'PAY' }, 'next');
    await at.ended(await client.submit({ ...onBranch, build_id: good }));
    const bad = await upload(at, { receipt: 'Declined' }, 'next');
    const batch = await client.batches.create({
      cases: [{ case: pay('Pay') }],
      settings: { device: POOL },
      branch: 'next',
      build_id: bad,
      start: true,
    });
    await client.batches.get(batch.id, { wait_ms: 60_000 });
    const pinned = await upload(at, { receipt: 'Pinned' }, 'next');
    await client.favourites.save('Pinned', { task: { saved_case: 'R', build_id: pinned } });
    const newest = await upload(at, { receipt: 'Newest' }, 'next');
    const [stray, wanted] = await Promise.all(
      ['stray', 'wanted'].map((text) => client.uploadFile(new Blob([text]))),
    );
    await client.saveCase({
      number: 'F',
      case: { ...pay('With a file'), files: { 'a.txt': wanted!.sha256 } },
    });
    await client.sheets.import(new Blob(['ID,Title,Steps,Expected\nS-1,Pay,Tap Pay,It is paid\n']));
    const never = { cron: '7 4 29 2 *', time_zone: 'UTC' };
    await client.schedules.create({
      name: 'Next',
      ...never,
      batch: { cases: [{ saved_case: 'R' }], branch: 'next' },
    });
    const draft = await client.batches.create({ cases: [{ saved_case: 'R' }] });
    await wait(40);
    const young = await client.submit({ case: pay('Young'), device: NOWHERE });

    expect(await refusal(history.runRetention())).toMatch(/^409 No limits are set/);
    expect(await refusal(history.setRetention({}))).toMatch(/^400 .*Give max_age_days/);
    const { history: tester } = await at.as('tester');
    const barred = [
      tester.retention(),
      tester.setRetention({ max_age_days: 1 }),
      tester.clearRetention(),
      tester.previewRetention(),
      tester.runRetention(),
      tester.space(),
    ];
    for (const answer of await Promise.all(barred.map(refusal))) expect(answer).toMatch(/^403/);
    expect(await history.previewRetention({ max_age_days: 41 })).toMatchObject({ tasks: 0, bytes: 0 });
    expect((await cli('retention', 'set', '--days', '30')).stdout).toMatch(
      /delete 1 batch, 3 tasks, 3 builds, 1 upload: [^]*Nothing is set/,
    );
    expect((await history.retention()).limits).toBeNull();

    await history.setRetention({ max_bytes: 1e12 });
    await cli('retention', 'set', '--days', '300', '--yes');
    expect((await history.retention()).limits).toEqual({ max_age_days: 300, max_bytes: 1e12 });
    await cli('retention', 'set', '--no-size', '--yes');
    expect((await history.retention()).limits).toEqual({ max_age_days: 300 });

    const before = bytes(at);
    await history.setRetention({ max_age_days: 30 });
    const { started_at: _from, finished_at: _to, space, ...promised } = await history.previewRetention();
    expect([space.total, bytes(at)]).toEqual([before, before]);
    expect(await sweep(at)).toMatchObject({
      ...promised,
      spared: 2,
      cut_short: null,
      space: { total: bytes(at) },
    });
    expect(before - bytes(at)).toBe(promised.bytes);

    // By now the pass that made a build the last good one has gone.
    expect(await sweep(at)).toMatchObject({ tasks: 0, builds: 0, uploads: 0 });
    const left = (await client.builds.list({ branch: 'next' })).builds.map(({ id }) => id);
    expect(left).toEqual([newest, pinned, good]);
    expect((await client.tasks()).tasks.map(({ id }) => id)).toEqual([
      young.id,
      patch!.proof!.task_id,
      healed.id,
    ]);
    expect((await client.batches.list()).batches).toMatchObject([{ id: draft.id }]);
    expect((await client.cases()).cases.map(({ number }) => number)).toEqual(
      expect.arrayContaining(['R', 'F', 'S-1']),
    );
    const stored = at.blobs().join();
    const { steps } = (await client.trace(healed.id)).attempts[0]!;
    const trees = steps.flatMap(({ tree_url: url }) => url?.split('/').at(-1) ?? []);
    expect(trees).not.toEqual([]);
    expect(trees.filter((name) => !stored.includes(name))).toEqual([]);
    expect([stored.includes(wanted!.sha256), stored.includes(stray!.sha256)]).toEqual([true, false]);
  });

  test('by size, it deletes the oldest until the rest fits, and nothing for a size that it cannot reach', async () => {
    const at = await desk();
    const { client, cli } = at;
    const first = await at.run({ case: pay('First') });
    await at.wait(2);
    const second = await at.run({ case: pay('Second', { tap: 'Help' }, { tap: 'Back' }) });
    await at.wait(2);
    const today = await at.run({ case: pay('Today') });
    const left = async () => (await client.tasks()).tasks.map(({ id }) => id);

    await client.history.setRetention({ max_bytes: bytes(at) });
    await sweep(at);
    expect(await left()).toEqual([today.id, second.id, first.id]);
    await client.history.setRetention({ max_bytes: bytes(at) - 1 });
    expect(await sweep(at)).toMatchObject({ tasks: 1, over_bytes: 0 });
    expect(await left()).toEqual([today.id, second.id]);

    await client.history.setRetention({ max_bytes: 1000 });
    expect((await cli('retention', 'run')).stdout).toMatch(
      /^Deleted nothing[^]*What has to stay is .* over the limit/,
    );
    expect(await left()).toEqual([today.id, second.id]);
    expect((await client.history.clearRetention()).limits).toBeNull();
    expect((await cli('retention')).stdout).toMatch(/^Everything is kept[^]*deleted nothing[^]*In use: /);
  });

  test('a branch that is no longer used keeps neither its builds nor the runs of its patches', async () => {
    const at = await desk();
    const { client } = at;
    await at.record('R');
    await at.run({ saved_case: 'R', branch: 'dead' }, { pay: 'Pay now' });
    await until('the proof', async () => (await client.tasks()).tasks.every(({ verdict }) => verdict));
    const dead = await upload(at, { receipt: 'Dead' }, 'dead');
    await client.history.setRetention({ max_age_days: 5 });
    const has = async () => (await client.builds.list({ id: dead })).builds.length;
    await at.wait(10);
    expect([(await sweep(at)).spared > 0, await has()]).toEqual([true, 1]);
    await at.wait(30);
    expect([(await sweep(at)).spared, await has(), (await client.tasks()).tasks]).toEqual([0, 0, []]);
  });

  test("an exploration's build stays while it is open, and ages from its end", async () => {
    const at = await desk();
    const { client } = at;
    const explored = await upload(at, { receipt: 'Explored' }, 'dead');
    const { id } = await leaseOnceFree(client, { device: POOL });
    await client.install(id, { build_id: explored });
    await client.drive(id, { steps: [launch] });
    await client.history.setRetention({ max_age_days: 5 });
    const afterSweep = async () => (await sweep(at), (await client.explorations.get(id)).build_id);
    await at.wait(40);
    expect(await afterSweep()).toBe(explored);
    await client.release(id);
    expect(await afterSweep()).toBe(explored);
    await at.sql(`UPDATE "Exploration" SET "endedAt" = now() - interval '6 days' WHERE id = $1`, id);
    expect([await afterSweep(), (await client.builds.list({ id: explored })).builds]).toEqual([null, []]);
  });

  test("deleting a task spares a sheet's original, and goes on past a blob that cannot be removed", async () => {
    const at = await desk();
    const { client } = at;
    const sheet = new Blob(['ID,Title,Steps,Expected\nS-1,Pay,Tap Pay,It is paid\n']);
    await client.sheets.import(sheet);
    const { sha256 } = await client.uploadFile(sheet);
    const push = { push: { from: 'a.csv', to: '/sdcard/a.csv' } };
    const task = await at.run({ case: { ...pay('Push', push), files: { 'a.csv': sha256 } } });
    expect(task.verdict).toBe('passed');
    const evidence = () => at.blobs().filter((path) => /\.(?:jpg|gz)$/.test(path));
    const [stuck] = evidence().sort();
    rmSync(stuck!);
    mkdirSync(stuck!);
    await client.batches.deleteTask(task.id);
    expect([evidence(), at.blobs().join().includes(`${sha256}.bin`)]).toEqual([[], true]);
    expect((await at.sql('SELECT name FROM "LooseBlob"')).rows).toHaveLength(1);
    rmSync(stuck!, { recursive: true });
  });
});
