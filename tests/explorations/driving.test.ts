import { expect, test } from '@jest/globals';
import type { StreamEvent } from '#client';
import type { ScreenView, Step } from '#contracts';
import { buildApk } from '#simulator';
import { explorationFarm, FRESH_SHOP, logOf } from '../support/exploration-farm.ts';
import { SHOP } from '../support/farm.ts';
import { until } from '../support/until.ts';
import { app, text } from '../support/workbench.ts';

const { sandbox, large, small, prompts, on, lease, desk } = explorationFarm();

function refOf(screen: ScreenView | null, label: string) {
  const lines = screen!.text.split('\n').filter((line) => line.includes(`"${label}"`));
  const line = lines.find((each) => /^\s*e\d+ [^"]/.test(each)) ?? lines[0];
  return { ref: /e\d+/.exec(line!)![0] };
}

test('a case that is driven by references on one phone replays on a phone of another size', async () => {
  const { client, explorations, ended } = await desk();
  await client.setSecret('PASSWORD', 'correct-horse');
  const { id } = await lease(client, { name: 'A kettle' });
  const driven = logOf(large);
  let { screen } = await client.drive(id, { steps: [FRESH_SHOP, { wait_for: 'Sign in' }] });
  const drive = async (step: Step, variables?: Record<string, string>) => {
    const result = await client.drive(id, { steps: [step], variables });
    expect(result).toMatchObject({ verdict: 'passed' });
    await client.drive(id, { steps: [{ wait_idle: 50 }] });
    screen = await client.screen(id);
  };
  await drive({ tap: refOf(screen, 'Sign in') });
  await drive(
    { tap: refOf(screen, 'Email'), input: '${EMAIL}' },
    { EMAIL: 'tester@example.com', UNUSED: 'x' },
  );
  await drive({ tap: refOf(screen, 'Password'), input: '${secrets.PASSWORD}', key: 'enter' });
  await drive({ wait_for: 'Free delivery', scroll_to: 'Blue kettle' });
  await drive({ tap: refOf(screen, 'Blue kettle') });
  await drive({ expect: 'Add to cart' });
  await client.release(id);

  // The calls that only looked have left nothing.
  expect(await explorations.get(id)).toMatchObject({ state: 'ended', entry_count: 7 });
  const preview = await explorations.preview(id);
  expect((await client.cases()).cases).toEqual([]);
  const saved = await explorations.save(id);
  expect(saved).toMatchObject({
    case: preview.case,
    version: { origin: 'recorded' },
    launches: true,
    warnings: [],
  });
  expect(saved.case).toMatchObject({ name: 'A kettle', app: SHOP });
  expect(saved.case.variables).toEqual({ EMAIL: 'tester@example.com' });
  expect(Object.keys(saved.case.recorded!).sort()).toEqual([
    'android',
    'app_version',
    'device',
    'resolution',
  ]);
  expect(JSON.stringify(saved.case)).not.toMatch(/"ref"|correct-horse/);
  // Each tap has the effect that a later call saw.
  expect(saved.case.steps.find(({ tap }) => tap)?.seen?.effect?.screen).toBeDefined();
  expect(await explorations.save(id)).toMatchObject({ id: saved.id, changed: false });

  const replayed = logOf(small);
  const rerun = await ended(await explorations.rerun(id, { device: on(small) }));
  expect(rerun).toMatchObject({ verdict: 'passed', healed: false });
  expect(replayed()).toEqual(driven());
  expect(prompts).toEqual([]);

  const other = logOf(small);
  await ended(await explorations.rerun(id, { device: on(small), variables: { EMAIL: 'other@example.com' } }));
  expect(other()).toContain('typed other@example.com');
  await expect(explorations.rerun(id, { mode: 'flash' })).rejects.toMatchObject({ code: 'no_words' });
});

test('a password that is sent as plain text is stored nowhere', async () => {
  const { client, explorations, inShop } = await desk();
  const id = await inShop();
  await client.drive(id, { steps: [{ tap: 'Sign in' }, { tap: 'Password', input: 'first-guess' }] });
  await client.drive(id, { steps: [{ input: '${WORD}' }], variables: { WORD: 'second-guess' } });
  await client.drive(id, { steps: [{ append: 'third-guess' }] });
  await client.drive(id, { steps: [{ tap: 'Nowhere', input: 'fourth-guess', timeout_ms: 100 }] });
  await client.release(id);
  const [entries, preview] = [await explorations.allEntries(id), await explorations.preview(id)];
  expect(JSON.stringify([entries, preview])).not.toContain('guess');
  expect(preview.case.steps.flatMap(({ input, append }) => input ?? append ?? [])).toEqual(
    ['', '_2', '_3'].map((suffix) => `\${secrets.TYPED_PASSWORD${suffix}}`),
  );
  expect(preview.warnings.join()).toContain('tapfarm secrets set TYPED_PASSWORD');
  expect(entries.at(-1)).toMatchObject({
    verdict: 'failed',
    steps: [],
    reason: expect.stringContaining('Nowhere'),
  });
});

test('a lease that lapses keeps its steps, and any stretch says where it starts', async () => {
  const { client, explorations, inShop, ended } = await desk();
  const driven = async () => {
    const id = await inShop({ idle_ms: 2000 });
    await client.drive(id, { steps: [{ tap: 'Sign in' }] });
    await client.drive(id, { steps: [{ tap: 'Email', input: '${WHO}' }], variables: { WHO: 'first' } });
    await client.drive(id, {
      steps: [{ input: '${WHO}' }, { expect: 'Your account' }],
      variables: { WHO: 'second' },
    });
    return id;
  };
  // On a machine that stalls, a lease can lapse between two of these calls.
  const id = await until('a lease that lasts for its steps', () =>
    driven().catch((error) => {
      if (error.code !== 'no_lease') throw error;
      return undefined;
    }),
  );
  const { reason } = await until('the lapse', async () => {
    const now = await explorations.get(id);
    return now.state === 'ended' && now;
  });
  expect(reason).toContain('idle');
  await expect(client.screen(id)).rejects.toMatchObject({
    status: 404,
    message: expect.stringContaining('keeps'),
  });

  const middle = await explorations.save(id, { from: 3, number: 'TC-1' });
  expect(middle).toMatchObject({ launches: false, case: { start: 'keep', repeatable: false } });
  expect(middle.warnings).toEqual([expect.stringMatching(/no launch, on "Your account"/)]);
  // The small phone is elsewhere, and gets no input on a guess.
  await ended(await client.submit({ case: { name: 'Away', steps: [FRESH_SHOP] }, device: on(small) }));
  const sent = logOf(small);
  const astray = await ended(
    await client.submit({ saved_case: 'TC-1', device: on(small), replay: { heal: false } }),
  );
  expect([astray.verdict === 'passed', sent()]).toEqual([false, []]);

  await expect(explorations.save(id, { number: 'TC-1', based_on: 5 })).rejects.toMatchObject({
    code: 'stale',
  });
  expect(await explorations.save(id, { number: 'TC-1', based_on: 1 })).toMatchObject({
    version: { number: 2 },
  });
  expect(await ended(await explorations.rerun(id, { device: on(small) }))).toMatchObject({
    verdict: 'passed',
  });
  expect(sent().filter((each) => each?.startsWith('typed'))).toEqual(['typed first', 'typed second']);
  for (const stretch of [{ to: 5 }, { from: 4, to: 2 }, { from: 0 }])
    await expect(explorations.preview(id, stretch)).rejects.toMatchObject({ status: 400 });
});

test('a lease that only looks leaves nothing', async () => {
  const { client, explorations } = await desk();
  const { id } = await lease(client);
  await client.screen(id);
  await expect(explorations.save(id)).rejects.toMatchObject({ code: 'no_steps' });
  await client.release(id);
  expect((await explorations.list()).explorations).toEqual([]);
});

test('only the holder drives, the project reads and saves, and an admin may end it', async () => {
  const { as, explorations } = await desk();
  const [holder, viewer, admin] = [await as('tester'), await as('viewer'), await as('admin')];
  const [other, stranger] = [await as('tester'), (await desk()).explorations];
  const { id } = await lease(holder);
  await holder.drive(id, { steps: [FRESH_SHOP] });
  const sent = logOf(large);
  for (const { explorations: theirs } of [other, admin]) {
    const calls = [
      theirs.goal(id, { goal: 'tap "Sign in"' }),
      theirs.guide(id, 'no'),
      theirs.pause(id),
      theirs.continue(id),
    ];
    for (const result of await Promise.allSettled(calls))
      expect(result).toMatchObject({ reason: { code: 'not_holder' } });
  }
  const foreign = [
    stranger.get(id),
    stranger.entries(id),
    stranger.preview(id),
    stranger.save(id),
    stranger.delete(id),
  ];
  for (const result of await Promise.allSettled(foreign))
    expect(result).toMatchObject({ reason: { status: 404 } });
  expect((await stranger.list()).explorations).toEqual([]);

  const { number } = await viewer.explorations.get(id);
  expect((await viewer.explorations.preview(number)).case.steps).toEqual([FRESH_SHOP]);
  expect((await other.explorations.save(number)).changed).toBe(true);
  await expect(explorations.get('first')).rejects.toMatchObject({ status: 400 });
  await admin.release(id);
  await expect(holder.explorations.goal(id, { goal: 'tap "Sign in"' })).rejects.toMatchObject({
    code: 'ended',
  });
  await expect(other.explorations.delete(id)).rejects.toMatchObject({ code: 'not_holder' });
  expect([(await holder.explorations.delete(id)).deleted, sent()]).toEqual([true, []]);
});

test('a stretch that is saved over a case keeps the rest of it, and is gathered on its branch', async () => {
  const { client, explorations, inShop } = await desk();
  const rest = {
    tags: ['smoke'],
    device: on(small),
    data: [{ A: '1' }],
    teardown: [{ key: 'home' as const }],
  };
  await client.saveCase({
    number: 'T',
    case: { name: 'Old', app: 'a.b', ...rest, steps: [{ key: 'back' }] },
  });
  const id = await inShop();
  const saved = await explorations.save(id, { number: 'T', branch: 'pr' });
  expect(saved.case).toMatchObject({ ...rest, app: SHOP, steps: [{ launch: SHOP }] });
  expect(saved.warnings.join()).toMatch(/drops or replaces .*: app,.*keeps .*: data, teardown/);
  expect(await explorations.save(id, { number: 'T', branch: 'pr' })).toMatchObject({ changed: false });

  await explorations.save(id, { name: 'Only on the branch', branch: 'pr' });
  expect(await explorations.gather(id)).toMatchObject({ branch: 'pr', totals: { total: 2 } });
  await explorations.save(id, { name: 'On the main line' });
  await expect(explorations.gather(id)).rejects.toMatchObject({ code: 'mixed_branches' });
});

test("a case of another app than the build's is run without it, and one that was archived is saved anew", async () => {
  const { client, explorations, env, inShop } = await desk();
  const id = await inShop();
  const apk = sandbox.write(
    'helper.apk',
    Buffer.from(buildApk({ app: app({ main: { body: [text('Hi')] } }) })),
  );
  const build = await sandbox.json(['builds', 'upload', apk], env);
  await client.install(id, { build_id: build.id });
  const first = await explorations.save(id);
  expect(await explorations.rerun(id, { device: on(small) })).toMatchObject({ build_id: null });
  await sandbox.run(['cases', 'archive', first.number], env);
  expect(await explorations.save(id)).toMatchObject({ changed: true, number: 'TF-2' });
});

test('an event tells of each change, to its own project only', async () => {
  const [{ client, explorations, settled }, stranger] = [await desk(), await desk()];
  const leave = new AbortController();
  const listen = async (to: typeof client) => {
    const [ids, ready] = [[] as string[], Promise.withResolvers<void>()];
    const hear = (event: StreamEvent) =>
      event.type === 'exploration' ? ids.push(event.id) : ready.resolve();
    to.follow(hear, leave.signal).catch(() => undefined);
    return ready.promise.then(() => ids);
  };
  const [heard, overheard] = [await listen(client), await listen(stranger.client)];
  const { id } = await lease(client);
  for (const change of [
    () => undefined,
    () => client.drive(id, { steps: [FRESH_SHOP] }),
    () => explorations.save(id),
    () => client.release(id),
    () => explorations.delete(id),
  ]) {
    await change();
    await until('the event', () => heard.length > 0);
    expect(heard.splice(0)).toEqual([id]);
  }
  const next = await lease(client);
  await until('the event', () => heard.splice(0).length > 0);
  await explorations.goal(next.id, { goal: 'expect "Sign in"' });
  await until("the goal's event", () => heard.includes(next.id));
  await settled(next.id);
  leave.abort();
  expect(overheard).toEqual([]);
});
