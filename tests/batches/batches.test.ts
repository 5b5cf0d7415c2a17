import { describe, expect, test } from '@jest/globals';
import { batchDesk, failing, HOME, MISS, pause } from '../support/batch-desk.ts';
import { PAY, POOL, worded } from '../support/library-desk.ts';
import { libraryFarm } from '../support/library-farm.ts';
import { until } from '../support/until.ts';

const { sandbox, farm, modelUrl, useModel } = libraryFarm();
const desk = () => batchDesk(farm());

describe('a draft', () => {
  test('takes cases in slices, each once, and starts on what its cases have become', async () => {
    const { client, batches, create, items, waited } = await desk();
    const save = (number: string, more: object, folder = 'A') =>
      client.saveCase({ number, folder, ...pause(number, 1, more) });
    await save('TC-1', { tags: ['smoke'], data: [{ N: '1' }, { N: '2' }] });
    await save('TC-2', { tags: ['smoke', 'slow'] });
    await save('TC-3', { tags: ['smoke'] }, 'AB');
    const draft = await create({ start: false });
    await expect(batches.start(draft.id)).rejects.toMatchObject({ code: 'nothing_to_run' });
    const more = {
      cases: [pause('Inline')],
      select: { folders: ['A'], tags: ['smoke'], without_tags: ['slow'] },
    };
    await Promise.all([batches.add(draft.id, more), batches.add(draft.id, more)]);
    expect((await items(draft)).map(({ name, row }) => [name, row])).toEqual([
      ['Inline', null],
      ['TC-1', 1],
      ['TC-1', 2],
    ]);
    expect((await client.tasks()).tasks).toEqual([]);

    await batches.removeItem(draft.id, 2);
    await save('TC-1', { data: [{ N: '1' }, { N: 'two' }, { N: '3' }] });
    await batches.start(draft.id);
    expect((await waited(draft)).items.slice(1)).toMatchObject([
      { position: 3, data: { N: 'two' }, case_version: 2, result: 'passed' },
      { position: 4, data: { N: '3' }, case_version: 2, result: 'passed' },
    ]);
    expect(await batches.start(draft.id)).toMatchObject({ final: true });
    await expect(batches.add(draft.id, more)).rejects.toMatchObject({ code: 'wrong_state' });
    await expect(batches.pause(draft.id)).rejects.toMatchObject({ code: 'wrong_state' });
  });

  test("takes a sheet's cases in the sheet's order, under the sheet's name", async () => {
    const { client, create, items } = await desk();
    await client.saveCase({ number: 'A-1', ...pause('One') });
    const csv = 'ID,Title,Steps,Expected result\nA-2,Two,Open it,It opens\nA-1,One,Shut it,It shuts\n';
    const { id } = await client.sheets.import(new Blob([csv]), { name: 'plan.csv' });
    const draft = await create({ start: false, select: { sheet: id! } });
    expect(draft).toMatchObject({ name: 'plan.csv', sheet_id: id });
    expect((await items(draft)).map(({ case_number: number }) => number)).toEqual(['A-2', 'A-1']);
  });

  test('refuses what is missing or too large, and leaves nothing behind', async () => {
    const { batches, create } = await desk();
    const wide = (name: string) => pause(name, 1, { data: Array.from({ length: 1000 }, () => ({})) });
    const refusals: [object, object][] = [
      [{ cases: [pause('A'), { saved_case: 'TC-9' }] }, { status: 400, problems: [{ path: ['cases', 1] }] }],
      [{ cases: [{ ...pause('A'), rows: [2] }] }, { message: expect.stringContaining('no data rows') }],
      [{ select: { tags: ['typo'] } }, { code: 'nothing_to_run' }],
      [{}, { code: 'nothing_to_run' }],
      [{ cases: [pause('A')], matrix: [{ id: 'nobody' }] }, { status: 404 }],
      [{ cases: [wide('A')], matrix: Array.from({ length: 11 }, () => POOL) }, { status: 413 }],
      [{ cases: [pause('A')], max_cost: 1 }, { code: 'no_price' }],
    ];
    for (const [request, refusal] of refusals) await expect(create(request)).rejects.toMatchObject(refusal);
    expect((await batches.list()).batches).toEqual([]);
  });

  test('holds 10,000 items, and says of them all at once that no device fits', async () => {
    const { client, batches, create } = await desk();
    const data = Array.from({ length: 1000 }, (_, at) => ({ N: String(at) }));
    const cases = Array.from({ length: 10 }, (_, at) => pause(`Case ${at}`, 1, { data }));
    const { id } = await create({ start: false, cases, settings: { device: { pool: 'tablets' } } });
    await expect(batches.add(id, { cases: [pause('One more')] })).rejects.toMatchObject({
      code: 'too_large',
    });
    await batches.start(id);
    expect(await batches.get(id, { wait_ms: 90_000 })).toMatchObject({
      verdict: 'blocked',
      totals: { blocked: 10_000 },
    });
    expect(await batches.items(id, { after: 9999 })).toMatchObject({
      items: [{ reason: expect.stringContaining('The pool "tablets" has no enrolled device') }],
      next_after: null,
    });
    expect((await client.tasks()).tasks).toEqual([]);
    expect(await batches.delete(id)).toMatchObject({ items: 10_000 });
  });
});

