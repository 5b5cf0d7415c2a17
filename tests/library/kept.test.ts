import { describe, expect, test } from '@jest/globals';
import { keptIn } from '#contracts';
import { leaseOnceFree } from '../support/lease.ts';
import { DETOUR, HELP, type LibraryDesk, PAY, POOL, worded } from '../support/library-desk.ts';
import { libraryFarm } from '../support/library-farm.ts';
import { APP, launch } from '../support/workbench.ts';

const { desk, useModel } = libraryFarm();
const inFile = (words: string) => ({ case: worded(words, { id: 'pay.yaml' }) });
const replayed = { verdict: 'passed', usage: { requests: 0 } };
const tapsOf = async ({ client }: LibraryDesk, name: string, branch?: string) =>
  keptIn((await client.case(name, { branch })).case).map(({ steps }) =>
    steps.map(({ seen }) => seen?.target?.label).join(),
  );

describe('what a task learns', () => {
  test('is known by app and name without an id, and then needs no model', async () => {
    const { client, run, submit } = await desk();
    await run({ case: worded(PAY) });
    await run({ case: { name: 'Exact', steps: [launch] } });
    await client.model.clear();
    try {
      expect(await run({ case: worded(PAY) })).toMatchObject({ ...replayed, saved_case: { number: 'TF-1' } });
      await expect(submit({ case: worded(PAY, { name: 'Another' }) })).rejects.toMatchObject({
        code: 'no_model',
      });
      await expect(submit({ saved_case: 'TF-1', replay: { kept: 'none' } })).rejects.toMatchObject({
        code: 'no_model',
      });
      expect((await client.cases()).cases).toHaveLength(1);
    } finally {
      await useModel();
    }
  });

  test('is kept for a case that takes its app from the build, and not from a failure', async () => {
    const { client, run } = await desk();
    await client.saveCase({ number: 'TC-1', case: { name: 'No app', steps: [{ do: PAY }] } });
    expect((await run({ saved_case: 'TC-1' }, { receipt: 'Declined' })).verdict).toBe('failed');
    expect((await run({ saved_case: 'TC-1' })).usage.requests).toBeGreaterThan(0);
    expect(await run({ saved_case: 'TC-1' })).toMatchObject(replayed);
    expect((await run({ saved_case: 'TC-1', version: 1 })).usage.requests).toBeGreaterThan(0);
    expect((await client.case('TC-1')).lines).toEqual([
      { branch: 'main', version: 2, kept: 1, unreviewed: 1 },
    ]);
  });

  test('stays on its branch, which starts from what the main line has', async () => {
    const library = await desk();
    const { run, origins } = library;
    await run(inFile(PAY));
    expect(await run({ ...inFile(PAY), branch: 'same' })).toMatchObject({ ...replayed, branch: 'same' });
    await run({ ...inFile(HELP), branch: 'other' });
    expect(await run({ ...inFile(HELP), branch: 'other' })).toMatchObject(replayed);
    expect([await origins('pay.yaml', 'main'), await origins('pay.yaml', 'same')]).toEqual([
      ['written', 'kept'],
      [],
    ]);
    expect([await tapsOf(library, 'pay.yaml'), await tapsOf(library, 'pay.yaml', 'other')]).toEqual([
      ['Pay'],
      ['Help'],
    ]);
  });

  test("on a branch that nobody has edited does not hide the main line's edits", async () => {
    const { client, run } = await desk();
    const request = { saved_case: 'TC-1', branch: 'next' };
    await client.saveCase({ number: 'TC-1', case: worded(PAY) });
    await run(request);
    await client.saveCase({
      number: 'TC-1',
      case: worded(PAY, { steps: [{ do: PAY }, { expect: 'Receipt' }] }),
    });
    expect(await run(request)).toMatchObject({ ...replayed, step_count: 3 });
    expect((await client.case('TC-1')).lines[0]).toMatchObject({ branch: 'main', kept: 0 });
  });

  test("on a branch whose sheet is imported keeps the sheet's words, though the main line is edited", async () => {
    const { client, run } = await desk();
    const request = { saved_case: 'TC-1', branch: 'next' };
    await client.saveCase({ number: 'TC-1', case: worded(PAY) });
    await run(request);
    const sheet = await client.sheets.export();
    await client.saveCase({ number: 'TC-1', case: worded(HELP) });
    expect((await client.sheets.import(sheet, { branch: 'next' })).counts.unchanged).toBe(1);
    const task = await run(request);
    expect([task.verdict, task.case.steps.at(-1)!.do]).toEqual(['passed', PAY]);
  });

  test("is not saved as a tape for all rows, when the tape has one row's value", async () => {
    const { client, run } = await desk();
    const data = [{ BUTTON: 'Pay' }, { BUTTON: 'Help' }];
    const steps = [{ expect: '${BUTTON}' }, { do: PAY.replace('"Pay"', '"${BUTTON}"') }];
    const task = await run({ case: worded(PAY, { data, steps }), row: 1, tape: true });
    await expect(client.saveTask(task.id, { exact: true })).rejects.toThrow('in place of ${BUTTON}');
  });

  const through = { do: PAY.replace('"Pay"', '"${LABEL}"') };
  const label = { LABEL: '${BUTTON}' };
  test.each([
    ['a step that sets it', { steps: [{ set: label }, through] }],
    ["a block's parameter", { steps: [{ with: label, steps: [through] }] }],
    ["the case's variables", { variables: label, steps: [through] }],
  ])("is not saved as a tape for all rows, when words get a row's value through %s", async (_, script) => {
    const { client, run } = await desk();
    const data = [{ BUTTON: 'Pay' }, { BUTTON: 'Help' }];
    const task = await run({ case: worded(PAY, { data, ...script }), row: 1, tape: true });
    await expect(client.saveTask(task.id, { exact: true })).rejects.toThrow('in place of ${BUTTON}');
  });

  test("is not saved as a tape for all rows, when the tape has one row's way through a condition", async () => {
    const { client, run } = await desk();
    const data = [{ BUTTON: 'Pay' }, { BUTTON: 'Help' }];
    const steps = [{ expect: '${BUTTON}' }, { if: { equals: ['${BUTTON}', 'Pay'] }, tap: 'Pay' }];
    await client.saveCase({ number: 'TC-1', case: worded(PAY, { data, steps }) });
    const task = await run({ saved_case: 'TC-1', row: 1, tape: true });
    await expect(client.saveTask(task.id, { exact: true })).rejects.toThrow('another data row may need');
  });

  test('is saved with its rows, tags and pool, or refused if the farm holds one row alone', async () => {
    const { client, run } = await desk();
    const own = { data: [{ BUTTON: 'Pay' }, { BUTTON: 'Help' }], tags: ['smoke'], device: POOL };
    const source = worded(PAY, { ...own, steps: [{ expect: '${BUTTON}' }] });
    const bare = await run({ case: source, row: 1 });
    await expect(client.saveTask(bare.id, {})).rejects.toThrow("only one of its case's data rows");
    const known = await run({ case: { ...source, id: 'rows.yaml' }, row: 1, tape: true });
    await client.saveTask(known.id, { exact: true, number: 'TC-2' });
    expect((await client.case('TC-2')).case).toMatchObject(own);
  });

  test.each([{}, { row: 1 }, { tape: true }])(
    'is saved with its only row, and then runs: %j',
    async (how) => {
      const { client, run } = await desk();
      const data = [{ BUTTON: 'Pay' }];
      const task = await run({ case: worded(PAY, { data, steps: [{ expect: '${BUTTON}' }] }), ...how });
      const saved = await client.saveTask(task.id, { exact: 'tape' in how });
      expect(saved.case.data).toEqual(data);
      expect((await run({ saved_case: saved.number })).verdict).toBe('passed');
    },
  );

  test("over a case with data rows says that they stay, unless they are the task's own", async () => {
    const { client, run, cli } = await desk();
    const data = [{ BUTTON: 'Pay' }, { BUTTON: 'Help' }];
    await client.saveCase({ number: 'TC-1', case: worded(PAY, { data, steps: [{ expect: '${BUTTON}' }] }) });
    const own = await run({ saved_case: 'TC-1', row: 1 });
    expect((await client.saveTask(own.id, { number: 'TC-1' })).warnings).toEqual([]);

    const other = await run({ case: worded(PAY, { steps: [{ expect: 'Pay' }] }) });
    const { stderr } = await cli('cases', 'save', '--task', String(other.number), '--number', 'TC-1');
    expect(stderr).toContain('warning: The new steps will run once for each of its 2 data rows');
    expect((await client.case('TC-1')).case.data).toEqual(data);

    const single = await run({
      case: worded(PAY, { data: [{ BUTTON: 'Pay' }], steps: [{ expect: '${BUTTON}' }] }),
    });
    expect((await client.saveTask(single.id, { number: 'TC-1' })).warnings).toEqual([
      'It drops or replaces these of the case: data',
    ]);
  });

  test('is saved as a new case once the case that it made is archived', async () => {
    const { client, run } = await desk();
    const task = await run({ case: worded(PAY, { steps: [{ expect: 'Pay' }] }) });
    const first = await client.saveTask(task.id);
    await client.updateCase(first.id, { archived: true });
    const second = await client.saveTask(task.id);
    expect(second).toMatchObject({ number: 'TF-2', archived: false, changed: true });
    expect(await client.saveTask(task.id)).toMatchObject({ id: second.id, changed: false });
  });

  test('is dropped if its words were edited meanwhile', async () => {
    const { client, submit, ended, holdPhones, origins } = await desk();
    await client.saveCase({ number: 'TC-1', case: worded(PAY) });
    const free = await holdPhones();
    const task = await submit({ saved_case: 'TC-1' });
    await client.saveCase({ number: 'TC-1', case: worded(HELP) });
    await free();
    expect((await ended(task)).verdict).toBe('passed');
    expect([(await client.case('TC-1')).case, await origins('TC-1')]).toEqual([
      worded(HELP),
      ['written', 'written'],
    ]);
  });

  test('blocks a task that wants approved steps, with no device, until the command that it gives is run', async () => {
    const { run, cli, origins } = await desk();
    await run(inFile(PAY));
    const strict = { ...inFile(PAY), replay: { kept: 'reviewed' as const } };
    const blocked = await run(strict);
    expect(blocked).toMatchObject({ verdict: 'blocked', attempts: [] });
    await cli(.../"tapfarm (cases approve .*?)"/.exec(blocked.reason!)![1]!.split(' '));
    expect(await run(strict)).toMatchObject(replayed);
    // Nor does a fresh start put unreviewed steps in their place.
    await run({ ...inFile(PAY), replay: { kept: 'none' } });
    expect(await origins('pay.yaml')).toEqual(['written', 'kept', 'approved']);
  });

  test('goes when its pass is reviewed as failed, from the branches that copied it too', async () => {
    const library = await desk();
    const { client, run } = library;
    const { id } = await run(inFile(PAY));
    await run({ case: worded(PAY, { id: 'pay.yaml', name: 'Renamed' }), branch: 'copy' });
    await client.review(id, { verdict: 'failed', reason: 'It paid twice' });
    expect([await tapsOf(library, 'pay.yaml'), await tapsOf(library, 'pay.yaml', 'copy')]).toEqual([[], []]);
    await client.review(id, { verdict: 'passed', reason: 'It did not' });
    expect(await tapsOf(library, 'pay.yaml')).toEqual(['Pay']);
  });

  test('for a one-off goal is kept only by saving its task', async () => {
    const library = await desk();
    const { client, run, cli, json } = library;
    await expect(client.submit({ goal: 'tap "${NONE}"' })).rejects.toThrow(/^goal: .*NONE/);
    const task = await run({ goal: PAY, app: APP });
    expect((await cli('run', PAY, '--app', APP, '--device', task.attempts[0]!.device.id)).code).toBe(0);
    expect([task.saved_case, (await client.cases()).cases]).toEqual([null, []]);
    const save = ['cases', 'save', '--task', String(task.number)];
    expect((await cli(...save, '--name', 'Pay')).stdout).toBe('TF-1 (Pay): saved as version 1.\n');
    expect(await json(...save, '--name', 'Pay')).toMatchObject({
      number: 'TF-1',
      changed: false,
      new_version: false,
    });
    const again = await run({ saved_case: 'TF-1' });
    expect([again, again.case.repeatable]).toMatchObject([replayed, undefined]);

    const exact = await json(...save, '--exact', '--number', 'TC-7');
    expect(exact.case.steps).toContainEqual(expect.objectContaining({ tap: 'Pay', seen: expect.anything() }));
    expect((await cli(...save, '--number', 'TC-7')).stdout).toContain(
      'saved as version 2. This is a new version of the existing case TC-7',
    );
    await expect(client.saveTask(again.id, { exact: true })).rejects.toMatchObject({ code: 'no_tape' });
    await client.review(task.id, { verdict: 'failed', reason: 'No' });
    expect(await tapsOf(library, 'TF-1')).toEqual([]);
  });
});

