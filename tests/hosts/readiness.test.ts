import { expect, test } from '@jest/globals';
import { AdbServer, Readiness } from '#android';
import type { Case } from '#contracts';
import type { Phone } from '#simulator';
import { SHOP } from '../support/farm.ts';
import { scanned } from '../support/scanned.ts';
import { until } from '../support/until.ts';
import { watcher } from '../support/watcher.ts';
import { OPEN_SHOP, rack } from './rack.ts';

const { sandbox, client, phone, serve, addHost, device, run, submit, ended } = rack();

const PIN = '73914682';
const SELDOM = { pace: { lookMs: 3_600_000 } };
const looks = ({ commands }: Phone) => commands.filter(({ line }) => line.includes('dumpsys battery')).length;
function twoMoreLooks(one: Phone) {
  const before = looks(one);
  return until('two more looks', () => looks(one) > before + 1);
}
const verdicts = ({ attempts }: { attempts: { verdict: string | null }[] }) =>
  attempts.map(({ verdict }) => verdict);

test.concurrent.each([
  ['battery_low', { kind: 'battery', percent: 4 }, { kind: 'battery', percent: 30 }, 'Let it charge'],
  ['storage_full', { kind: 'storage', freeMb: 50 }, { kind: 'storage', freeMb: 900 }, 'Remove some apps'],
] as const)(
  'an idle device with %s is unavailable until that is mended',
  async (cause, fault, mend, remedy) => {
    const one = phone(cause, 'one');
    await addHost(cause, [one]);
    one.inject(fault);
    expect((await device(`${cause}/one`, { state: 'unavailable', cause })).detail).toContain(remedy);
    const task = await submit({ pool: cause });
    await twoMoreLooks(one);
    expect((await client().task(task.id)).status).toBe('queued');
    expect(one.inputs).toEqual([]);
    one.inject(mend);
    expect(verdicts(await ended(task))).toEqual(['passed']);
  },
);

test.concurrent.each([34, 26])(
  'a phone of API %i is left to sleep while idle, and is woken for work',
  async (apiLevel) => {
    const [name, one] = [`sleepy-${apiLevel}`, phone(`sleepy-${apiLevel}`, 'one', { apiLevel })];
    one.inject({ kind: 'screen-off' });
    await addHost(name, [one]);
    await until('two looks', () => looks(one) > 1);
    expect([one.inputs, (await device(`${name}/one`)).state]).toEqual([[], 'idle']);
    expect(verdicts(await run({ pool: name }, [{ expect: 'Settings' }]))).toEqual(['passed']);
  },
);

test.concurrent('the dialog of an app that an earlier task left hanging is closed', async () => {
  const one = phone('hung', 'one');
  await addHost('hung', [one]);
  await run({ pool: 'hung' });
  one.inject({ kind: 'anr' });
  expect(verdicts(await run({ pool: 'hung' }, [{ expect: 'Settings' }], { repeatable: false }))).toEqual([
    'passed',
  ]);
});

test.concurrent('a ready device is asked once for each task, and an app that fails on it has failed', async () => {
  const one = phone('ready', 'one');
  await addHost('ready', [one], SELDOM);
  await run({ pool: 'ready' });
  const before = looks(one);
  await run({ pool: 'ready' });
  expect(looks(one)).toBe(before + 1);
  expect(verdicts(await run({ pool: 'ready' }, [{ expect: 'Nothing', timeout_ms: 100 }]))).toEqual([
    'failed',
  ]);
});

test.concurrent.each([true, false])(
  'a task that meets a phone that has just locked moves to another (repeatable: %s)',
  async (repeatable) => {
    const name = `locks-${repeatable}`;
    const [first, second] = [phone(name, 'first'), phone(name, 'second')];
    await addHost(name, [first, second], SELDOM);
    // The longest idle is chosen.
    for (const { serial } of [first, second]) await run({ id: (await device(`${name}/${serial}`)).id });
    first.inject({ kind: 'keyguard', secure: true });
    const task = await run({ pool: name }, [{ expect: 'Sign in', timeout_ms: 500 }], { repeatable });
    expect(verdicts(task)).toEqual(['blocked', 'passed']);
    expect(task.attempts[0]!.reason).toContain('Its screen is locked');
    await device(`${name}/first`, { cause: 'locked' });
  },
);

test.concurrent('a task on a device that was ready does not wait for its check', async () => {
  const latency: { dumpsys?: number } = {};
  await addHost('prompt', [phone('prompt', 'one', { latency })], SELDOM);
  await run({ pool: 'prompt' });
  latency.dumpsys = 3_600_000;
  const { id } = await submit({ pool: 'prompt' }, [{ sleep: 60_000 }]);
  await until('its first attempt to begin', async () => (await client().task(id)).attempts[0]?.begun_at);
  expect((await client().cancel(id)).attempts).toHaveLength(1);
});

