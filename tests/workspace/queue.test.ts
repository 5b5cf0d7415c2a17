import { expect, test } from '@jest/globals';
import type { TaskRequest } from '#contracts';
import { POOL } from '../support/library-desk.ts';
import { libraryFarm } from '../support/library-farm.ts';
import { until } from '../support/until.ts';

const { desk, farm } = libraryFarm();
const named = (name: string, sleep = 1): TaskRequest => ({
  case: { name, steps: [{ sleep }] },
  device: POOL,
});

test('lists a project in dispatch order, and counts all who come first on the same devices', async () => {
  const [ours, theirs] = [await desk(), await desk()];
  const [one, two] = await farm().idle(2);
  const release = await ours.holdPhones();
  await ours.client.submit({ ...named('On one'), device: { id: one!.id } });
  await ours.client.submit({ ...named('On two'), device: { id: two!.id } });
  await theirs.client.submit(named('Private'));
  await ours.client.saveCase({ number: 'TC-9', case: named('Last').case! });
  await ours.client.submit({ saved_case: 'TC-9', device: POOL });
  await ours.client.submit({ ...named('Urgent'), device: { id: one!.id }, priority: 50 });

  const { tasks, totals } = await ours.client.queue();
  expect(totals).toEqual({ running: 0, paused: 0, waiting: 4, items: 0 });
  expect(tasks.map(({ name, wait }) => [name, wait?.cause, wait?.ahead])).toEqual([
    ['Urgent', 'busy', 0],
    ['On one', 'ahead', 1],
    ['On two', 'busy', 0],
    ['Last', 'ahead', 4],
  ]);
  expect(await ours.client.queue({ offset: 1, limit: 2 })).toMatchObject({
    tasks: tasks.slice(1, 3),
    next_offset: 3,
  });
  expect(await ours.client.queue({ offset: 3, limit: 2 })).toMatchObject({
    tasks: tasks.slice(3),
    next_offset: null,
  });
  expect((await ours.cli('queue')).stdout).toMatch(
    /TC-9 Last +simulated +4 ahead of it for the 2 devices that fit/,
  );

  await farm().client.withdraw(two!.id);
  expect((await ours.client.queue()).tasks[2]?.wait).toMatchObject({ cause: 'no_device', ahead: null });
  expect((await ours.client.diagnose()).checks).toContainEqual(
    expect.objectContaining({
      subject: 'tasks',
      state: 'fault',
      found: expect.stringContaining('No enrolled'),
    }),
  );
  await farm().client.enrol(two!.id);
  await release();
  await until('an empty queue', async () => (await ours.client.queue()).tasks.length === 0);
});

test("puts running tasks first, and counts a paused batch's tasks as ahead of nobody", async () => {
  const { client } = await desk();
  await farm().idle(2);
  const long = [await client.submit(named('Long', 600_000)), await client.submit(named('Long', 600_000))];
  await until('both to run', async () => (await client.queue()).totals.running === 2);
  const cases = Array.from({ length: 10 }, (_, at) => ({
    case: { ...named(`Case ${at}`).case!, id: `${at}.yaml` },
  }));
  const batch = await client.batches.create({ cases, settings: { device: POOL }, start: true });
  await until("the batch's first tasks", async () => (await client.queue()).totals.waiting === 4);
  await client.batches.pause(batch.id);
  await client.submit(named('Alone'));

  const { tasks, totals, batches } = await client.queue();
  expect(totals).toEqual({ running: 2, paused: 0, waiting: 5, items: 6 });
  expect(batches).toMatchObject([{ number: batch.number, status: 'paused', items: 6 }]);
  expect(tasks.map(({ wait }) => wait?.cause)).toEqual([
    undefined,
    undefined,
    ...Array(4).fill('batch_paused'),
    'busy',
  ]);
  expect(`${tasks[2]?.case} ${tasks[2]?.name}`).toMatch(/^TF-\d+ Case \d$/);
  expect(tasks[0]?.device).toMatch(/.\/./);
  expect((await client.queue({ offset: 1, limit: 2 })).tasks).toEqual(tasks.slice(1, 3));
  await Promise.all([client.batches.cancel(batch.id), ...long.map(({ id }) => client.cancel(id))]);
});