describe('a shorter way', () => {
  const proofIn = async ({ client }: LibraryDesk) => (await client.tasks({ proof: true })).tasks[0]!;

  test('takes the place of the long one once it is proved, until that proof is reviewed as failed', async () => {
    const library = await desk();
    await library.run(inFile(DETOUR));
    const proof = await library.ended(await proofIn(library));
    expect(proof).toMatchObject({ ...replayed, proof: { of: 'shorter' } });
    expect([await tapsOf(library, 'pay.yaml'), await library.origins('pay.yaml')]).toEqual([
      ['Pay'],
      ['written', 'kept', 'pruned'],
    ]);
    await library.client.review(proof.id, { verdict: 'failed', reason: 'The help matters' });
    expect(await tapsOf(library, 'pay.yaml')).toEqual(['Help,Back,Pay']);
  });

  test('leaves a long one that has been approved meanwhile', async () => {
    const library = await desk();
    const { client, run, ended } = library;
    // The proof waits for the other phone.
    const lease = await leaseOnceFree(client, { device: POOL });
    await run(inFile(DETOUR));
    await client.approveKept('pay.yaml', { version: 2 });
    await client.release(lease.id);
    expect((await ended(await proofIn(library))).verdict).toBe('passed');
    expect(await tapsOf(library, 'pay.yaml')).toEqual(['Help,Back,Pay']);
  });
});
