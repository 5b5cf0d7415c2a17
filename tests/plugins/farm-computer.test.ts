import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { type Case, fileUrl, type Step, type TaskRequest } from '#contracts';
import { browserPath } from '../support/browser.ts';
import { ADMIN_TOKEN, startEmbedded, type TestFarm } from '../support/farm.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { call, pluginsStarted, startOffice, writeConfig } from './plugin-farm.ts';

const SECRET = 'open "sesame" & co';

(browserPath ? describe : describe.skip)('a farm with plugins and no phone', () => {
  const sandbox = new Sandbox();
  let farm: TestFarm;
  let office: Awaited<ReturnType<typeof startOffice>>;
  let config: ReturnType<typeof writeConfig>;

  const caseOf = (steps: Step[], more: Partial<Case> = {}): Case => ({
    name: 'On the computer',
    execution_target: 'computer',
    plugins: { probe: {} },
    steps,
    ...more,
  });
  const submit = (steps: Step[], more?: Partial<Case>, request?: Partial<TaskRequest>) =>
    farm.client.submit({ case: caseOf(steps, more), ...request });
  const run = async (...args: Parameters<typeof submit>) => farm.ended(await submit(...args));
  const download = async (path: string) =>
    (await fetch(farm.url + path, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).text();
  const shipping = () => [
    call('computer.open', { url: `${office.origin}/orders` }),
    call('computer.click', { target: 'Ship' }),
    call('computer.expect', { target: 'Parcel on its way' }),
  ];

  beforeAll(async () => {
    office = await startOffice(sandbox, () => 1);
    config = writeConfig(sandbox, office.origin);
    farm = await startEmbedded(sandbox, ['--no-adb', '--plugins', config.file, '--computer-slots', '3']);
    await pluginsStarted(farm.client);
    await farm.client.setSecret('KEY', SECRET);
  });
  afterAll(() => sandbox.close());

  test('lists plugins with their tools and readiness, and no slot as a device', async () => {
    const [host] = (await farm.client.plugins()).hosts;
    expect(host).toMatchObject({ connected: true, computer_slots: { total: 3, idle: 3 } });
    expect(host!.plugins.map(({ name, ready }) => `${name} ${ready}`)).toEqual([
      'http true',
      'computer true',
      'probe true',
      'broken false',
    ]);
    expect((await sandbox.run(['plugins'])).stdout).toMatch(/http .* api +get send +ready[^]*No licence/);
    expect((await farm.client.devices()).devices).toEqual([]);
    expect((await farm.client.builds.pools()).pools).toEqual([]);
  });

  test('passes a computer task in real Chromium, with its images and video as evidence', async () => {
    const trace = await run(shipping(), { plugins: undefined, video: true });
    expect(trace).toMatchObject({
      verdict: 'passed',
      execution_target: 'computer',
      case: { plugins: { computer: {} } },
    });
    expect(office.shipped).toBe(1);
    const [{ steps, driver }] = trace.attempts as [(typeof trace.attempts)[0]];
    expect(driver).toBeNull();
    expect(steps[2]).toMatchObject({
      source: 'browser',
      call: 'computer.expect {"target":"Parcel on its way"}',
      output: expect.stringContaining('heading "Parcel on its way"'),
      screenshot_url: expect.any(String),
    });
    expect(steps[3]!.files).toMatchObject([{ name: expect.stringMatching(/^computer\/end-.*\.webm$/) }]);
    expect(trace.evidence_sources).toMatchObject([{ source: 'browser', plugin: 'computer' }]);

    const video = fileUrl(steps[3]!.files![0]!);
    expect(await download(video)).toContain('webm');
    await farm.client.batches.deleteTask(trace.id);
    await until('the video to go', async () => (await download(video)).includes('not_found'));
  });

  test('gives no slot to a phone task or to a lease of any device', async () => {
    for (const device of [{}, { pool: 'computer' }]) {
      const task = await farm.client.submit({ case: { name: 'Phone', steps: [{ key: 'home' }] }, device });
      expect(task).toMatchObject({
        verdict: 'blocked',
        reason: expect.stringContaining('no enrolled device'),
      });
      await expect(farm.client.lease({ device })).rejects.toThrow('no enrolled device');
    }
    const named = farm.client.submit({
      case: { name: 'Phone', steps: [{ key: 'home' }] },
      device: { id: 'computer-1' },
    });
    await expect(named).rejects.toThrow('device "computer-1"');
  });

  test.each<[string, Step[], Partial<Case>]>([
    ['"http" is not granted', [call('http.get', { url: '/' })], {}],
    ['"http" is not granted', [{ repeat: 2, steps: [call('http.get')] }], {}],
    ['"probe" has no tool "erase"', [call('probe.erase')], {}],
    ['Unknown key "tokn"', [call('probe.read')], { plugins: { probe: { tokn: 'x' } } }],
    ['"tap" needs a phone', [{ tap: 'Pay' }], {}],
    ['"when" needs a phone', [{ when: 'Pay', sleep: 1 }], {}],
    ['put "expect" beside "tool"', [{ ...call('probe.read'), expect: 'x' }], {}],
    ['secret NONE', [call('probe.read')], { plugins: { probe: { token: '${secrets.NONE}' } } }],
  ])('refuses at submission: %s', async (message, steps, more) => {
    await expect(submit(steps, more)).rejects.toThrow(message);
  });

  test.each([
    ['absent', 'No host has the plugin "absent"'],
    ['broken', 'No licence'],
  ])('blocks at once a task that wants the plugin %s', async (name, reason) => {
    expect(await submit([{ sleep: 1 }], { plugins: { [name]: {} } })).toMatchObject({
      verdict: 'blocked',
      reason: expect.stringContaining(reason),
    });
  });

  test('keeps output in a variable, asks a reading again, and matches expect whole', async () => {
    const grants = { plugins: { http: { base_url: office.origin } } };
    const passed = await run(
      [
        call('probe.read', { deed: 'count' }, { expect: '3' }),
        call(
          'http.get',
          { url: '/api/orders' },
          { expect: 'paid', into: 'COUNT', pattern: '"count":(\\d+)' },
        ),
        call('probe.write', { deed: 'say', text: 'count=${COUNT}' }),
      ],
      {},
      grants,
    );
    expect(passed.verdict).toBe('passed');
    expect(config.sent('count=')).toEqual(['write say count=1']);

    const asserting = { ...call('probe.write', { deed: 'say', text: 'not paid' }, { expect: 'paid' }) };
    expect(await run([asserting])).toMatchObject({ verdict: 'failed' });
    expect(config.sent('not paid')).toHaveLength(1);
    const letOff = { ...call('probe.read', { deed: 'fail' }, { expect: 'x' }), optional: true };
    expect(await run([{ sleep: 1 }, letOff])).toMatchObject({ verdict: 'inconclusive' });
    // It was sent, so it cannot count as skipped.
    const written = { ...call('probe.write', { deed: 'fail' }), optional: true };
    expect(await run([{ sleep: 1 }, written])).toMatchObject({ verdict: 'failed' });
  });

  test('lets a hung and a crashed plugin block only their own tasks, and sends neither call again', async () => {
    const hung = await submit([
      { ...call('probe.write', { deed: 'hang', text: 'one' }), timeout_ms: 600_000 },
    ]);
    await until('the call to hang', () => config.sent('hang one').length > 0);
    const [crashed, late, healthy] = await Promise.all([
      run([
        call('probe.write', { deed: 'crash', text: 'two' }),
        call('probe.write', { deed: 'say', text: 'two' }),
      ]),
      run([{ ...call('probe.read', { deed: 'hang', text: 'three' }), timeout_ms: 300 }]),
      run([call('probe.write', { deed: 'say', text: 'four' }, { expect: 'four' })]),
    ]);
    expect(healthy.verdict).toBe('passed');
    expect(crashed).toMatchObject({
      verdict: 'blocked',
      reason: expect.stringContaining('may have acted'),
      attempts: [{ begun_at: expect.any(String), steps: [{ receipt: 'unknown' }, { receipt: 'not_run' }] }],
    });
    expect(late).toMatchObject({ verdict: 'blocked', reason: expect.stringContaining('300 ms') });
    expect((await farm.client.task(hung.id)).status).toBe('running');

    await farm.client.cancel(hung.id);
    expect(await farm.ended(hung)).toMatchObject({
      status: 'cancelled',
      attempts: [{ steps: [{ receipt: 'unknown' }] }],
    });
    expect([...config.sent(' one'), ...config.sent(' two')]).toEqual(['write hang one', 'write crash two']);
  });

  test('runs no more tasks at once than it has slots, and pauses and resumes one', async () => {
    const slow = [{ repeat: 1000, steps: [{ sleep: 100 }] }];
    const tasks = [await submit(slow), await submit(slow), await submit(slow)];
    await until(
      'three to run',
      async () => (await farm.client.tasks({ status: 'running' })).tasks.length === 3,
    );
    const waiting = await submit([{ sleep: 1 }]);
    await farm.client.pause(tasks[0]!.id);
    await until('the pause', async () => (await farm.client.task(tasks[0]!.id)).status === 'paused');
    expect((await farm.client.resume(tasks[0]!.id)).status).toBe('running');
    expect((await farm.client.task(waiting.id)).status).toBe('queued');
    for (const { id } of tasks) await farm.client.cancel(id);
    expect((await farm.ended(waiting)).verdict).toBe('passed');
  });

  test('keeps the slot of a paused task that has a page open, and goes on with that page', async () => {
    const [open, ...rest] = shipping();
    const { id } = await submit([open!, ...Array.from({ length: 150 }, () => ({ sleep: 100 })), ...rest]);
    await until('the page', async () => (await farm.client.trace(id)).attempts[0]?.steps.length);
    await farm.client.pause(id);
    await until('the pause', async () => (await farm.client.task(id)).status === 'paused');
    await expect(farm.client.releaseDevice(id)).rejects.toThrow('plugin');
    await farm.client.resume(id);
    expect(await farm.ended({ id })).toMatchObject({ verdict: 'passed', attempts: [{}] });
  });

  test('leaves a secret in no trace, file or image', async () => {
    const trace = await run(
      [
        call('probe.write', { deed: 'attach', text: '${secrets.KEY}' }),
        call('computer.open', { url: `${office.origin}/sign-in` }),
        call('computer.type', { target: 'Key', text: '${secrets.KEY}', submit: true }),
        call('computer.expect', { target: 'Welcome' }),
      ],
      { plugins: { probe: { token: 'Bearer ${secrets.KEY}' } }, video: true },
    );
    expect(trace.verdict).toBe('passed');
    expect(config.sent('attach')).toEqual([`write attach ${SECRET}`]);
    const { steps } = trace.attempts[0]!;
    const files = steps.flatMap((step) => step.files ?? []);
    expect(files.map(({ name }) => name)).toEqual(['probe/1-said.txt']);
    const stored = JSON.stringify(trace) + (await download(fileUrl(files[0]!))) + farm.process.stderr;
    expect(stored).toContain('Bearer [secret KEY]');
    expect(stored).not.toMatch(new RegExp(`sesame|${btoa(SECRET)}`));
    expect(steps.map(({ screenshot_url: url }) => url !== null)).toEqual([false, true, false, false, false]);
  });

  test('leaves out the part of a secret that a field has kept', async () => {
    const open = call('computer.open', { url: `${office.origin}/short` });
    const type = call('computer.type', { target: 'Key', text: '${secrets.KEY}' });
    const trace = await run([open, type], { teardown: [call('computer.observe')] });
    expect(trace.reason).toContain('did not take the text');
    expect(JSON.stringify(trace)).not.toContain('sesam');
    expect(trace.attempts[0]!.steps.map(({ screenshot_url: url }) => url !== null)).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('gives the browser unasked only to a task that calls it, or that names no plugin', async () => {
    const grantsOf = async (steps: Step[], plugins: Case['plugins']) =>
      Object.keys((await run(steps, { plugins })).case.plugins!).sort();
    expect(await grantsOf([{ sleep: 1 }], { http: {} })).toEqual(['http']);
    expect(await grantsOf([{ sleep: 1 }], {})).toEqual(['computer']);
    expect(await grantsOf([{ steps: [call('computer.observe')] }], { http: {} })).toEqual([
      'computer',
      'http',
    ]);
  });

  test("sends no write again as a batch's retry, once its outcome is unknown", async () => {
    const { id } = await farm.client.batches.create({
      start: true,
      settings: { retries: 1 },
      cases: [{ case: caseOf([call('probe.write', { deed: 'crash', text: 'batched' })], { name: 'Lost' }) }],
    });
    expect((await farm.client.batches.get(id, { wait_ms: 90_000 })).final).toBe(true);
    expect(config.sent('batched')).toHaveLength(1);
  });

  test("gives a batch's grants and target to each case, once whatever the matrix", async () => {
    const steps = [call('http.get', { url: '/api/orders' }, { expect: 'paid' })];
    const { id } = await farm.client.batches.create({
      start: true,
      matrix: [{ pool: 'phones' }, { pool: 'tablets' }],
      settings: { execution_target: 'computer', plugins: { http: { base_url: office.origin } } },
      cases: [
        { case: { name: 'Lacks one', steps }, settings: { plugins: { absent: {} } } },
        { case: { name: 'Has all', steps } },
      ],
    });
    const batch = await farm.client.batches.get(id, { wait_ms: 90_000 });
    expect(batch.totals).toMatchObject({ total: 2, passed: 1, blocked: 1 });
  });

  test('runs from the command line, on the farm and with none', async () => {
    const flow = sandbox.write('ship.json', { name: 'Ship', steps: shipping() });
    expect(await sandbox.json(['run', flow, '--target', 'computer'])).toMatchObject({ code: 0 });

    const local = ['run', flow, '--local', '--target', 'computer'];
    const { code, tasks } = await sandbox.json([...local, '--plugins', config.file, '--evidence', 'out']);
    expect(code).toBe(0);
    expect(readdirSync(tasks[0].evidence)).toContain('step-003.jpg');
    expect(readFileSync(join(tasks[0].evidence, 'step-003.txt'), 'utf8')).toContain('Parcel on its way');
    expect(await sandbox.run(local)).toMatchObject({ code: 2, stderr: expect.stringContaining('--plugins') });
  });
});
