import { expect, test } from '@jest/globals';
import { buildApk } from '#simulator';
import { WAYS } from '../support/assistant.ts';
import { BROWSE, FRESH_SHOP } from '../support/exploration-farm.ts';
import { SHOP } from '../support/farm.ts';
import { until } from '../support/until.ts';
import { APP, app, text } from '../support/workbench.ts';
import { assistantFarm, FAILS, PASSES, upload } from './assistant-farm.ts';

const { sandbox, phones, running, assistant } = assistantFarm();

test('an unknown field is refused with the valid ones named, at any depth, before anything is done', async () => {
  const { attempt, tools, client } = await assistant();
  for (const { name, inputSchema } of await tools()) {
    const { action, ...fields } = inputSchema.properties as Record<string, { enum?: string[] }>;
    const { text: said, failed } = await attempt(name, { action: action?.enum?.[0], goal: 'x' });
    const valid = /has no field "goal"\. It takes: (.*)/.exec(said)![1]!.split(', ');
    expect([failed, [...Object.keys(fields), 'none']]).toEqual([true, expect.arrayContaining(valid)]);
  }
  const refusals = [
    [
      'mobile_manage_task',
      { action: 'stop', trace_id: 1, instruction: 'x' },
      /stop has no field "instruction"/,
    ],
    ['mobile_manage_task', { action: 'kill' }, /one of: status, lookup/],
    ['screen_flow', { steps: [{ click: 'Pay' }] }, /steps\[0\].*Did you mean "tap"/],
    [
      'mobile_run_task',
      { task_desc: 'x', runtime_overrides: { zzz: 1 } },
      /runtime_overrides.zzz.*valid keys are .*timeout_seconds/,
    ],
    [
      'mobile_batch',
      { action: 'create', cases: [{ ...PASSES, step: [] }] },
      /cases\[0\].*Did you mean "steps"/,
    ],
  ] as const;
  for (const [name, args, why] of refusals) expect((await attempt(name, args)).text).toMatch(why);
  expect([(await client.leases()).leases, (await client.tasks()).tasks]).toEqual([[], []]);
});

test("over HTTP it needs a token, keeps to that token's role and project, and reads no file of the farm's machine", async () => {
  const [viewer, tester] = [await assistant(WAYS[3], 'viewer'), await assistant()];
  const post = (headers: object) =>
    fetch(`${running.farm.url}/mcp`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
    }).then(({ status }) => status);
  const authorization = `Bearer ${viewer.token}`;
  const tries = [
    {},
    { authorization: 'Bearer wrong' },
    { authorization, origin: 'http://example.test' },
    { authorization },
  ];
  expect(await Promise.all(tries.map(post))).toEqual([401, 401, 403, 200]);

  const { trace_id: id } = (await tester.call('mobile_run_task', { case: PASSES })).data;
  for (const [name, args] of [
    ['screen_read', {}],
    ['mobile_run_task', { case: PASSES }],
  ] as const)
    expect((await viewer.attempt(name, args)).data.error).toBe('forbidden');
  expect((await viewer.attempt('mobile_inspect_trace', { action: 'summary', trace_id: id })).data.error).toBe(
    'not_found',
  );
  const file = sandbox.write('private.csv', 'Title,Steps\nPrivate,tap');
  expect((await tester.attempt('mobile_task_file', { action: 'validate', file })).text).toContain(
    'cannot reach your files',
  );
  await viewer.client.revokeToken(viewer.tokenId);
  expect(await post({ authorization })).toBe(401);
});

