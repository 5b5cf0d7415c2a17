import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Phone } from '#simulator';
import { batchDesk, pause } from '../support/batch-desk.ts';
import { startEmbedded } from '../support/farm.ts';
import { attach, freePort } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

const many = (count: number, ms: number) => Array.from({ length: count }, (_, at) => pause(`Case ${at}`, ms));

async function start(count: number, port = 0) {
  const phones = Array.from(
    { length: count },
    (_, at) => new Phone({ serial: `p${at}`, props: { 'ro.boot.qemu.avd_name': `p${at}` } }),
  );
  await attach(sandbox, phones);
  const farm = await startEmbedded(sandbox, undefined, port);
  await farm.idle(count);
  return { ...(await batchDesk(farm)), farm, phones };
}

test('kill -9 in mid-batch loses no result, runs no finished case again, and leaves no half-made batch', async () => {
  const port = await freePort();
  const { farm, batches, create, items, waited } = await start(2, port);
  const batch = await create({ cases: many(20, 200) });
  await until('some results', async () => (await batches.get(batch.id)).totals.passed >= 3);
  const data = Array.from({ length: 1000 }, () => ({}));
  const large = {
    request_id: 'large',
    start: false,
    cases: many(10, 1).map((each) => ({ case: { ...each.case, data } })),
  };
  const cutOff = create(large).catch(() => undefined);
  const done = (await items(batch)).filter(({ result }) => result === 'passed');
  await farm.process.stop('SIGKILL');
  await cutOff;

  await startEmbedded(sandbox, undefined, port);
  const after = await waited(batch);
  expect(after.totals).toMatchObject({ total: 20, passed: 20, flaky: 0 });
  expect(after.items.map(({ tasks }) => tasks.length)).toEqual(Array(20).fill(1));
  expect(after.items).toEqual(expect.arrayContaining(done));
  expect((await create(large)).totals.total).toBe(10_000);
  expect((await batches.list()).batches).toHaveLength(2);
});

test('a device that dies in mid-batch costs only the attempt that it had, up to the limit of the batch', async () => {
  const { client, runBatch, phones } = await start(3);
  let inputs = 0;
  // A case sends one input, so by the fourth a phone has a result behind it.
  for (const phone of phones) phone.on('input', () => ++inputs === 4 && phone.inject({ kind: 'unplug' }));
  const killOne = (request: object) => {
    inputs = 0;
    return runBatch({ cases: many(5, 1), ...request });
  };
  expect((await killOne({})).totals).toMatchObject({ passed: 5, flaky: 0 });
  expect(
    (await client.tasks()).tasks.map(({ attempts }) => attempts.length).toSorted((a, b) => a - b),
  ).toEqual([1, 1, 1, 1, 2]);

  const strict = await killOne({ max_faults: 0 });
  expect(strict).toMatchObject({ verdict: 'blocked', totals: { passed: 4, blocked: 1 } });
  expect(strict.items.find(({ result }) => result === 'blocked')!.reason).toContain('max_faults');
});