test.concurrent('a failure behind a screen that went off is no failure, unless the case locked it', async () => {
  const one = phone('dims', 'one');
  await addHost('dims', [one]);
  one.once('input', () => one.inject({ kind: 'screen-off' }));
  const look = { expect: 'Settings', timeout_ms: 300 };
  expect(verdicts(await run({ pool: 'dims' }, [{ key: 'home' }, look]))).toEqual(['blocked', 'passed']);
  expect((await run({ pool: 'dims' }, [{ key: 'lock' }, look])).attempts).toHaveLength(1);
});

test.concurrent("an app's crash stands though the screen goes off, and another app's dialog is no failure", async () => {
  const one = phone('blame', 'one');
  await addHost('blame', [one], SELDOM);
  const steps = [...OPEN_SHOP, { key: 'volume_up' }, { expect: 'Nothing', timeout_ms: 300 }] as Case['steps'];
  const spoiled = async (...faults: Parameters<Phone['inject']>[0][]) => {
    const spoil = ({ key }: { key?: string }) =>
      key === 'VOLUME_UP' && faults.forEach((each) => one.inject(each));
    one.on('input', spoil);
    return run({ pool: 'blame' }, steps, { repeatable: false }).finally(() => one.off('input', spoil));
  };
  const dialogOf = (app: string) => {
    const stdout = `booted=1\n  mCurrentFocus=Window{5d2a u0 Application Not Responding: ${app}}\n`;
    return { kind: 'odd-answer', to: /dumpsys battery/, stdout, count: 1 } as const;
  };
  expect(await spoiled(dialogOf('com.example.weather'))).toMatchObject({
    verdict: 'blocked',
    reason: expect.stringContaining('com.example.weather'),
  });
  expect((await spoiled(dialogOf(SHOP))).verdict).toBe('failed');
  expect(await spoiled({ kind: 'app-crash', package: SHOP }, { kind: 'screen-off' })).toMatchObject({
    verdict: 'failed',
    reason: expect.stringContaining('crashed'),
  });
});

test.concurrent('a PIN is not typed once its pad has gone', async () => {
  const one = phone('padless', 'one');
  one.inject({ kind: 'keyguard', pin: PIN });
  one.inject({ kind: 'screen-off' });
  const server = new AdbServer({ port: await serve([one]) });
  const facts = await scanned(server);
  const control = { signal: new AbortController().signal, permit: () => undefined };
  await expect(new Readiness(server, facts).typePin(PIN, control)).rejects.toThrow('went away');
  expect(one.inputs).toEqual([]);
});

test.concurrent('a phone that a person has set aside is not unlocked until it is back in service', async () => {
  // So that a mend is already waiting for its turn, behind the driver's install.
  const one = phone('aside', 'one', { latency: { install: 4000 } });
  one.inject({ kind: 'keyguard', pin: PIN });
  await addHost('aside', [one]);
  const { id } = await device('aside/one', { cause: 'locked' });
  await until('a second look', () => looks(one) > 1);
  await client().service.quarantine(id, { reason: 'It is on the bench' });
  await client().service.setPin(id, PIN);
  await twoMoreLooks(one);
  expect(one.inputs).toEqual([]);
  await sandbox.run(['devices', 'restore', 'aside/one']);
  await device('aside/one', { state: 'idle' });
});

test.concurrent('a PIN opens a phone, after a reboot too, and shows nowhere', async () => {
  const one = phone('pin', 'one');
  one.inject({ kind: 'keyguard', pin: PIN });
  const { agent } = await addHost('pin', [one]);
  const { id } = await device('pin/one', { cause: 'locked' });
  const viewer = watcher(client(), id, ['full', 'log']);
  sandbox.defer(() => viewer.link.close());
  const set = await sandbox.run(['devices', 'pin', 'pin/one'], {}, `${PIN}\n`);
  await device('pin/one', { state: 'idle', has_pin: true });

  one.inject({ kind: 'screen-off' });
  const task = await run({ pool: 'pin' }, OPEN_SHOP, { repeatable: false });
  expect(verdicts(task)).toEqual(['passed']);
  // Unplugged first, so that the farm cannot miss the whole of the reboot.
  one.inject({ kind: 'unplug' });
  await device('pin/one', { cause: 'absent' });
  one.inject({ kind: 'reboot', ms: 1500 });
  expect((await run({ pool: 'pin' })).verdict).toBe('passed');

  const { inputs } = one;
  expect(inputs.filter(({ text }) => text === PIN).map(({ screen }) => screen)).toEqual(
    Array(3).fill('keyguard'),
  );
  const seen = [
    set,
    agent.log,
    one.commands,
    viewer.log(),
    await client().trace(task.id),
    await client().devices(),
  ];
  expect(JSON.stringify([...seen, await client().people.audit()])).not.toContain(PIN);
});