describe('results', () => {
  test("a case's settings outrank the batch's, and one that cannot run blocks only itself", async () => {
    const { client, runBatch } = await desk();
    const { items } = await runBatch({
      settings: { limits: { task_ms: 50_000, command_ms: 9000 }, replay: { heal: false } },
      cases: [
        { ...pause('Own'), settings: { limits: { task_ms: 60_000 } } },
        pause('Secretive', 1, { steps: [{ input: '${secrets.PIN}' }] }),
      ],
    });
    expect(items).toMatchObject([
      { result: 'passed' },
      { result: 'blocked', reason: expect.stringContaining('secrets set PIN') },
    ]);
    expect((await client.trace(items[0]!.task_id!)).case).toMatchObject({
      limits: { task_ms: 60_000, command_ms: 9000 },
      replay: { heal: false },
    });
  });

  test('a quarantined case runs and does not gate, and a review changes the one result', async () => {
    const { client, batches, runBatch, waited } = await desk();
    await client.saveCase({ number: 'TC-1', ...failing('Shaky') });
    await batches.quarantine('TC-1', { reason: 'Bug 12' });
    const batch = await runBatch({ select: {}, cases: [pause('Fine')], on_failure: 'stop' });
    expect(batch).toMatchObject({
      verdict: 'passed',
      totals: { failed: 1, quarantined: 1, gating: { total: 1 } },
    });
    expect(batch.items[1]).toMatchObject({ result: 'failed', quarantine_reason: 'Bug 12' });
    expect((await runBatch({ select: {} })).verdict).toBe('inconclusive');

    await batches.liftQuarantine('TC-1');
    await client.review(batch.items[0]!.task_id!, { verdict: 'failed', reason: 'The logo is upside down' });
    expect(await waited(batch)).toMatchObject({
      verdict: 'failed',
      finished_at: batch.finished_at,
      totals: { passed: 0, failed: 2 },
      items: [{ reviewed: true, reason: 'The logo is upside down' }, { quarantined: true }],
    });
  });

  test('a cancelled batch is no pass, though only a quarantined item was left', async () => {
    const { client, batches, create, waited } = await desk();
    await client.saveCase({ number: 'TC-1', ...pause('Endless', 600_000) });
    await batches.quarantine('TC-1', { reason: 'Slow' });
    const { id } = await create({ select: {}, cases: [pause('Fine')] });
    await until('a pass', async () => (await batches.get(id)).totals.passed > 0);
    expect(await waited(await batches.cancel(id))).toMatchObject({
      status: 'cancelled',
      verdict: 'inconclusive',
    });
  });

  test('an inconclusive retry does not hide a failure', async () => {
    const { app, clubBuild, runBatch, phones } = await desk();
    const steps = [{ tap: 'Visit' }, { ...MISS, unless_visible: 'Visits: 2' }];
    const settings = { retries: 1, device: { id: (await phones())[0]!.id } };
    const cases = [{ case: { name: 'Twice', app, steps } }];
    expect((await runBatch({ cases, settings, build_id: await clubBuild() })).items).toMatchObject([
      { result: 'failed', tasks: [{ verdict: 'failed' }, { verdict: 'inconclusive' }] },
    ]);
  });

  test("keeps the project's defaults out of a case that is saved from a retry", async () => {
    const { client, runBatch } = await desk();
    await client.defaults.change({ limits: { task_ms: 90_000 } });
    const { items } = await runBatch({ cases: [failing('Fails')], settings: { retries: 1 } });
    expect((await client.saveTask(items[0]!.tasks[1]!.id)).case).toEqual(failing('Fails').case);
  });

  test('a retry keeps the tape that was asked for, and so does a rerun of that', async () => {
    const { client, app, clubBuild, ended, runBatch, phones } = await desk();
    const steps = [{ tap: 'Visit' }, { expect: { matches: 'Visits: [23]' }, timeout_ms: 1000 }];
    const settings = { tape: true, retries: 1, device: { id: (await phones())[0]!.id } };
    const cases = [{ case: { name: 'Twice', app, steps } }];
    const { items } = await runBatch({ cases, settings, build_id: await clubBuild() });
    const retry = items[0]!.tasks[1]!.id;
    for (const id of [retry, (await ended(await client.rerun(retry))).id])
      expect((await client.saveTask(id, { exact: true })).version.origin).toBe('recorded');
  });

  test('stops after a failure, and copies what did not pass', async () => {
    const { batches, runBatch, items, phones } = await desk();
    const cases = [
      pause('Passes', 900),
      failing('Fails', { steps: [{ sleep: 500 }, ...failing('').case.steps] }),
    ];
    const batch = await runBatch({
      on_failure: 'stop',
      settings: { device: { id: (await phones())[0]!.id } },
      cases: [...cases, ...Array.from({ length: 8 }, (_, at) => pause(`Later ${at}`))],
    });
    expect(batch).toMatchObject({
      status: 'finished',
      verdict: 'failed',
      reason: 'Stopped after Fails failed',
      totals: { passed: 1, failed: 1, not_run: 8 },
    });
    expect(await batches.copy(batch.id)).toMatchObject({
      status: 'draft',
      copy_of: batch.id,
      totals: { pending: 9 },
    });
    expect(await items(await batches.copy(batch.id, { results: ['failed'] }))).toMatchObject([
      { position: 1, name: 'Fails', result: 'pending', reason: null, tasks: [] },
    ]);
  });

  test('pauses at its cap on model spending, and goes on under a higher one', async () => {
    const { batches, create, waited, submit, phones } = await desk();
    const prices = { first: { input: 1000, output: 1000 } };
    await farm().client.model.set({ model: 'first', base_url: modelUrl(), api_key: 'a-key', prices });
    const { build_id: build } = await submit(pause('Installs'));
    const cases = ['A', 'B', 'C'].map((name) => ({ case: worded(PAY, { name }) }));
    const settings = { device: { id: (await phones())[0]!.id } };
    const { id } = await create({ cases, build_id: build!, max_cost: 0.01, settings });
    const paused = await until('the pause', async () => {
      const batch = await batches.get(id);
      return batch.status === 'paused' && batch.totals.passed > 0 && batch;
    });
    expect(paused).toMatchObject({
      running: 0,
      totals: { passed: 1, pending: 2 },
      reason: expect.stringContaining('cap is 0.01'),
    });
    await expect(batches.continue(id)).rejects.toMatchObject({ code: 'cap_reached' });
    await batches.continue(id, { max_cost: 1000 });
    const { verdict, cost, items } = await waited({ id });
    expect(verdict).toBe('passed');
    expect(cost).toBeCloseTo(items.reduce((sum, item) => sum + item.cost!, 0));

    const unpriced = cases.map((each) => ({
      case: { ...each.case, name: `${each.case.name}2` },
      settings: { autopilot: { model: 'second' } },
    }));
    const blind = await create({ cases: unpriced, build_id: build!, max_cost: 1000, settings });
    expect(await waited(blind)).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining('no price'),
    });
    await batches.cancel(blind.id);
    await useModel();
  });
});

