import { describe, expect, test } from '@jest/globals';
import { keptIn, withChange } from '#contracts';
import { connect, WAYS } from '../support/assistant.ts';
import { leaseOnceFree } from '../support/lease.ts';
import { PAY, POOL, worded } from '../support/library-desk.ts';
import { libraryFarm } from '../support/library-farm.ts';

const { desk, sandbox, farm } = libraryFarm();
const REWORDED = { pay: 'Pay now' };
const FIRST = { saved_case: 'TC-1' };

describe('a patch', () => {
  test('is one, with one proof, however many runs heal so, and shows on the command line and to an assistant', async () => {
    const { client, record, run, settled, cli, json } = await desk();
    await record('TC-1');
    const { number } = await run(FIRST, REWORDED);
    await run(FIRST, REWORDED);
    const patches = await settled();
    expect(patches).toMatchObject([
      { runs: 2, by: 'relocation', screens: { old: null }, proof: { state: 'passed' } },
    ]);
    expect((await client.tasks({ proof: true })).tasks).toHaveLength(1);
    const name = String(patches[0]?.number);

    expect((await cli('tasks')).stdout).toMatch(/passed .*Pay \(proof of patches\)/);
    expect((await cli('tasks', '--healed')).stdout.match(/^\d+ +passed, healed/gm)).toHaveLength(2);
    expect((await cli('tasks', 'show', String(number))).stdout).toContain(`Patches: ${name} (open)`);
    expect((await cli('inbox')).stdout).toMatch(/main +1 +1 +tap "Pay" → tap "Pay now"/);
    expect((await cli('patch', 'show', name)).stdout).toMatch(
      /- tap "Pay"\n +\+ tap "Pay now"[^]*It was "Basket"[^]*passed/,
    );

    const { token } = await client.createToken({ name: 'assistant', role: 'viewer', scope: 'assistant' });
    const { call } = await connect(sandbox, WAYS[3], { url: farm().url, token });
    const read = async (action: string, more = {}) =>
      (await call('mobile_inspect_trace', { action, ...more })).data;
    const told = { patch: Number(name), state: 'open', change: 'tap "Pay" → tap "Pay now"', proof: 'passed' };
    expect([
      (await read('report', { trace_id: number })).patches,
      (await read('inbox')).changes,
      (await read('patches', { state: 'open' })).patches,
    ]).toMatchObject([[told], [told], [told]]);
    expect(await read('patch', { patch: told.patch })).toMatchObject({
      old: { tap: expect.anything() },
      new: [expect.not.objectContaining({ seen: expect.anything() })],
      proof: { state: 'passed', trace_id: patches[0]?.proof?.task_number },
      dashboard: expect.stringContaining(`/patch/?id=${patches[0]?.id}`),
    });

    const { tasks: healed } = (await call('mobile_search_history', { only: 'healed' })).data;
    expect(healed).toMatchObject([{ healed: true }, { healed: true }]);

    const again = await json('patch', 'prove', name);
    expect([again.code, again.proof.state]).toEqual([0, 'passed']);
    expect(again.proof.task_id).not.toBe(patches[0]?.proof?.task_id);
    expect((await cli('patch', 'accept', name)).stdout).toContain('is accepted in version 2');
    expect((await cli('patch')).stdout).toBe('No open patches.\n');
    await expect((await desk()).client.patches.get(name)).rejects.toMatchObject({ status: 404 });
  });

  test('needs a passed proof, which a failed run and a case that must not repeat do not get', async () => {
    const { client, record, run, settled } = await desk();
    const source = await record('TC-1');
    await client.saveCase({ number: 'TC-2', case: { ...source, repeatable: false } });
    expect((await run(FIRST, { ...REWORDED, receipt: 'Declined' })).verdict).toBe('failed');
    await run({ saved_case: 'TC-2' }, REWORDED);
    const [first, second] = await settled();
    expect([first?.proof, second?.proof]).toEqual([null, null]);
    await expect(client.patches.prove(second!.id)).rejects.toMatchObject({ code: 'not_repeatable' });

    await client.patches.prove(first!.id);
    expect((await settled())[0]?.proof?.state).toBe('failed');
    await expect(client.patches.accept(first!.id)).rejects.toMatchObject({ code: 'not_proved' });
    await run(FIRST, REWORDED);
    expect((await settled())[0]?.proof?.state).toBe('passed');

    expect(await client.patches.accept(first!.id)).toMatchObject({
      patches: [{ id: first?.id, decision: { forced: false, version: 2 } }],
      left: [{ patch: { id: second?.id, state: 'open' }, why: 'It has no proof' }],
    });
    expect((await client.patches.accept(second!.id, { force: true })).patches).toMatchObject([
      { decision: { forced: true } },
    ]);
  });

  test('is proved on the same phone where no other fits, and anew after its proof was cancelled', async () => {
    const { client, record, run, settled } = await desk();
    await record('TC-1');
    const lease = await leaseOnceFree(client, { device: POOL });
    const healed = await run(FIRST, REWORDED);
    await client.cancel((await client.patches.list()).patches[0]!.proof!.task_id);
    expect((await settled())[0]?.proof?.state).toBe('undecided');
    await run({ ...FIRST, device: { id: healed.attempts[0]?.device.id } }, REWORDED);
    expect((await settled())[0]?.proof?.state).toBe('passed');
    await client.release(lease.id);
  });

  test('is not proved by a pass that never came to its step', async () => {
    const { client, record, run, settled } = await desk();
    const { steps, ...source } = await record('TC-1');
    const long = { ...REWORDED, smallPrint: true };
    // Only the taller phone shows this line.
    const guarded = [steps[0]!, { expect: 'Basket' }, { when: 'Term 13', steps: steps.slice(1) }];
    await client.saveCase({ number: 'TC-1', case: { ...source, steps: guarded } });
    const lease = await leaseOnceFree(client, { device: { id: 'two' } });
    expect((await run(FIRST, long)).healed).toBe(true);
    await client.release(lease.id);
    expect((await settled())[0]?.proof).toMatchObject({
      state: 'undecided',
      reason: expect.stringContaining('without running'),
    });
  });

  test('that is rejected fails its cases at that step, on branches too, until it is reopened', async () => {
    const { client, record, run, settled, cli } = await desk();
    await client.saveCase({ number: 'TC-2', case: await record('TC-1') });
    for (const name of ['TC-1', 'TC-2']) await run({ saved_case: name }, REWORDED);
    const name = String((await settled())[0]?.number);
    expect((await cli('patch', 'reject', name, '--note', 'A bug')).stdout.match(/is rejected/g)).toHaveLength(
      2,
    );
    for (const branch of [undefined, 'next'])
      expect(await run({ saved_case: 'TC-2', branch }, REWORDED)).toMatchObject({
        verdict: 'failed',
        healed: false,
      });
    await expect(client.patches.accept(name, { force: true })).rejects.toMatchObject({ code: 'wrong_state' });

    expect((await client.patches.reopen(name)).patches).toMatchObject([
      { state: 'open', decision: null },
      { state: 'open' },
    ]);
    expect((await run({ saved_case: 'TC-2' }, REWORDED)).verdict).toBe('passed');
  });

  test('is outdated while its step is gone, and opens again if an accepted one is undone', async () => {
    const { client, record, run, settled } = await desk();
    await record('TC-1');
    await run(FIRST, REWORDED);
    const { id } = (await settled())[0]!;
    await client.saveCase({ number: 'TC-1', case: worded(PAY) });
    expect([(await client.patches.get(id)).state, (await client.inbox()).changes]).toEqual(['outdated', []]);
    await expect(client.patches.accept(id)).rejects.toThrow('outdated');

    await client.restoreCase('TC-1', { version: 1 });
    await client.patches.accept(id);
    await run({ ...FIRST, version: 1 }, REWORDED);
    expect((await client.patches.get(id)).state).toBe('accepted');
    await client.restoreCase('TC-1', { version: 1 });
    await run(FIRST, REWORDED);
    expect(await client.patches.get(id)).toMatchObject({ state: 'open', runs: 3, decision: null });
  });

  test('on a branch is decided for that branch alone', async () => {
    const { client, record, run, settled, origins } = await desk();
    await record('TC-1');
    for (const branch of ['next', undefined]) await run({ ...FIRST, branch }, REWORDED);
    const [onBranch, onMain] = await settled();
    await client.patches.accept(onBranch!.id);
    expect([(await client.patches.get(onMain!.id)).state, await origins('TC-1', 'main')]).toEqual([
      'open',
      ['recorded'],
    ]);
    await client.patches.reject(onMain!.id);
    await client.saveCase({ number: 'TC-1', case: { ...(await client.case('TC-1')).case, name: 'Renamed' } });
    expect(await run({ ...FIRST, branch: 'next' }, REWORDED)).toMatchObject({
      name: 'Renamed',
      verdict: 'passed',
      healed: false,
    });
  });
});