test.concurrent('a wrong PIN is tried once, though the device agent starts again, and no other host gets it', async () => {
  const one = phone('wrong', 'one');
  one.inject({ kind: 'keyguard', pin: PIN });
  const { agent, start } = await addHost('wrong', [one]);
  const { id, stable_id } = await device('wrong/one', { cause: 'locked' });
  await expect(client().service.setPin(id, '12a')).rejects.toThrow('4 to 16 digits');
  await client().service.setPin(id, '0000');
  await device('wrong/one', { cause: 'pin_refused' });
  await agent.stop();
  const again = await start();
  await twoMoreLooks(one);
  expect(one.device.display.pinPad.wrongTries).toBe(1);

  await again.stop();
  await client().service.setPin(id, PIN);
  const asked = await fetch(`${client().url}/api/v1/agent/devices/pin`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${(await client().addHost('nosy')).token}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify({ stable_id, try_id: crypto.randomUUID() }),
  });
  expect(await asked.json()).toEqual({ pin: null });
  await start();
  expect((await run({ id })).verdict).toBe('passed');
});

test.concurrent("a helper's install that hangs in set-up frees the task, and the device is probed before reuse", async () => {
  const latency: { install?: number } = { install: 3_600_000 };
  const [stuck, sound] = [phone('stuck', 'stuck', { latency }), phone('stuck', 'sound')];
  sound.inject({ kind: 'unplug' });
  const pace = { setUpMs: 3000, probeMs: 100 };
  const { agent, start } = await addHost('stuck', [stuck], { pace });
  await addHost('sound', [sound]);
  const task = await submit({ pool: 'stuck' });
  const { set_aside: aside, task_id: holder } = await device('stuck/stuck', { cause: 'quarantined' });
  expect([aside, holder]).toEqual([expect.objectContaining({ by: 'the farm', automatic: true }), null]);
  sound.inject({ kind: 'online' });
  const { attempts } = await ended(task);
  expect(attempts).toMatchObject([
    { verdict: 'blocked', begun_at: null, reason: 'Setting up the device took more than 3 s' },
    { verdict: 'passed' },
  ]);

  // A sound install may take longer than that on a busy machine.
  await agent.stop();
  delete latency.install;
  pace.setUpMs = 120_000;
  await start();
  await device('stuck/stuck', { state: 'idle', set_aside: null });
});

test.concurrent("a device that keeps failing is quarantined until a probe passes, but not for its apps' failures", async () => {
  const one = phone('sick', 'one');
  const { agent } = await addHost('sick', [one]);
  const miss = [{ launch: SHOP }, { expect: 'Nothing', timeout_ms: 50 }];
  for (let count = 0; count < 4; count++) expect((await run({ pool: 'sick' }, miss)).verdict).toBe('failed');
  expect((await device('sick/one')).set_aside).toBeNull();

  one.inject({ kind: 'read-error', count: Infinity });
  const once = { repeatable: false, limits: { observation_tries: 1 } };
  for (let count = 0; count < 4; count++)
    expect((await run({ pool: 'sick' }, [{ expect: 'Sign in' }], once)).verdict).toBe('blocked');
  expect((await device('sick/one', { cause: 'quarantined' })).detail).toContain('4 attempts in a row');
  await until('a probe', () => agent.log.some((line) => line.includes('stays in quarantine')));
  one.clearFaults();
  expect((await run({ pool: 'sick' })).verdict).toBe('passed');
});

test.concurrent("enrolment names the switches of the phone's maker, in English and Chinese", async () => {
  const made = (maker: string) =>
    phone('makers', maker, { emulator: false, props: { 'ro.product.manufacturer': maker } });
  await addHost('makers', ['Xiaomi', 'realme', 'Google'].map(made));
  const { stdout } = await sandbox.run(['devices', 'enrol', 'makers/Xiaomi']);
  expect(stdout).toContain('turn on "Install via USB" (USB安装)');
  expect(stdout).toContain('turn on "USB debugging (Security settings)" (USB调试（安全设置）)');
  expect((await device('makers/realme')).switches).toMatchObject([
    { en: 'Disable permission monitoring', zh: '禁止权限监控' },
  ]);
  expect((await device('makers/Google')).switches).toEqual([]);
});
