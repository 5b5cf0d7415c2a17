import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import type { Spot, Step } from '#contracts';
import { SHOP } from '../support/farm.ts';
import { apkOf } from '../support/split-build.ts';
import { until } from '../support/until.ts';
import { APP } from '../support/workbench.ts';
import { BOOK, liveFarm, OPEN_BOOK } from './live-farm.ts';

const { cli, as, addPhone, watch, stranger } = liveFarm();

async function atTheBook(driver?: 'shell') {
  const { id, phone, client, lease } = await addPhone(driver);
  const held = await lease();
  await client.drive(held, { steps: [OPEN_BOOK] });
  const viewer = watch(client, id);
  await viewer.frame();
  const placeOf = async (text: string): Promise<Spot> => {
    const { bounds } = (await client.live.elements(held)).elements.find((each) => each.text === text)!;
    return [bounds[0] + 5, bounds[1] + 5];
  };
  const make = async (step: Step, frame?: string) =>
    client.drive(held, { steps: [step], frame: frame ?? (await viewer.frame()), screen: false });
  return { phone, client, held, viewer, placeOf, make };
}

test.each([undefined, 'shell'] as const)(
  'a click is recorded by its selector (driver: %s)',
  async (driver) => {
    const { phone, client, held, placeOf, make } = await atTheBook(driver);
    expect((await client.live.apps(held)).apps).toContain(BOOK);
    expect((await client.live.elements(held)).elements).toContainEqual(
      expect.objectContaining({ selector: { id: 'note' } }),
    );
    const next = await placeOf('Next');
    for (const _ of [1, 2]) expect((await make({ tap: next })).verdict).toBe('passed');
    expect(phone.state(BOOK).n).toBe(2);
    const { steps } = (await client.explorations.preview(held)).case;
    expect(steps.slice(1)).toMatchObject([
      { tap: 'Next', seen: { target: { label: 'Next' } } },
      { tap: 'Next' },
    ]);
  },
);

test('on a picture that stands still, a click goes out with no read before it', async () => {
  const { phone, placeOf, make } = await atTheBook();
  const calls = await until('a click that reads nothing', async () => {
    await sleep(300);
    const next = await placeOf('Next');
    await sleep(300);
    const from = phone.commands.length;
    await make({ tap: next });
    const lines = phone.commands.slice(from).flatMap(({ line }) => /source|click/.exec(line) ?? []);
    return lines[0] === 'click' && lines;
  });
  // Its effect is still read, for the recording.
  expect(calls).toContain('source');
});

test('a caret holds up no click elsewhere, but a click on its field or beside an animation waits for a read', async () => {
  const { phone, client, held, viewer, make } = await atTheBook();
  await client.drive(held, { steps: [{ tap: 'Stir' }, { tap: { id: 'query' } }] });
  const firstCall = async (label: string) => {
    const { elements } = await client.live.elements(held);
    const { bounds } = elements.find(({ text, hint }) => (text ?? hint) === label)!;
    // Two frames may have been on their way since before the read. The third shows a blink, or a move of the bar.
    const shown = viewer.frames().length;
    await until('three more frames', () => viewer.frames().length > shown + 2);
    const from = phone.commands.length;
    expect((await make({ tap: [bounds[0] + 40, bounds[1] + 20] })).verdict).toBe('passed');
    expect(phone.inputs.at(-1)?.kind).toBe('tap');
    return phone.commands.slice(from).flatMap(({ line }) => /source|click/.exec(line) ?? [])[0];
  };
  await until('a click that reads nothing', async () => (await firstCall('On')) === 'click');
  expect(await firstCall('Query')).toBe('source');
  await client.drive(held, { steps: [{ tap: 'Tick' }] });
  for (const _ of [1, 2]) expect(await firstCall('On')).toBe('source');
});

test('a click on a frame of another rotation, an unknown frame or a disabled control sends nothing', async () => {
  const { phone, client, held, viewer, placeOf, make } = await atTheBook();
  const [next, upright] = [await placeOf('Next'), await viewer.frame()];
  const refusals = [await make({ tap: await placeOf('Buy') }), await make({ tap: next }, 'no-such-frame')];
  await client.drive(held, { steps: [{ orientation: 'landscape' }] });
  refusals.push(await make({ tap: next }, upright));
  expect(refusals.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('is disabled'),
    expect.stringContaining('moved on'),
    expect.stringMatching(/has turned|moved on/),
  ]);
  expect(phone.inputs.filter(({ kind }) => kind === 'tap')).toEqual([]);

  const onlooker = as((await client.createToken({ name: 'onlooker', role: 'admin' })).token);
  await expect(onlooker.drive(held, { steps: [{ tap: next }], frame: upright })).rejects.toMatchObject({
    code: 'not_holder',
  });
});