describe('a batch and the library', () => {
  test('a copy runs the inline case that it was given, and leaves a newer head alone', async () => {
    const { client, batches, runBatch, waited } = await desk();
    const batch = await runBatch({ cases: [failing('Old', { id: 'a.yaml' })] });
    await client.saveCase(pause('New', 1, { id: 'a.yaml' }));
    const copy = await waited(await batches.copy(batch.id, { start: true }));
    expect(copy.items).toMatchObject([{ result: 'failed', case_version: 1 }]);
    expect(await client.case('a.yaml')).toMatchObject({ version: { number: 2 }, case: { name: 'New' } });
  });

  test('a copy finds its rows by their values, and blocks one that has gone', async () => {
    const { client, batches, runBatch, waited } = await desk();
    const steps = [
      { key: 'home' as const },
      { ...MISS, if: { equals: ['${BAD}', 'yes'] as [string, string] } },
    ];
    const [a, b, fine] = [
      { N: 'a', BAD: 'yes' },
      { N: 'b', BAD: 'yes' },
      { N: 'c', BAD: 'no' },
    ];
    await client.saveCase({ number: 'TC-1', ...pause('Rows', 1, { steps, data: [a, b, fine] }) });
    const batch = await runBatch({ select: {} });
    await client.saveCase({ number: 'TC-1', ...pause('Rows', 1, { steps, data: [fine, a] }) });
    const copy = await batches.copy(batch.id, { results: ['failed'] });
    expect((await waited(await batches.start(copy.id))).items).toMatchObject([
      { row: 2, data: a, result: 'failed' },
      { data: b, result: 'blocked', reason: expect.stringContaining('no data row') },
    ]);
  });

  test('a branch selects by its own tags', async () => {
    const { client, create, items } = await desk();
    for (const number of ['Stays', 'Loses'])
      await client.saveCase({ number, ...pause(number, 1, { tags: ['smoke'] }) });
    await client.saveCase({ number: 'Gains', ...pause('Gains') });
    await client.saveCase({ number: 'Gains', branch: 'pr', ...pause('Gains', 1, { tags: ['smoke'] }) });
    await client.saveCase({ number: 'Loses', branch: 'pr', ...pause('Loses') });
    const names = async (request: object) =>
      (await items(await create({ start: false, ...request }))).map(({ name }) => name);
    expect(await names({ branch: 'pr', select: { tags: ['smoke'] } })).toEqual(['Stays', 'Gains']);
    expect(await names({ branch: 'pr', select: { without_tags: ['smoke'] } })).toEqual(['Loses']);
    expect(await names({ select: { tags: ['smoke'] } })).toEqual(['Stays', 'Loses']);
  });

  test("another app's case with the same id is refused, and another flavour's is not", async () => {
    const { client, create } = await desk();
    // With no build, since the desk's is of none of these apps.
    const submit = (request: object) => client.submit({ device: POOL, ...request });
    const of = (app: string, ms: number) => pause('Login', ms, { id: 'login.yaml', app });
    await client.saveCase(of('com.shop.dev', 1));
    await expect(create({ cases: [of('com.bank', 2)] })).rejects.toThrow('"id" of its own');
    await expect(submit(of('com.bank', 2))).rejects.toMatchObject({ code: 'identity_taken' });
    await client.cancel((await submit(of('com.shop.live', 1))).id);
    expect((await create({ start: false, cases: [of('com.shop.dev', 3)] })).totals.total).toBe(1);
  });

  test("a branch's version that runs on the main line teaches it nothing", async () => {
    const { client, run, origins } = await desk();
    await client.saveCase({ number: 'TC-1', case: worded(PAY) });
    await client.saveCase({ number: 'TC-1', branch: 'pr', case: worded(PAY, { name: 'Other' }) });
    expect((await run({ saved_case: 'TC-1', version: 2 })).verdict).toBe('passed');
    expect(await origins('TC-1', 'main')).toEqual(['written']);
  });
});