test('defaults are saved only when that is explicit, and no secret goes in or out', async () => {
  const { call, attempt, client } = await assistant(WAYS[3], 'admin');
  const change = {
    section: 'capabilities',
    changes: { task_timeout_seconds: 90, autopilot: { mode: 'pro' } },
  };
  expect((await attempt('mobile_config', change)).text).toContain('Nothing was saved');
  expect((await client.defaults.get()).defaults).toEqual({});
  await call('mobile_config', { ...change, persist_defaults: true });
  await call('mobile_config', { section: 'report', changes: { language: 'zh' }, persist_defaults: true });
  expect((await client.defaults.get()).defaults).toEqual({
    limits: { task_ms: 90_000 },
    autopilot: { mode: 'pro' },
    report_language: 'zh',
  });

  const { text: all, data } = await call('mobile_config');
  expect([data.model.has_key, all.includes('the-model-key')]).toEqual([true, false]);
  for (const changes of [{ api_key: 'another' }, { base_url: 'http://127.0.0.1:1/v1' }])
    expect(
      (await attempt('mobile_config', { section: 'model', changes, persist_defaults: true })).text,
    ).toContain('cannot be set here');
  expect(
    (await attempt('mobile_config', { section: 'model', changes: { retries: 1 }, persist_defaults: true }))
      .data.error,
  ).toBe('forbidden');
});

test('the workspace and the diagnosis tell of devices, the lease and the queue, and find nothing to repair', async () => {
  const { call } = await assistant();
  await call('screen_read', { device: running.serials[0] });
  const { data } = await call('mobile_workspace');
  expect(data).toMatchObject({
    leased: running.serials[0],
    devices: [{ state: 'idle' }, { state: 'busy' }],
    queue: { waiting: 0 },
  });
  expect((await call('mobile_workspace', { include_devices: false })).data.devices).toBeUndefined();
  expect((await call('mobile_diagnose', { repair: true })).data).toMatchObject({
    state: 'ok',
    summary: expect.stringContaining('nothing to repair'),
  });
});

test('a task is paused, guided, resumed and stopped', async () => {
  const { call } = await assistant();
  const long = { name: 'Long', app: SHOP, steps: [{ repeat: 500, steps: [{ sleep: 200 }] }, { do: BROWSE }] };
  const { trace_id: id, verdict } = (await call('mobile_run_task', { case: long, wait_s: 0 })).data;
  const manage = async (action: string, more = {}) =>
    (await call('mobile_manage_task', { action, trace_id: id, ...more })).data;
  await until('it to run', async () => (await manage('status')).status === 'running');
  await manage('pause');
  expect([verdict, (await manage('status', { wait_s: 60 })).status]).toEqual([undefined, 'paused']);
  expect((await manage('inject_instruction', { instruction: 'Mind the step' })).status).toBe('running');
  expect((await manage('guidance_history')).guidance).toMatchObject([
    { text: 'Mind the step', taken_up: false },
  ]);
  await manage('pause');
  await manage('resume');
  await manage('stop');
  expect(await manage('status', { wait_s: 60 })).toMatchObject({
    status: 'cancelled',
    verdict: 'inconclusive',
  });
});

test('a pause lets the device go if asked, and says why if it cannot', async () => {
  const { call, attempt, client } = await assistant();
  const paused = async (steps: object[]) => {
    const { trace_id: id } = (await call('mobile_run_task', { case: { name: 'Long', steps }, wait_s: 0 }))
      .data;
    const { id: task } = await client.findTask(String(id));
    await until('a step', async () => (await client.trace(task)).attempts[0]?.steps.length);
    return attempt('mobile_manage_task', { action: 'pause', trace_id: id, release: true });
  };
  const manage = (action: string, { data }: Awaited<ReturnType<typeof paused>>) =>
    call('mobile_manage_task', { action, trace_id: data.trace_id });

  const freed = await paused(Array(300).fill({ sleep: 200 }));
  expect([freed.failed, freed.data.status]).toEqual([false, 'paused']);
  await running.farm.idle(2);
  expect((await manage('resume', freed)).data.status).toMatch(/queued|running/);
  await manage('stop', freed);

  const held = await paused([{ repeat: 300, steps: [{ sleep: 200 }] }]);
  expect([held.failed, held.data.status, held.text]).toEqual([
    true,
    'paused',
    expect.stringContaining('inside a block'),
  ]);
  await manage('stop', held);
});

