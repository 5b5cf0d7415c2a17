import { expect, test } from '@jest/globals';
import { keptIn } from '#contracts';
import { BROWSE, explorationFarm, logOf } from '../support/exploration-farm.ts';
import { until } from '../support/until.ts';

const { large, small, prompts, on, desk, holdModel, restart, failModelOnce } = explorationFarm();

const SIGN_IN = 'tap "Sign in"; type "${secrets.WORD}" in "Password" and enter; expect "Search"';
const AFTER_FIRST_STEP = /Step 1\.1: done/;

test('goals go on from the screen as it is, with nobody in between, and are saved with their kept steps', async () => {
  const { client, explorations, inShop, achieve, ended } = await desk();
  const id = await inShop();
  const rival = await client.submit({
    case: { name: 'Rival', steps: [{ key: 'home' }] },
    device: on(large),
    priority: 100,
  });
  let over = false;
  const pestering = until('the end', async () => {
    const stolen = await client.lease({ device: on(large) }).catch(() => undefined);
    return stolen ?? over;
  });

  const sent = logOf(large);
  expect(await achieve(id, BROWSE)).toMatchObject({ verdict: 'passed' });
  await client.drive(id, { steps: [{ scroll_to: 'Blue kettle' }] });
  const heard = prompts.length;
  const second = { variables: { THING: 'Blue kettle' }, autopilot: { mode: 'pro' } };
  expect(await achieve(id, 'open shop; tap "${THING}"; expect "Add to cart"', second)).toMatchObject({
    verdict: 'passed',
  });
  expect(sent()).toEqual(['Browse as guest', expect.stringContaining('Blue kettle')]);
  for (const { role, text } of prompts.slice(heard))
    expect([role, text.includes('An earlier goal, which ended passed')]).toEqual([role, role === 'pilot']);
  over = true;
  expect([await pestering, (await client.task(rival.id)).status]).toEqual([true, 'queued']);

  const saved = await explorations.save(id, { name: 'A kettle' });
  expect(saved.case.steps.flatMap((step) => step.do ?? [])).toEqual([
    BROWSE,
    expect.stringContaining('${THING}'),
  ]);
  expect(keptIn(saved.case).map(({ reviewed }) => reviewed)).toEqual([false, false]);
  expect(saved.case.variables).toEqual({ THING: 'Blue kettle' });
  const reruns = [];
  for (const mode of ['replay', 'flash', 'pro'] as const) {
    const [again, before] = [logOf(small), prompts.length];
    reruns.push(await ended(await explorations.rerun(id, { mode, device: on(small) })));
    expect([reruns.at(-1)!.verdict, again()]).toEqual(['passed', sent()]);
    const asked = prompts.slice(before).map(({ text }) => text);
    expect([asked.length > 0, asked.join().includes('Plan:')]).toEqual([mode !== 'replay', mode === 'pro']);
  }
  await explorations.save(id, { to: 2, name: 'Browse', exact: true });
  expect(await explorations.gather(id)).toMatchObject({
    status: 'draft',
    trigger: { kind: 'exploration', id },
  });
  const [batch] = (await client.batches.list()).batches;
  expect((await client.batches.items(batch!.id)).items.map(({ name }) => name)).toEqual([
    'A kettle',
    'Browse',
  ]);

  await expect(explorations.delete(id)).rejects.toMatchObject({ code: 'wrong_state' });
  const { goal } = await explorations.get(id);
  await client.release(id);
  expect(await ended(rival)).toMatchObject({ verdict: 'passed' });
  const counts = { entries: 4, goals: 2, kept_cases: ['TF-1', 'TF-2'], kept_reruns: 3, refusal: null };
  expect(await explorations.delete(id, { dry_run: true })).toEqual({ ...counts, deleted: false });
  expect(await explorations.delete(id)).toEqual({ ...counts, deleted: true });
  await expect(explorations.get(id)).rejects.toMatchObject({ status: 404 });
  await expect(client.task(goal!.id)).rejects.toMatchObject({ status: 404 });
  for (const rerun of reruns) expect((await client.trace(rerun.id)).attempts[0]!.steps).not.toEqual([]);
  expect((await client.cases()).cases).toHaveLength(2);
});