describe('triage', () => {
  test('tells a regression from an outdated case, a bad device and a flake', async () => {
    const { client, app, clubBuild, runBatch, ended, phones } = await desk();
    const [good, bad] = [await clubBuild(), await clubBuild({ greeting: 'Go away' })];
    const seeing = (words: string) => ({
      name: words,
      app,
      steps: [HOME, { expect: words, timeout_ms: 200 }],
    });
    for (const words of ['Welcome', 'All is well', 'Visits: 0'])
      await client.saveCase({ number: words, case: seeing(words) });
    const first = await runBatch({ select: {}, build_id: good });
    expect(first.verdict).toBe('passed');
    const triaged = async (number: string, settings = {}) =>
      (await runBatch({ cases: [{ saved_case: number }], build_id: bad, triage: true, settings })).items[0]!;
    const tap = async (label: string, id: string) =>
      ended(
        await client.submit({
          case: { name: label, app, steps: [{ tap: label }] },
          build_id: bad,
          device: { id },
        }),
      );

    const regression = await triaged('Welcome');
    expect(regression).toMatchObject({
      result: 'failed',
      label: 'app_regression',
      task_id: regression.tasks[0]!.id,
      label_reason: expect.stringContaining('passed on the last good build'),
      tasks: [
        { role: 'first' },
        { role: 'other_device' },
        { role: 'last_good', build_id: good, verdict: 'passed' },
      ],
    });
    expect(regression.tasks[1]!.device).not.toBe(regression.device);
    const { batch: triagedIn } = await client.task(regression.task_id!);
    expect((await client.batches.grid(triagedIn!.id)).labels).toEqual({ app_regression: 1 });

    // The phone that has been idle longer is given the next task.
    const [one, two] = (await phones()).map(({ id }) => id) as [string, string];
    await tap('Jam', one);
    await tap('Club', two);
    expect(await triaged('All is well')).toMatchObject({ result: 'failed', label: 'device' });

    for (const id of [one, two]) await tap('Visit', id);
    expect(await triaged('Visits: 0')).toMatchObject({ label: 'outdated_case' });
    const second = seeing('Visits: 3');
    await client.saveCase({
      number: 'Flake',
      case: { ...second, steps: second.steps.toSpliced(1, 0, { tap: 'Visit' }) },
    });
    expect(await triaged('Flake', { device: { id: one } })).toMatchObject({
      result: 'failed',
      flaky: false,
      label: 'flaky',
    });
  });

  test('keeps nothing of what its runs learn', async () => {
    const { client, submit, runBatch, origins } = await desk();
    const { build_id: good } = await submit(pause('Installs'));
    await client.saveCase({ number: 'TC-1', case: worded(PAY) });
    await runBatch({ select: {}, build_id: good! });
    await client.forgetKept('TC-1');
    const { build_id: bad } = await submit(pause('Installs'), { receipt: 'Declined' });
    await client.saveCase({
      number: 'TC-1',
      case: worded('tap "Pay"', {
        steps: [
          { do: 'tap "Pay"; expect "Thank you for shopping"' },
          { expect: 'Paid in full', timeout_ms: 100 },
        ],
      }),
    });
    const before = await origins('TC-1');
    expect((await runBatch({ select: {}, build_id: bad!, triage: true })).items).toMatchObject([
      { label: 'app_regression' },
    ]);
    expect(await origins('TC-1')).toEqual(before);
  });
});