test("a review and a deletion need the user's word", async () => {
  const { call, attempt, client } = await assistant();
  const { trace_id: id } = (await call('mobile_run_task', { case: FAILS })).data;
  const review = { action: 'review', trace_id: id, review_status: 'passed', review_reason: 'Seen by hand' };
  for (const asked of [review, { action: 'delete', trace_id: id }])
    for (const confirmed of [undefined, false])
      expect((await attempt('mobile_manage_task', { ...asked, user_confirmed: confirmed })).text).toMatch(
        /^user_confirmed: /,
      );
  expect((await call('mobile_manage_task', { action: 'deletion_preview', trace_id: id })).data.tasks).toBe(1);
  expect((await client.tasks()).tasks).toMatchObject([{ verdict: 'failed' }]);
  expect((await call('mobile_manage_task', { ...review, user_confirmed: true })).data).toMatchObject({
    verdict: 'passed',
    review: { earlier_verdict: 'failed' },
  });
  await call('mobile_manage_task', { action: 'delete', trace_id: id, user_confirmed: true });
  expect((await client.tasks()).tasks).toEqual([]);
});

test('every view of a trace is paged to its end, and none runs anything', async () => {
  const { call, client } = await assistant();
  const overrides = { recording: { fps: 2 }, timeout_seconds: 300, model: 'another' };
  const { trace_id: id } = (
    await call('mobile_run_task', { task_desc: BROWSE, app: SHOP, runtime_overrides: overrides })
  ).data;
  const trace = await client.trace((await client.findTask(String(id))).id);
  const view = async (action: string, more = {}) =>
    (await call('mobile_inspect_trace', { action, trace_id: id, ...more })).data;
  const all = async (action: string, key: string) => {
    const items = [];
    for (let offset = 0; offset !== null;) {
      const page = await view(action, { offset, limit: 2 });
      items.push(...(page[key] ?? []));
      offset = page.next_offset;
    }
    return items;
  };
  const [attempt] = trace.attempts;
  expect(trace.case).toMatchObject({ limits: { task_ms: 300_000 }, autopilot: { model: 'another' } });
  expect(await all('summary', 'steps')).toHaveLength(attempt!.steps.length);
  const requests = await all('requests', 'requests');
  expect(requests).toHaveLength(trace.usage.requests);
  expect(requests[1]).toMatchObject({
    append_only: true,
    transport: 'chat',
    tries: 1,
    sent_bytes: expect.any(Number),
  });
  expect(await all('evidence', 'evidence')).toContainEqual(
    expect.objectContaining({ source: 'android', has: ['screenshot', 'tree'] }),
  );
  expect(await all('logs', 'lines')).toHaveLength(
    (await client.recordings.logcat(attempt!.id)).trim().split('\n').length,
  );
  expect((await view('usage')).by_role.map(({ of }: { of: string }) => of)).toEqual([
    'pilot another',
    'checker another',
  ]);
  expect((await view('report')).judgements).toMatchObject([{ verdict: 'passed', reason: 'Search is shown' }]);

  const { files } = (
    await call('mobile_export_report', { trace_id: id, formats: ['screenshot', 'video'], step: 1 })
  ).data;
  const types = await Promise.all(
    files.map(async ({ url }: { url: string }) => (await fetch(url)).headers.get('content-type')),
  );
  expect(types).toEqual(['image/jpeg', 'video/webm']);
});

test('a batch of inline cases is a draft until it is started, and its failures can be copied', async () => {
  const { call, attempt, client } = await assistant();
  const batch = async (action: string, more = {}) => (await call('mobile_batch', { action, ...more })).data;
  const worded = {
    app: SHOP,
    task_desc: BROWSE,
    expected: 'expect "Search"',
    task_config: { timeout_seconds: 200 },
  };
  const { batch_id: id, status } = await batch('create', {
    cases: [PASSES, FAILS, worded],
    request_id: 'inline',
  });
  expect([status, (await client.tasks()).tasks]).toEqual(['draft', []]);
  expect((await batch('start', { batch_id: id, wait_s: 100 })).totals).toBe('2 passed, 1 failed of 3');
  expect(await batch('status', { batch_id: id, limit: 2 })).toMatchObject({
    items: [{ result: 'passed' }, { result: 'failed' }],
    next_offset: 2,
  });
  expect((await batch('list', { request_id: 'inline' })).batches).toMatchObject([{ batch_id: id }]);
  const copy = await batch('copy_failed', { batch_id: id });
  expect([copy.totals, (await batch('cancel', { batch_id: copy.batch_id })).status]).toEqual([
    '1 pending of 1',
    expect.stringMatching(/stopping|cancelled/),
  ]);
  expect((await attempt('mobile_batch', { action: 'delete', batch_id: id })).failed).toBe(true);
  expect((await batch('delete', { batch_id: id, user_confirmed: true })).tasks).toBe(3);
});

