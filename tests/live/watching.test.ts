import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import sharp from 'sharp';
import { WebSocket } from 'ws';
import type { FarmClient, FarmError } from '#client';
import { LIVE_BEAT_MS, LIVE_PATH, type Step } from '#contracts';
import { until } from '../support/until.ts';
import { BOOK, liveFarm, OPEN_BOOK } from './live-farm.ts';

const { sandbox, url, as, addPhone, watch, stranger } = liveFarm();
const turns = (count: number): Step[] => Array.from({ length: count }, () => ({ tap: 'Next', sleep: 150 }));
const turnUntilHeard = (holder: FarmClient, lease: string, viewer: ReturnType<typeof watch>) =>
  until('a turn in the log', async () => {
    await holder.drive(lease, { steps: turns(1) });
    return viewer.log().includes('Turned');
  });

test('a device streams only while it is watched, only what has changed, and at the size asked for', async () => {
  const { id, phone, line, client, lease } = await addPhone();
  const held = await lease();
  await client.drive(held, { steps: [OPEN_BOOK] });
  /** What the host sends while the screen changes many times. */
  const sentOverTurns = async () => {
    const before = line.bytes;
    await client.drive(held, { steps: [{ tap: 'Next', times: 10, delay_ms: 150 }], screen: false });
    return line.bytes - before;
  };
  const unwatched = await sentOverTurns();

  const viewer = watch(client, id, ['full', 'tile']);
  await viewer.frame();
  const tile = await until('a tile', () => viewer.frames('tile')[0]);
  expect((await sharp(tile.jpeg).metadata()).height).toBe(400);
  // One who comes later gets the standing frame, though nothing changes.
  const late = watch(client, id);
  await until('the standing frame', async () => (await late.frame()) === (await viewer.frame()));
  const frameBytes = viewer.frames()[0]!.jpeg.length;
  await until('the stream', async () => (await sentOverTurns()) > unwatched + frameBytes);
  // The screen stood still for several captures after each turn.
  const pictures = viewer.frames().map(({ jpeg }) => hash('sha256', jpeg));
  expect(pictures).toEqual([...new Set(pictures)]);

  viewer.link.close();
  late.link.close();
  await until('the stream to end', async () => (await sentOverTurns()) < unwatched + frameBytes);
  expect(unwatched).toBeLessThan(frameBytes * 2);
  expect(phone.commands.filter((each) => JSON.stringify(each).includes('screencap'))).toEqual([]);
});

test('a device that is not enrolled is left untouched', async () => {
  const { id, phone, client } = await addPhone(null);
  const viewer = watch(client, id, ['full', 'log']);
  await viewer.blank('not_enrolled');
  // By the time that a later viewer has a frame, a feed of this device would have begun.
  await watch(client, (await addPhone()).id).frame();
  expect(JSON.stringify(phone.commands)).not.toMatch(/screencap|logcat|7810/);
});

test('another project sees neither screen nor log, during a lease or after it, and loses sight of a device that it held', async () => {
  const { id, client, lease } = await addPhone();
  const theirs = await stranger();
  const [ours, other] = [watch(client, id, ['full', 'log']), watch(theirs, id, ['full', 'log'])];
  const unused = await other.frame();
  const held = await lease();
  await client.drive(held, { steps: [OPEN_BOOK] });
  await turnUntilHeard(client, held, ours);
  await client.release(held);
  await until(
    'an idle device',
    async () => (await client.devices()).devices.find((each) => each.id === id)!.state === 'idle',
  );
  await other.blank('other_project');
  await watch(theirs, id).blank('other_project');
  expect(other.frames().map(({ frame }) => frame)).toEqual([unused]);
  expect(other.log()).not.toMatch(/Turned|book/);

  const seen = new Set(ours.frames().map(({ frame }) => frame));
  const taken = await lease(theirs);
  const left = await other.frame();
  await theirs.drive(taken, { steps: turns(3) });
  await Promise.all([other.frame(left), ours.blank('other_project')]);
  expect(ours.frames().filter(({ frame }) => !seen.has(frame) && frame !== left)).toEqual([]);
});

test('a stalled viewer is sent the newest frame when it wakes, and none of those between', async () => {
  const { id, client, run } = await addPhone();
  const woken = Promise.withResolvers<void>();
  const [stalled, brisk] = [watch(client, id, ['full'], () => woken.promise), watch(client, id)];
  await until('a first message', () => stalled.messages[0]);
  const task = await run([OPEN_BOOK, ...turns(15), { expect: 'Page 15' }]);
  expect((await client.task(task.id, { wait_ms: 90_000 })).verdict).toBe('passed');
  await until('several frames', () => brisk.frames().length > 3);
  expect(stalled.messages).toHaveLength(2);
  woken.resolve();
  await until('the newest frame', async () => (await stalled.frame()) === (await brisk.frame()));
  expect(stalled.frames().length).toBeLessThanOrEqual(4);
});

