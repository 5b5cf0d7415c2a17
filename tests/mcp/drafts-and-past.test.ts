import { expect, test } from '@jest/globals';
import { SHOP } from '../support/farm.ts';
import { unplugAtFirstInput } from '../support/phones.ts';
import { assistantFarm } from './assistant-farm.ts';

const { sandbox, phones, running, assistant } = assistantFarm();
const PASSES = { name: 'Opens', app: SHOP, start: 'clear' as const, steps: [{ expect: 'Sign in' }] };
const FAILS = { ...PASSES, name: 'Lacks', steps: [{ expect: 'A voucher', timeout_ms: 200 }] };

test('a draft gains and loses cases until it is started', async () => {
  const { call, attempt, client } = await assistant();
  const batch = async (action: string, more = {}) => (await call('mobile_batch', { action, ...more })).data;
  const { number } = await client.saveCase({ case: PASSES });
  const { batch_id: id } = await batch('create', { cases: [FAILS] });
  const add = async () => (await batch('add', { batch_id: id, cases: [{ saved_case: number }] })).summary;
  expect([await add(), await add()]).toEqual([
    expect.stringContaining('gained 1 item'),
    expect.stringContaining('had those already'),
  ]);
  const { items } = await batch('status', { batch_id: id });
  expect(items).toMatchObject([{ case: 'Lacks' }, { case: expect.stringContaining('Opens') }]);

  await batch('remove', { batch_id: id, item: items[0].item });
  expect((await batch('start', { batch_id: id })).totals).toBe('1 passed of 1');
  const refusals = [
    [{ action: 'add' }, /Give cases, sheet or select/],
    [{ action: 'add', sheet: 'cases.xlsx' }, /^sheet: Give the sheet that mobile_task_file import/],
    [{ action: 'add', cases: [FAILS] }, /draft/],
    [{ action: 'remove', item: items[1].item }, /draft/],
  ] as const;
  for (const [args, why] of refusals)
    expect(await attempt('mobile_batch', { ...args, batch_id: id })).toMatchObject({
      failed: true,
      text: expect.stringMatching(why),
    });
});

test('an older version of a case is run, and read', async () => {
  const { call, attempt, client, token } = await assistant();
  const { number } = await client.saveCase({ case: PASSES });
  await client.saveCase({ number, case: FAILS });
  const run = async (version?: number) =>
    (await call('mobile_run_task', { saved_case: number, version })).data;
  expect([await run(1), await run()]).toMatchObject([
    { verdict: 'passed', version: 1 },
    { verdict: 'failed', version: 2 },
  ]);
  const { data } = await call('mobile_task_file', { action: 'case', saved_case: number, version: 1 });
  expect(data.steps).toEqual(PASSES.steps);

  const lacking = { saved_case: number, version: 3 };
  for (const [tool, args] of [
    ['mobile_run_task', lacking],
    ['mobile_batch', { action: 'create', cases: [lacking] }],
  ] as const)
    expect((await attempt(tool, args)).text).toContain('no version 3 of this case. It has versions 1 to 2');
  const cases = [{ saved_case: number, version: 1 }];
  const { batch_id: id } = (await call('mobile_batch', { action: 'create', cases, start: true })).data;
  const env = { TAPFARM_URL: running.farm.url, TAPFARM_TOKEN: token };
  expect((await sandbox.run(['batches', 'show', String(id)], env)).stdout).toMatch(
    /VERSION +CASE\n.* 1 +TF-1 /,
  );
});

test('an earlier attempt says how it ended, and its screenshot is exported', async () => {
  const { call, attempt, client, token } = await assistant();
  unplugAtFirstInput(phones);
  const steps = [{ expect: 'Sign in' }, { tap: 'Sign in' }, { expect: 'Welcome back' }];
  const { trace_id: id } = (await call('mobile_run_task', { case: { ...PASSES, steps }, wait_s: 200 })).data;
  const { attempts } = await client.trace((await client.findTask(String(id))).id);
  expect(attempts.map(({ verdict }) => verdict)).toEqual(['blocked', 'passed']);

  const { data } = await call('mobile_inspect_trace', { action: 'summary', trace_id: id, attempt: 1 });
  const env = { TAPFARM_URL: running.farm.url, TAPFARM_TOKEN: token };
  const { stdout } = await sandbox.run(['tasks', 'show', String(id)], env);
  for (const told of [data.summary, stdout]) expect(told).toContain(`ended blocked: ${attempts[0]!.reason}`);
  expect(data).toMatchObject({ attempt: 1, attempt_count: 2 });

  const exported = (more: object) =>
    attempt('mobile_export_report', { trace_id: id, formats: ['screenshot'], ...more });
  const [first] = (await exported({ attempt: 1, step: 1 })).data.files;
  expect([first.name, (await fetch(first.url)).status]).toEqual([`task-${id}-attempt-1-step-1.jpg`, 200]);
  // Only the second attempt got so far.
  expect([(await exported({ attempt: 1, step: 3 })).failed, (await exported({ step: 3 })).failed]).toEqual([
    true,
    false,
  ]);
  expect((await exported({ attempt: 1, formats: ['zip'] })).text).toContain('only with screenshot or video');
});