test('a favourite is saved, changed and run once for a request_id', async () => {
  const { call } = await assistant();
  const favourite = async (action: string, more = {}) =>
    (await call('mobile_favorites', { action, name: '冒烟', ...more })).data;
  const task = await call('mobile_run_task', {
    case: PASSES,
    runtime_overrides: { observation_max_attempts: 2 },
  });
  await favourite('save', { trace_id: task.data.trace_id });
  await favourite('update', { task_config: { timeout_seconds: 77 }, device: running.serials[1] });
  expect((await favourite('get')).limits).toEqual({ task_ms: 77_000 });
  const [one, again] = [
    await favourite('run', { request_id: 'r' }),
    await favourite('run', { request_id: 'r' }),
  ];
  expect([one.verdict, one.device, again.trace_id]).toEqual(['passed', running.serials[1], one.trace_id]);
  await favourite('save', { task_desc: BROWSE, app: SHOP, overwrite: true });
  expect(await favourite('get')).toMatchObject({ goal: BROWSE, app: SHOP });
  await favourite('delete', { user_confirmed: true });
  expect((await favourite('list', { name: undefined })).summary).toBe('0 favourites');
});

test('one data row of a case is run', async () => {
  const { call } = await assistant();
  const rows = {
    ...PASSES,
    data: [{ LABEL: 'A voucher' }, { LABEL: 'Sign in' }],
    start: 'clear',
    steps: [{ expect: '${LABEL}' }],
  };
  expect((await call('mobile_run_task', { case: rows, row: 2 })).data.verdict).toBe('passed');
});

test('a goal after the lease has ended takes the device again', async () => {
  const { call, client } = await assistant();
  await call('screen_flow', { steps: [FRESH_SHOP] });
  await client.release((await client.leases()).leases[0]!.id);
  const { data } = await call('mobile_exploration', { action: 'goal', text: BROWSE, wait_s: 100 });
  expect([data.goal.verdict, data.summary]).toEqual(['passed', expect.stringContaining('had ended')]);
});

test('a report that is not ready is asked for again by its id', async () => {
  const { call, client } = await assistant();
  const { trace_id: id } = (await call('mobile_run_task', { case: PASSES })).data;
  const [{ report_id: pending }] = (
    await call('mobile_export_report', { trace_id: id, formats: ['zip'], wait_s: 0 })
  ).data.files;
  expect((await call('mobile_export_report', { report_id: pending })).data.files).toMatchObject([
    { name: expect.stringMatching(/zip$/) },
  ]);
  expect((await client.reports.list()).reports).toHaveLength(1);
});

test('a tool that is marked read-only sends a phone nothing, and none that is marked harmless can delete', async () => {
  const { call, tools, client } = await assistant();
  const { trace_id: id } = (await call('mobile_run_task', { case: PASSES })).data;
  const reads: Record<string, object> = {
    screen_read: { image: true },
    screen_wait: { stable_ms: 50 },
    mobile_workspace: {},
    mobile_search_history: {},
    mobile_inspect_trace: { action: 'summary', trace_id: id },
  };
  const listed = await tools();
  expect(listed.filter(({ annotations }) => annotations?.readOnlyHint).map(({ name }) => name)).toEqual(
    Object.keys(reads),
  );
  const state = async () => [
    phones.map(({ inputs }) => inputs.length),
    await client.tasks(),
    await client.cases(),
  ];
  const before = await state();
  for (const [name, args] of Object.entries(reads)) await call(name, args);
  expect(await state()).toEqual(before);
  const harmful = listed.filter(({ inputSchema }) =>
    /"(?:delete|import|apk|changes)"/.test(JSON.stringify(inputSchema)),
  );
  expect(harmful.map(({ annotations }) => annotations?.destructiveHint)).toEqual(Array(8).fill(true));
});