test('on the shell driver, a viewer sees a task by its own screenshots, and adds none', async () => {
  const { id, phone, client, run } = await addPhone('shell');
  const viewer = watch(client, id);
  await viewer.frame();
  const steps = [OPEN_BOOK, { tap: 'Next' }, { sleep: 1500 }, { tap: 'Next' }, { tap: 'Next' }];
  expect((await client.task((await run(steps)).id, { wait_ms: 90_000 })).verdict).toBe('passed');
  const taps = phone.inputs.filter(({ kind }) => kind === 'tap');
  const captures = phone.commands.filter(
    ({ at, line }) => at > taps[0]!.at && at < taps[1]!.at && line.includes('screencap'),
  );
  // However late they come, the steps up to the second tap have an image each. A viewer's would be many.
  expect(captures.length).toBeLessThanOrEqual(4);
  await until("the task's frames", () => viewer.frames().length > 2);
});

test('a secret is kept off the live screen and out of the live log', async () => {
  const { id, client, lease } = await addPhone();
  await client.setSecret('PIN', 'open-sesame');
  const held = await lease();
  await client.drive(held, { steps: [OPEN_BOOK, { tap: { id: 'note' } }] });
  const viewer = watch(client, id, ['full', 'log']);
  await viewer.frame();
  const before = viewer.frames().length;
  await client.drive(held, { steps: [{ input: '${secrets.PIN}' }] });
  await viewer.blank('secret');
  await turnUntilHeard(client, held, viewer);
  expect(viewer.frames()).toHaveLength(before);
  expect(viewer.log() + JSON.stringify(await client.live.elements(held))).not.toContain('sesame');
  await client.drive(held, { steps: [OPEN_BOOK] });
  await viewer.frame();
});

test('a secret stays hidden after a change of driver', async () => {
  const { id, phone, client, lease } = await addPhone();
  await client.setSecret('PIN', 'open-sesame');
  const first = await lease();
  await client.drive(first, { steps: [OPEN_BOOK, { tap: { id: 'note' } }, { input: '${secrets.PIN}' }] });
  await client.release(first);
  await client.enrol(id, { driver: 'shell' });
  const held = await lease();
  await client.live.apps(held);
  const viewer = watch(client, id, ['full', 'log']);
  await viewer.blank('secret');
  await turnUntilHeard(client, held, viewer);
  expect(phone.state(BOOK).note).toBe('open-sesame');
  expect(viewer.log()).not.toContain('sesame');
  expect(viewer.frames()).toEqual([]);
});

test('a secret stays hidden after the device agent restarts, and is not on its disk in clear', async () => {
  const { id, phone, client, lease, run, restartAgent, secretsDir } = await addPhone();
  await client.setSecret('PIN', 'open-sesame');
  const typed = await run([OPEN_BOOK, { tap: { id: 'note' } }, { input: '${secrets.PIN}' }]);
  expect((await client.task(typed.id, { wait_ms: 90_000 })).verdict).toBe('passed');
  await restartAgent();
  const [file] = readdirSync(secretsDir).map((name) => join(secretsDir, name));
  expect(readFileSync(file!, 'latin1')).not.toMatch(/sesame|c2VzYW1l|book/);

  const idle = watch(client, id);
  await idle.blank('secret');
  expect(idle.frames()).toEqual([]);
  idle.link.close();
  const theirs = await stranger();
  const held = await lease(theirs);
  const viewer = watch(theirs, id, ['full', 'log']);
  const told = [await theirs.drive(held, { steps: [{ key: 'home' }] })];
  await viewer.frame();
  told.push(await theirs.drive(held, { steps: [{ launch: BOOK, wait_for: 'Next' }] }));
  await turnUntilHeard(theirs, held, viewer);
  expect(phone.state(BOOK).note).toBe('open-sesame');
  expect(JSON.stringify(told)).toContain('[secret of an earlier task]');
  expect(viewer.log() + JSON.stringify(told)).not.toContain('sesame');

  // An idle screen with no secret on it is shown, though no holder has read it.
  await theirs.drive(held, { steps: [OPEN_BOOK] });
  await theirs.release(held);
  viewer.link.close();
  await restartAgent();
  await watch(theirs, id).frame();

  writeFileSync(file!, 'damaged');
  await restartAgent();
  const [inputs, task] = [phone.inputs.length, await run([OPEN_BOOK])];
  await until('the reason', async () => (await client.task(task.id)).reason?.includes(file!));
  expect(phone.inputs).toHaveLength(inputs);

  // As on another host, only the phone now knows that it has had secrets.
  await client.cancel(task.id).catch(() => undefined);
  rmSync(secretsDir, { recursive: true });
  await restartAgent();
  const next = await run([OPEN_BOOK]);
  await until('the refusal', async () => (await client.task(next.id)).reason?.includes('does not know'));
  expect(phone.inputs).toHaveLength(inputs);
});