describe('for a view', () => {
  test('the grid gives any rows, by item or by case, with their total', async () => {
    const { batches, create } = await desk();
    const cases = Array.from({ length: 60 }, (_, at) => pause(`Case ${at + 1}${at === 6 ? '%' : ''}`));
    const { id } = await create({ start: false, cases, matrix: [{ min_api: 21 }, { min_api: 22 }] });
    await batches.removeItem(id, 101);
    const positions = async (filter: object) => {
      const { total, rows } = await batches.grid(id, filter);
      return [total, rows.length, rows.slice(0, 2).map((row) => row.map(({ position }) => position))];
    };
    expect(await positions({ offset: 99 })).toEqual([119, 20, [[100], [102]]]);
    expect(await positions({ by: 'case' })).toEqual([
      60,
      50,
      [
        [1, 2],
        [3, 4],
      ],
    ]);
    expect(await positions({ by: 'case', offset: 50 })).toEqual([60, 10, [[102], [103, 104]]]);
    expect(await positions({ by: 'case', offset: 60 })).toEqual([60, 0, []]);
    expect(await positions({ by: 'case', text: '%' })).toEqual([1, 1, [[13, 14]]]);
    expect(await positions({ result: 'failed' })).toEqual([0, 0, []]);
    await expect((await desk()).batches.grid(id)).rejects.toMatchObject({ status: 404 });
  });

  test("a preview counts each case once, and none of another project's", async () => {
    const [{ client, batches }, other] = [await desk(), await desk()];
    await client.saveCase({ number: 'TC-1', folder: 'A', ...pause('One') });
    const two = await client.saveCase({ number: 'TC-2', folder: 'B', ...pause('Two') });
    const theirs = await other.client.saveCase(pause('Theirs'));
    expect(await batches.preview({ select: {}, case_ids: [theirs.id, two.id] })).toMatchObject({
      count: 2,
      cases: [{ name: 'Two' }, { name: 'One' }],
    });
    expect(await batches.preview({ select: { folders: ['C'] } })).toEqual({ count: 0, cases: [] });
    expect((await batches.list()).batches).toEqual([]);
  });
});