test('an exploration mixes goals with driving, and is saved, run again and deleted', async () => {
  const { call } = await assistant();
  const explore = async (action: string, more = {}) =>
    (await call('mobile_exploration', { action, ...more })).data;
  const { id } = await explore('start', { name: 'Browsing' });
  await call('screen_flow', { steps: [FRESH_SHOP] });
  expect((await explore('goal', { text: BROWSE, wait_s: 100 })).goal.verdict).toBe('passed');
  await call('screen_flow', { steps: [{ tap: 'Search' }, { expect: { id: 'query' } }] });
  expect((await explore('status')).entries.map(({ kind }: { kind: string }) => kind)).toEqual([
    'demonstration',
    'goal',
    'demonstration',
  ]);
  expect((await explore('preview', { to: 2 })).steps).toHaveLength(2);
  await explore('end');
  const saved = await explore('save');
  expect(
    (await call('mobile_task_file', { action: 'case', saved_case: saved.case })).data.steps[1],
  ).toMatchObject({ do: BROWSE });
  expect([(await explore('rerun', { wait_s: 100 })).verdict, (await explore('batch')).status]).toEqual([
    'passed',
    'draft',
  ]);
  expect((await explore('delete', { id, user_confirmed: true })).kept_cases).toEqual([saved.case]);
});

test.each([WAYS[0], WAYS[1]])(
  'an APK is installed for a flow and for a task, over $transport',
  async (way) => {
    const { call, client } = await assistant(way);
    const bytes = Buffer.from(
      buildApk({
        app: app({ main: { body: [text(`By ${way.transport}`)] } }),
        versionCode: WAYS.indexOf(way) + 1,
      }),
    );
    const apk =
      way.transport === 'stdio' ? sandbox.write('app.apk', bytes) : (await upload(call, 'apk', bytes)).id;
    const steps = [{ launch: APP }, { expect: `By ${way.transport}` }];
    expect((await call('screen_flow', { apk, steps, device: running.serials[0] })).text).toContain(
      'was installed',
    );
    const { data } = await call('mobile_run_task', {
      device: running.serials[1],
      apk,
      case: { name: 'New', app: APP, steps: [{ expect: `By ${way.transport}` }] },
    });
    expect([data.verdict, (await client.builds.list()).builds.map(({ branch }) => branch)]).toEqual([
      'passed',
      ['assistant'],
    ]);
  },
);

test('a task, the failures of a batch and an exploration are run again on a new build', async () => {
  const { call, client } = await assistant(WAYS[0]);
  const [broken, fixed] = ['Broken', 'Fixed'].map((label, at) =>
    sandbox.write(
      `${label}.apk`,
      Buffer.from(buildApk({ app: app({ main: { body: [text(label)] } }), versionCode: 10 + at })),
    ),
  );
  const steps = [{ launch: APP }, { expect: 'Fixed', timeout_ms: 1000 }];
  const first = (
    await call('mobile_batch', {
      action: 'create',
      cases: [{ name: 'Fix', steps }],
      apk: broken,
      start: true,
    })
  ).data;
  const [{ trace_id: failed }] = first.not_passed;
  expect(
    (await call('mobile_manage_task', { action: 'rerun', trace_id: failed, apk: fixed })).data.verdict,
  ).toBe('passed');
  const apk = (await client.tasks()).tasks[0]!.build_id;
  const copy = await call('mobile_batch', {
    action: 'copy_failed',
    batch_id: first.batch_id,
    apk,
    start: true,
  });
  expect([first.verdict, copy.data.verdict]).toEqual(['failed', 'passed']);

  await call('screen_flow', { apk, steps, save_as: 'Fixed', release: true });
  const again = await call('mobile_exploration', { action: 'rerun', apk });
  const draft = await call('mobile_exploration', { action: 'batch', apk });
  expect([
    (await client.findTask(String(again.data.trace_id))).build_id,
    (await client.batches.get(String(draft.data.batch_id))).options.build_id,
  ]).toEqual([apk, apk]);
});
