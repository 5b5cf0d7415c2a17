import { expect, test } from '@jest/globals';
import type { Exploration, Task } from '#contracts';
import { buildApk } from '#simulator';
import { BROWSE, explorationFarm, logOf } from '../support/exploration-farm.ts';
import { SHOP } from '../support/farm.ts';
import { until } from '../support/until.ts';
import { APP, app, text } from '../support/workbench.ts';

const { sandbox, large, small, on, desk, holdModel } = explorationFarm();

const FRESH = `- { launch: ${SHOP}, start: clear }`;

test('a conversation from a pipe is saved, run again, gathered, read and deleted', async () => {
  const { env } = await desk();
  const lines = [
    FRESH,
    BROWSE,
    '- { scroll_to: "${THING}", tap: "${THING}" }',
    '- expect: Add to cart',
    '/screen cart',
    '/log',
    '/preview 3-',
    '/save #TC-7 A kettle',
    '/rerun',
    '/batch Kettles',
  ];
  const [driven, replayed] = [logOf(large), logOf(small)];
  const talk = await sandbox.run(
    ['explore', '--device', on(large).id, '--var', 'THING=Blue kettle'],
    env,
    lines.join('\n'),
  );
  expect(talk).toMatchObject({ code: 0, stderr: '' });
  for (const said of [
    / 2 goal: tap "Browse/,
    /warning: It begins with no launch/,
    /Saved entries 1 to 4 as version 1 of case TC-7: A kettle/,
    /passed Task \d+: A kettle/,
    /Batch \d+ is a draft: Kettles/,
    /has ended/,
  ])
    expect(talk.stdout).toMatch(said);
  expect(driven()).toEqual(['Browse as guest', expect.stringContaining('Blue kettle')]);
  expect(replayed()).toEqual(driven());

  const cli = (...args: string[]) => sandbox.json(['explorations', ...args], env);
  const number = String((await cli()).explorations[0].number);
  expect([
    (await cli('list', '--text', 'browse as')).explorations.length,
    (await cli('list', '--before', number)).explorations,
  ]).toEqual([1, []]);
  expect((await cli('show', number)).entries).toHaveLength(4);
  expect(await cli('save', number, '--to', '2', '--exact', '--dry-run')).toMatchObject({
    to: 2,
    launches: true,
  });
  expect(await cli('save', number, '--to', '2', '--number', 'TC-7')).toMatchObject({
    name: 'A kettle',
    version: { number: 2 },
  });
  expect(await cli('rerun', number, 'flash')).toMatchObject({ code: 0, verdict: 'passed' });
  expect(await cli('save', number, '--to', '9')).toMatchObject({ code: 2, error: { code: 'invalid' } });
  expect(await cli('delete', number)).toMatchObject({ deleted: false });
  expect((await sandbox.run(['explorations', 'delete', number, '--yes'], env)).stdout).toContain(
    'Kept 1 saved case (TC-7) and 2 reruns',
  );
  expect((await cli('list')).explorations).toEqual([]);
});

test('a build is installed and started, goes with what is saved, and gives way to another in a rerun', async () => {
  const { env, client } = await desk();
  const apk = (label: string, versionCode: number) =>
    sandbox.write(
      `${label}.apk`,
      Buffer.from(buildApk({ app: app({ main: { body: [text(label)] } }), versionCode })),
    );
  const lines = '- { expect: Old, timeout_ms: 1000 }\n/save\n/rerun\n/batch\n';
  const talk = await sandbox.run(['explore', '--device', on(large).id, '--apk', apk('Old', 1)], env, lines);
  expect(talk).toMatchObject({ code: 0, stdout: expect.stringMatching(`was installed[^]*launch "${APP}"`) });
  const [{ id, build_id: old }] = (await client.tasks()).tasks as [Task];
  expect((await client.batches.list()).batches).toMatchObject([{ options: { build_id: old } }]);

  const rerun = await sandbox.json(['tasks', 'rerun', id, '--apk', apk('New', 2), '--wait'], env);
  expect(rerun).toMatchObject({ verdict: 'failed', reason: expect.stringContaining('Old') });
  const [{ id: exploration }] = (await client.explorations.list()).explorations as [Exploration];
  expect(await client.explorations.get(exploration)).toMatchObject({ build_id: old });
  expect((await sandbox.json(['explorations', 'batch', exploration], env)).options.build_id).toBe(old);
  expect(
    (await client.explorations.gather(exploration, { build_id: null })).options.build_id,
  ).toBeUndefined();
  const again = ['explorations', 'rerun', exploration, '--build'];
  expect(await sandbox.json([...again, rerun.build_id], env)).toMatchObject({
    verdict: 'failed',
    build_id: rerun.build_id,
  });
  expect(await sandbox.run([...again, 'none'], env)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no build none'),
  });
});

test("a build for a rerun or a copy on a branch is that branch's, and not the main line's", async () => {
  const { env, client } = await desk();
  let version = 10;
  const apk = () => {
    const bytes = buildApk({ app: app({ main: { body: [text('Next')] } }), versionCode: ++version });
    return sandbox.write(`next-${version}.apk`, Buffer.from(bytes));
  };
  const withApk = (...args: string[]) => sandbox.json([...args, '--apk', apk()], env);
  await sandbox.run(['explore', '--device', on(large).id, '--apk', apk()], env, '');
  const [{ id }] = (await client.explorations.list()).explorations as [Exploration];
  const refusal = async (...more: string[]) =>
    (await sandbox.run(['explorations', 'rerun', id, '--apk', apk(), ...more], env)).stderr;
  expect(await refusal()).toContain('has not saved a case');
  await client.explorations.save(id, { number: 'TC-1', branch: 'next' });
  expect(await refusal('--case', 'TC-99')).toContain('case TC-99');
  await client.explorations.save(id, { number: 'TC-2' });
  await sandbox.run(['cases', 'archive', 'TC-2'], env);
  const task = await withApk('explorations', 'rerun', id);
  const batch = await withApk('explorations', 'batch', id);
  const again = await withApk('tasks', 'rerun', task.id, '--wait');
  expect(await sandbox.run(['batches', 'start', batch.id, '--wait'], env)).toMatchObject({ code: 0 });
  const copy = await withApk('batches', 'copy', batch.id, '--result', 'passed');

  const { builds } = await client.builds.list({ branch: 'next' });
  expect(builds.map((build) => build.id)).toEqual([
    copy.options.build_id,
    again.build_id,
    batch.options.build_id,
    task.build_id,
  ]);
  expect((await client.builds.list({ branch: 'main' })).builds).toMatchObject([{ version_code: 11 }]);
});