describe('for a case in a file', () => {
  test('tapfarm patch apply writes an accepted patch there, and tapfarm run then heals no more', async () => {
    const { client, record, run, settled, cli } = await desk();
    await record('TC-1');
    await cli('cases', 'export', 'TC-1', '--out', 'pay.yaml');
    const { id: device } = (await run(FIRST, REWORDED)).attempts[0]!.device;
    await settled();
    const runFile = async () => (
      await cli('run', 'pay.yaml', '--device', device),
      (await client.tasks({ proof: false })).tasks[0]
    );
    expect(await runFile()).toMatchObject({ verdict: 'passed', healed: true });

    const patch = (await settled())[1];
    expect(patch?.case.number).toBe('TC-1');
    const name = String(patch?.number);
    expect((await cli('patch', 'accept', name)).stdout).toContain(
      `"tapfarm patch apply ${name}" writes it into`,
    );
    expect((await cli('patch', 'apply', name, 'pay.yaml')).code).toBe(0);
    expect(await runFile()).toMatchObject({ verdict: 'passed', healed: false });
    expect((await client.patches.get(name)).needs_file).toBe(false);
  });

  test("a step of the file's stays as it is written, and later heals join the accepted patch", async () => {
    const { client, record, run, settled, cli } = await desk();
    const file = { ...(await record('TC-1')), id: 'flows/pay.yaml' };
    await run({ case: file }, REWORDED);
    const { id, number, change } = (await settled())[0]!;
    expect((await client.patches.accept(id)).patches).toMatchObject([
      { needs_file: true, case: { identity: file.id } },
    ]);
    expect((await cli('inbox')).stdout).toMatch(new RegExp(`not in their files \\(1\\)[^]*^${number} `, 'm'));

    expect(await run({ case: file }, REWORDED)).toMatchObject({ verdict: 'passed', healed: true });
    expect(await settled()).toMatchObject([{ id, state: 'accepted', runs: 2, needs_file: true }]);
    expect((await client.tasks({ proof: true })).tasks).toHaveLength(1);

    expect((await run({ case: withChange(file, change) }, REWORDED)).healed).toBe(false);
    expect(await client.patches.get(id)).toMatchObject({ state: 'accepted', needs_file: false });
    expect((await client.inbox()).unfiled).toEqual([]);
  });

  test.each([
    ['a reworded label', REWORDED],
    ['a new pop-up', { popUp: true }],
  ])('a kept step is mended for %s with no change to the file', async (_, release) => {
    const { client, run, settled } = await desk();
    const request = { case: worded(PAY, { id: 'flows/pay.yaml' }) };
    await run(request);
    expect((await run(request, release)).healed).toBe(true);
    const [patch] = await settled();
    expect((await client.patches.accept(patch!.id)).patches).toMatchObject([{ needs_file: false }]);
    const later = await run(request, release);
    expect(later).toMatchObject({ verdict: 'passed', healed: false, usage: { requests: 0 } });
    expect(keptIn(later.case)).toHaveLength(1);
  });
});

test('a stuck task waits in the inbox until it is reviewed', async () => {
  const { client, record, run, cli } = await desk();
  await record('TC-1');
  const task = await run(FIRST, { pay: null });
  expect(task).toMatchObject({ verdict: 'inconclusive', stuck: true, healed: false });
  expect((await client.inbox()).stuck).toMatchObject([{ id: task.id }]);
  expect((await cli('inbox')).stdout).toContain('Stuck tasks (1)');
  expect((await run(FIRST, {})).verdict).toBe('passed');
  const { token } = await client.createToken({ name: 'assistant', role: 'viewer' });
  const { call } = await connect(sandbox, WAYS[3], { url: farm().url, token });
  expect((await call('mobile_search_history', { only: 'stuck' })).data.tasks).toMatchObject([
    { trace_id: task.number, stuck: true },
  ]);
  await client.review(task.id, { verdict: 'failed', reason: 'The button has gone' });
  expect((await cli('inbox')).stdout).toBe('Nothing waits for you.\n');
});