test('a device that had a secret with no farm while it was withdrawn is not used again', async () => {
  const { id, phone, client, run, adbPort } = await addPhone();
  expect((await client.task((await run([OPEN_BOOK])).id, { wait_ms: 90_000 })).verdict).toBe('passed');
  await client.withdraw(id);
  const flow = sandbox.write('typed.json', [OPEN_BOOK, { tap: { id: 'note' }, input: '${secrets.PIN}' }]);
  const env = { ANDROID_ADB_SERVER_PORT: String(adbPort), TAPFARM_SECRETS_PIN: 'open-sesame' };
  await until(
    'the farm to let go',
    async () =>
      (await sandbox.run(['run', '--local', flow, '--driver', 'server', '--evidence', '.'], env)).code === 0,
  );
  await client.enrol(id, { driver: 'server' });
  const [inputs, task] = [phone.inputs.length, await run([OPEN_BOOK])];
  await until('the refusal', async () => (await client.task(task.id)).reason?.includes('does not know'));
  expect(phone.inputs).toHaveLength(inputs);
  await client.cancel(task.id).catch(() => undefined);
});

test('an app that the last holder left in front is not heard until the next one touches it', async () => {
  const { id, phone, client, lease } = await addPhone();
  const first = await lease();
  await client.drive(first, { steps: [OPEN_BOOK] });
  await client.release(first);
  const theirs = await stranger();
  const held = await lease(theirs);
  await theirs.live.elements(held);
  const viewer = watch(theirs, id, ['log']);
  const { log, activities } = phone.device;
  await until("the system's log", () => {
    log.write('main', 'I', 'Sync', 'private', activities.tasks.get(BOOK)!.pid);
    log.write('main', 'I', 'System', 'public');
    return viewer.log().split('public').length > 2;
  });
  expect(viewer.log()).not.toContain('private');
  await turnUntilHeard(theirs, held, viewer);
});

test('a link gives up once it is refused, at the start or later', async () => {
  const { id, token } = await as().createToken({ name: 'brief', role: 'viewer' });
  const refusal = (client: FarmClient, onConnection?: (connected: boolean) => void) =>
    new Promise<FarmError>((onRefused) =>
      client.live.connect({ onMessage: () => {}, onConnection, onRefused }),
    );
  expect(await refusal(as(token, 'elsewhere'))).toMatchObject({ status: 403 });
  expect(await refusal(as(token), (connected) => void (connected && as().revokeToken(id)))).toMatchObject({
    status: 401,
  });
});

test('a caller has at most 50 sockets', async () => {
  const { token } = await as().createToken({ name: 'greedy', role: 'viewer' });
  const open = async () => {
    const socket = new WebSocket(url() + LIVE_PATH, { headers: { authorization: `Bearer ${token}` } });
    await once(socket, 'open');
    return socket;
  };
  const sockets = await Promise.all(Array.from({ length: 50 }, open));
  await expect(open()).rejects.toThrow('429');
  for (const socket of sockets) socket.close();
  (await until('room for another', () => open().catch(() => undefined))).close();
});

test("the socket takes a cookie only from the farm's own pages, and ends with its token", async () => {
  const { id, token } = await as().createToken({ name: 'looker', role: 'viewer' });
  const signedIn = await fetch(`${url()}/api/v1/sign-in`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ code: token }),
  });
  const cookie = signedIn.headers.get('set-cookie')!.split(';')[0]!;
  const open = (headers: Record<string, string>) => new WebSocket(url() + LIVE_PATH, { headers });
  await expect(once(open({}), 'open')).rejects.toThrow('401');
  await expect(once(open({ cookie, origin: 'http://127.0.0.1:1' }), 'open')).rejects.toThrow('403');

  const [good, garbled] = [open({ cookie, origin: url() }), open({ authorization: `Bearer ${token}` })];
  await Promise.all([once(good, 'open'), once(garbled, 'open')]);
  garbled.send('{"type":"tap"}');
  expect((await once(garbled, 'close'))[0]).toBe(1008);
  const [[code]] = await Promise.all([once(good, 'close'), as().revokeToken(id)]);
  expect(code).toBe(4401);
});

test("a lease lasts while its holder's socket is open, and nobody else's keeps it", async () => {
  const { id, client, lease } = await addPhone();
  const tester = as((await client.createToken({ name: 'tester', role: 'tester' })).token);
  const [own, other] = [watch(tester, id), watch(client, id)];
  await own.frame();
  const idleMs = LIVE_BEAT_MS;
  let held = '';
  const lapsesAt = async () =>
    Date.parse((await tester.leases()).leases.find((each) => each.id === held)?.idle_at ?? '');
  // On a machine that stalls, a lease can lapse before the next beat.
  await until('a lease that is renewed after it was to lapse', async () => {
    held = await lease(tester, { idle_ms: idleMs });
    const renewed = Date.now() + 2 * idleMs + LIVE_BEAT_MS;
    for (const { link } of [own, other]) link.watch([], [held]);
    await until('a renewal or the lapse', async () => !((await lapsesAt()) <= renewed));
    return (await lapsesAt()) > renewed;
  });
  own.link.close();
  await until('it to lapse', async () => Number.isNaN(await lapsesAt()));
  await expect(tester.screen(held)).rejects.toMatchObject({ code: 'no_lease' });
});