describe('access', () => {
  test('a viewer reads, a tester acts, and another project sees nothing', async () => {
    const { client, create } = await desk();
    const { id } = await create({ start: false, cases: [pause('A')] });
    const viewer = farm().as((await client.createToken({ name: 'reader', role: 'viewer' })).token).batches;
    const stranger = (await desk()).batches;
    expect((await viewer.items(id)).items).toHaveLength(1);
    for (const act of ['start', 'pause', 'continue', 'cancel', 'copy', 'delete'] as const) {
      await expect(viewer[act](id)).rejects.toMatchObject({ status: 403 });
      await expect(stranger[act](id)).rejects.toMatchObject({ status: 404 });
    }
    await expect(stranger.items(id)).rejects.toMatchObject({ status: 404 });
    const { paths } = (await (await fetch(`${farm().url}/api/openapi.json`)).json()) as { paths: object };
    expect(Object.keys(paths)).toEqual(
      expect.arrayContaining(['/api/v1/batches/{name}/copy', '/api/v1/cases/{name}/quarantine']),
    );
  });
});

describe('tapfarm batches', () => {
  test('makes, runs, shows, copies and deletes a batch, and exits by its verdict', async () => {
    const { client, project } = await desk();
    const cli = (...args: string[]) => sandbox.run(args, { TAPFARM_PROJECT: project });
    await client.saveCase({ number: 'TC-1', ...pause('Fine') });
    await client.saveCase({ number: 'TC-2', ...failing('Shaky \u001B[31m') });
    expect(await cli('batches', 'create')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--all'),
    });
    const from = sandbox.write('plan.json', { cases: [pause('Inline')], settings: { retries: 1 } });
    const made = await cli('batches', 'create', '--from', from, '--all', '--matrix', 'pool=simulated');
    const number = /^Batch (\d+) \(All cases\): draft. 3 items/.exec(made.stdout)![1]!;

    const ran = await cli('batches', 'start', number, '--wait');
    expect(ran).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('failed. 2 passed, 1 failed of 3.'),
    });
    const { stdout } = await cli('batches', 'show', number);
    expect(stdout).toMatch(/3 +failed .* \d+ \d+ .*TC-2 Shaky +\[simulated\]\nItem 3: Step 1/);
    expect(stdout).not.toContain('\u001B');
    expect((await cli('tasks')).stdout).toContain(`(batch ${number}, retry)`);

    expect((await cli('cases', 'quarantine', 'TC-2', 'Bug 12')).code).toBe(0);
    expect((await cli('cases', '--quarantined')).stdout).toMatch(/^CASE.*\nTC-2.*\n$/);
    expect((await cli('batches', 'create', '--all', '--pool', 'simulated', '--wait')).code).toBe(0);
    expect(await cli('batches', 'copy', number, '--wait')).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('1 failed of 1 (1 quarantined)'),
    });

    expect((await cli('batches', 'delete', number)).stdout).toMatch(
      /would delete batch \d+: 3 items, 4 tasks[^]*--yes/,
    );
    expect((await cli('batches', 'delete', number, '--yes')).code).toBe(0);
    expect((await cli('batches', 'show', number)).code).toBe(2);
  });
});