test('a goal that is reviewed as failed loses its kept steps, and one that is deleted is warned of', async () => {
  const { client, explorations, inShop, achieve } = await desk();
  const id = await inShop();
  const goal = await achieve(id, BROWSE);
  const saved = await explorations.save(id);
  expect(keptIn(saved.case)).toHaveLength(1);
  await client.release(id);
  await client.review(goal.id, { verdict: 'failed', reason: 'The wrong page' });
  expect(keptIn((await client.case(saved.number)).case)).toEqual([]);
  await client.batches.deleteTask(goal.id);
  expect((await explorations.preview(id)).warnings.join()).toContain('entry 2 has been deleted');
});

test('taking over stops the goal first, tells it what was done, and saves the steps in their true order', async () => {
  const { client, explorations, inShop, settled, ended } = await desk();
  await client.setSecret('WORD', 'correct-horse');
  const id = await inShop();
  const [sent, model] = [logOf(large), holdModel(AFTER_FIRST_STEP)];
  const { goal } = await explorations.goal(id, { goal: SIGN_IN });
  await model.reached;
  const email = { steps: [{ tap: 'Email', input: 'tester@example.com' }] };
  for (const call of [
    client.drive(id, email),
    client.screen(id),
    explorations.goal(id, { goal: BROWSE }),
    explorations.save(id),
  ].map((each) => each.catch((error) => error)))
    expect(await call).toMatchObject({ code: 'goal_running' });
  await expect(client.pause(goal!.id)).rejects.toMatchObject({ code: 'in_exploration' });

  expect(await explorations.pause(id)).toMatchObject({ state: 'paused' });
  model.open();
  expect((await client.drive(id, email)).verdict).toBe('passed');
  expect(sent()).toEqual(['Sign in', 'Email', 'typed tester@example.com']);
  const heard = prompts.length;
  await explorations.continue(id);
  expect((await settled(id)).goal).toMatchObject({ id: goal!.id, verdict: 'passed' });
  expect(prompts[heard]!.text).toMatch(/During the pause.*Type in \\"Email/);
  expect(prompts.map(({ text }) => text).join()).not.toContain('correct-horse');
  await client.drive(id, { steps: [{ expect: 'Search' }] });
  await client.release(id);

  expect((await explorations.allEntries(id)).map(({ kind, steps }) => [kind, steps.length])).toEqual([
    ['demonstration', 1],
    ['goal', 1],
    ['pause', 0],
    ['demonstration', 1],
    ['continuation', 1],
    ['demonstration', 1],
  ]);
  const saved = await explorations.save(id);
  expect(saved.case.steps.flatMap((step) => step.do ?? step.input ?? [])).toEqual([
    'tester@example.com',
    '${secrets.WORD}',
  ]);
  const again = logOf(small);
  expect(await ended(await explorations.rerun(id, { device: on(small) }))).toMatchObject({
    verdict: 'passed',
  });
  expect(again()).toEqual(sent());
});

test('a goal that was guided, or did not pass, is saved as the steps that it ran', async () => {
  const { client, explorations, inShop, settled, achieve } = await desk();
  const id = await inShop();
  await expect(explorations.guide(id, 'too early')).rejects.toMatchObject({ code: 'no_goal' });
  const [sent, model] = [logOf(large), holdModel(AFTER_FIRST_STEP)];
  await explorations.goal(id, {
    goal: 'tap "Sign in"; type "${WHO}" in "Email"; expect "Password"',
    variables: { WHO: 'someone' },
  });
  await model.reached;
  await explorations.guide(id, 'tap "Password"');
  await until('the guidance', () => prompts.at(-1)?.text.includes('The user added'));
  model.open();
  expect((await settled(id)).goal).toMatchObject({ verdict: 'passed' });
  expect(await achieve(id, 'tap "Email"; expect "Welcome aboard"')).toMatchObject({ verdict: 'failed' });
  expect(sent()).toEqual(['Sign in', 'Email', 'typed someone', 'Password', 'Email']);

  const { case: content, warnings } = await explorations.preview(id);
  expect(content.steps.map((step) => step.do ?? step.input ?? typeof step.tap).slice(1)).toEqual([
    expect.not.stringContaining('tap "'),
    '${WHO}',
    expect.not.stringContaining('tap "'),
    expect.not.stringContaining('tap "'),
  ]);
  expect(warnings).toEqual(
    ['guided', 'ended failed', 'asserts nothing'].map((words) => expect.stringContaining(words)),
  );
  await client.release(id);
});

test('ending it stops its goal, and keeps the steps so far', async () => {
  const { client, explorations, inShop, ended } = await desk();
  const id = await inShop();
  const [sent, model] = [logOf(large), holdModel(AFTER_FIRST_STEP)];
  const { goal } = await explorations.goal(id, { goal: 'tap "Sign in"; tap "Email"; expect "Password"' });
  await model.reached;
  await client.release(id);
  expect(await ended(goal!)).toMatchObject({ status: 'cancelled' });
  model.open();
  const next = await ended(
    await client.submit({ case: { name: 'Next', steps: [{ expect: 'Your account' }] }, device: on(large) }),
  );
  expect([next.verdict, sent()]).toEqual(['passed', ['Sign in']]);
  expect((await explorations.preview(id)).case.steps).toHaveLength(2);
});

test('a goal pauses when the model stays away, and can be given up for another', async () => {
  const { client, explorations, inShop, settled, achieve } = await desk();
  const id = await inShop();
  failModelOnce();
  await explorations.goal(id, { goal: BROWSE });
  const { state, goal } = await settled(id);
  expect([state, (await explorations.allEntries(id)).at(-1)]).toMatchObject([
    'paused',
    { kind: 'pause', reason: expect.stringContaining('The model did not answer') },
  ]);
  await client.cancel(goal!.id);
  const sent = logOf(large);
  expect([(await achieve(id, BROWSE)).verdict, sent()]).toEqual(['passed', ['Browse as guest']]);
});

test('it is suspended while its phone is away, and a paused goal outlasts a crash of the farm', async () => {
  const { client, explorations, inShop, settled } = await desk();
  const id = await inShop();
  const state = (wanted: string) => until(wanted, async () => (await explorations.get(id)).state === wanted);
  large.inject({ kind: 'unplug' });
  await state('suspended');
  await expect(client.screen(id)).rejects.toMatchObject({ status: 503, code: 'suspended' });
  large.inject({ kind: 'online' });
  await state('open');

  const [sent, model] = [logOf(large), holdModel(AFTER_FIRST_STEP)];
  await explorations.goal(id, { goal: 'tap "Sign in"; type "someone" in "Email"; expect "Password"' });
  await model.reached;
  await explorations.pause(id);
  await client.screen(id);
  model.open();
  const rival = await client.submit({ case: { name: 'Rival', steps: [{ key: 'home' }] }, device: on(large) });
  await restart();
  await state('paused');
  await explorations.continue(id);
  expect((await settled(id)).goal).toMatchObject({ verdict: 'passed' });
  expect([sent(), (await client.task(rival.id)).status]).toEqual([
    ['Sign in', 'Email', 'typed someone'],
    'queued',
  ]);
  expect((await explorations.preview(id)).case.steps).toHaveLength(3);

  // A goal that runs is cut off with the farm, and the case says what it may lack.
  const thinking = holdModel(AFTER_FIRST_STEP);
  await explorations.goal(id, { goal: 'tap "Password"; tap "Email"; expect "Password"' });
  await thinking.reached;
  await restart();
  thinking.open();
  expect((await settled(id)).goal).toMatchObject({ verdict: 'blocked' });
  await state('open');
  expect((await client.drive(id, { steps: [{ expect: 'Your account' }] })).verdict).toBe('passed');
  expect((await explorations.preview(id)).warnings.join()).toContain('Entry 5 may have sent input');
  await client.release(id);
});