test("with no wish, it takes a device of the project's default pool", async () => {
  const { env, client } = await desk();
  const { id, pool } = (await client.devices()).devices.find(({ serial }) => serial === on(small).id)!;
  await client.enrol(id, { pool: 'small' });
  await client.defaults.change({ device: { pool: 'small' } });
  await until('the phones', async () =>
    (await client.devices()).devices.every(({ state }) => state === 'idle'),
  );
  const talk = await sandbox.run(['explore'], env, '/end\n').finally(() => client.enrol(id, { pool }));
  expect(talk).toMatchObject({ code: 0, stdout: expect.stringContaining(`has ${on(small).id}.`) });
});

test('a push takes a file from here, or one that an earlier line kept', async () => {
  const { env, client, inShop } = await desk();
  sandbox.write('note.txt', 'From here');
  const lines = [
    '- push: { from: note.txt, to: /sdcard/note.txt }',
    '- pull: { from: /sdcard/note.txt, to: back.txt }',
    '- push: { from: back.txt, to: /sdcard/copy.txt }',
    '- read_file: { from: /sdcard/copy.txt, into: NOTE }',
    '/save #FILES',
    '- push: { from: note.txt, to: /sdcard/again.txt }',
    '/save 5 #AGAIN',
    '- push: { from: none.txt, to: /sdcard/none.txt }',
  ];
  const talk = await sandbox.run(['explore', '--attach', await inShop(), '--json'], env, lines.join('\n'));
  expect(talk).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('"output":"From here"'),
    stderr: expect.stringMatching(/no file .*none.txt/),
  });
  for (const number of ['FILES', 'AGAIN'])
    expect(Object.keys((await client.case(number)).case.files ?? {})).toEqual(['note.txt']);
});

test('a line guides the goal that runs, and /takeover lends the phone', async () => {
  const { env, explorations } = await desk();
  const [sent, model] = [logOf(large), holdModel(/Step 1\.1: done/)];
  const talk = sandbox.start(['explore', '--device', on(large).id, '--json'], env);
  talk.child.stdin!.write(`${FRESH}\n/start tap "Sign in"; expect "Password"\n`);
  await model.reached;
  talk.child.stdin!.write('/takeover\n- { tap: Email, input: 007 }\ntap "Password"\n');
  await talk.prints(/"type":"guidance"/);
  model.open();
  talk.child.stdin!.end('/continue\n');
  expect(await talk.exited).toBe(0);
  expect(sent()).toEqual(['Sign in', 'Email', 'typed 007', 'Password']);
  const events = talk.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events.findLast(({ type }) => type === 'goal').task.verdict).toBe('passed');
  expect((await explorations.allEntries(events[0].exploration.id)).map(({ kind }) => kind).join(' ')).toBe(
    'demonstration goal pause demonstration guidance continuation',
  );
});

test.each([
  ['- { expect: Nowhere, timeout_ms: 100 }', 1, /Nowhere/],
  ['tap "Nowhere"; expect "Search"', 3, /blocked/],
  ['- tpa: Sign in', 2, /Did you mean "tap"/],
  ['/dance', 2, /no command \/dance/],
])('a pipe stops at "%s", and frees the phone', async (line, code, said) => {
  const { env, client, inShop } = await desk();
  const id = await inShop();
  const sent = logOf(large);
  const talk = await sandbox.run(['explore', '--attach', id], env, `${line}\n- tap: Sign in\n`);
  expect([talk.code, sent(), (await client.leases()).leases]).toEqual([code, [], []]);
  expect(talk.stdout + talk.stderr).toMatch(said);
});

test('a batch that is refused for its mixed branches files no build on either', async () => {
  const { env, client, explorations, inShop } = await desk();
  const id = await inShop();
  await explorations.save(id, { number: 'TC-1' });
  await explorations.save(id, { number: 'TC-2', branch: 'next' });
  const apk = sandbox.write(
    'mixed.apk',
    Buffer.from(buildApk({ app: app({ main: { body: [text('Hi')] } }) })),
  );
  const { code, stderr } = await sandbox.run(['explorations', 'batch', id, '--apk', apk], env);
  expect([code, stderr]).toEqual([2, expect.stringContaining('saved on main and on next')]);
  expect((await client.builds.list({})).builds).toEqual([]);
});

test('a failure names the Activity in front, as it runs and when it is shown', async () => {
  const { env, client } = await desk();
  const flow = sandbox.write('lost.yaml', `app: ${SHOP}\nsteps:\n  - { expect: Nowhere, timeout_ms: 100 }`);
  const line = `Activity in front: ${SHOP}/.MainActivity\n`;
  expect((await sandbox.run(['run', flow, '--device', on(small).id], env)).stdout).toContain(line);
  const [{ id }] = (await client.tasks()).tasks as [Task];
  expect((await sandbox.run(['tasks', 'show', id], env)).stdout).toContain(line);
});