test('the newest frame goes stale too, once nobody watches', async () => {
  const { phone, viewer, placeOf, make } = await atTheBook();
  const [next, last] = [await placeOf('Buy'), await viewer.frame()];
  viewer.link.close();
  await until('the frame to be stale', async () =>
    (await make({ tap: next }, last)).reason.includes('moved on'),
  );
  expect(phone.inputs.filter(({ kind }) => kind === 'tap')).toEqual([]);
});

test('a drag on a list is recorded as a scroll, and no password is spelled on the keys', async () => {
  const { phone, client, held, make } = await atTheBook();
  await client.drive(held, {
    steps: [{ launch: SHOP, start: 'clear', tap: 'Browse as guest' }, { wait_for: 'Catalogue' }],
  });
  const swiped = await make({ swipe: ['50%', '80%', '52%', '30%'], swipe_ms: 200 });
  expect(swiped).toMatchObject({ verdict: 'passed', steps: [{ summary: 'scroll "down"' }] });

  await client.drive(held, { steps: [{ launch: SHOP, start: 'clear', tap: 'Sign in' }, { tap: 'Email' }] });
  const key: Step = { tap: ['15%', '76%'] };
  expect((await make(key)).verdict).toBe('passed');
  expect(phone.state(SHOP).email).toHaveLength(1);
  await client.drive(held, { steps: [{ tap: 'Password' }] });
  expect((await make(key)).reason).toContain('would spell the password');
  expect(phone.state(SHOP).password).toBe('');
});

test('a holder installs a build of its own project, once', async () => {
  const { phone, client, lease } = await addPhone();
  const held = await lease();
  const apk = new Blob([apkOf({})]);
  const foreign = await (await stranger()).builds.upload(apk);
  await expect(client.install(held, { build_id: foreign.id })).rejects.toMatchObject({ status: 404 });
  const { id } = await client.builds.upload(apk);
  expect((await client.install(held, { build_id: id })).state).toBe('installed');
  expect(phone.device.packages.get(APP)).toBeDefined();
  expect((await client.install(held, { build_id: id })).state).toBe('present');
});

test('a drained device finishes what it has, and takes nothing new until it is restored', async () => {
  const { id, client, lease, run, device } = await addPhone();
  const held = await lease();
  expect((await cli('devices', 'drain', id, '--reason', 'New cable')).stdout).toContain('still held');
  expect((await client.drive(held, { steps: [OPEN_BOOK] })).verdict).toBe('passed');
  const task = await run([OPEN_BOOK]);
  await client.release(held);
  expect(await device()).toMatchObject({
    state: 'unavailable',
    cause: 'drained',
    detail: expect.stringMatching(/New cable.*tapfarm devices restore/),
  });
  // A later task that has had its turn shows that this one was passed over.
  const later = await (await addPhone()).run([OPEN_BOOK]);
  expect((await client.task(later.id, { wait_ms: 90_000 })).verdict).toBe('passed');
  expect((await client.task(task.id)).status).toBe('queued');
  await expect(client.lease({ device: { id } })).rejects.toMatchObject({ status: 409 });
  expect((await cli('devices', 'restore', id)).stdout).toContain('back in service');
  expect((await client.task(task.id, { wait_ms: 90_000 })).verdict).toBe('passed');
});

test('a quarantined device stops at once, and its task is no failure', async () => {
  const { id, phone, client, lease, run, device } = await addPhone();
  const task = await run([OPEN_BOOK, { tap: 'Next' }, { sleep: 600_000 }]);
  await until('a tap', () => phone.state(BOOK).n === 1);
  await client.service.quarantine(id, { reason: 'Swollen battery' });
  const [attempt] = (await client.task(task.id)).attempts;
  expect(attempt).toMatchObject({ verdict: 'blocked', reason: expect.stringContaining('Swollen battery') });
  await expect(client.service.drain(id)).rejects.toMatchObject({ code: 'quarantined' });
  expect(await device()).toMatchObject({ state: 'unavailable', cause: 'quarantined' });
  await client.cancel(task.id);

  await client.service.restore(id);
  const held = await lease();
  const driving = client.drive(held, { steps: [{ tap: 'Next' }, { sleep: 100_000 }, { tap: 'Next' }] });
  await until('its first tap', () => phone.state(BOOK).n === 2);
  expect((await cli('devices', 'quarantine', id, '--reason', 'Again')).code).toBe(0);
  expect((await driving).verdict).not.toBe('passed');
  await expect(client.drive(held, { steps: [{ tap: 'Next' }] })).rejects.toMatchObject({ code: 'suspended' });
  expect(phone.state(BOOK).n).toBe(2);
  await client.service.restore(id);
  expect((await client.drive(held, { steps: [{ tap: 'Next' }] })).verdict).toBe('passed');
});
