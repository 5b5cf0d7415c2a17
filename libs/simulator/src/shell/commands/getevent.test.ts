import { afterEach, expect, test } from '@jest/globals';
import { eventually, SHOP } from '../../../test/bench.ts';
import { Phone, type PhoneOptions } from '../../phone/phone.ts';
import { ByteQueue } from '../byte-queue.ts';
import { Shell } from '../shell.ts';

const phones: Phone[] = [];
afterEach(() => phones.splice(0).forEach((phone) => phone.close()));

function start(phone: Phone, line: string, terminal = false) {
  const hangUp = new AbortController();
  const run = { out: '', err: '', hangUp: () => hangUp.abort() };
  const status = new Shell(phone.device).run(line, {
    stdin: ByteQueue.of(),
    out: (data) => void (run.out += data.toString()),
    err: (data) => void (run.err += data.toString()),
    signal: hangUp.signal,
    terminal,
  });
  return Object.assign(run, { status });
}

async function listening(options: Partial<PhoneOptions> = {}, line = 'getevent -lt', terminal = false) {
  const phone = new Phone({ serial: 'a', ...options });
  phones.push(phone);
  await start(phone, `am start -W ${SHOP}`).status;
  const run = start(phone, line, terminal);
  await eventually(() => phone.device.evdev.listenerCount('frame') > 0);
  const events = () =>
    [...run.out.matchAll(/EV_\w+ +(\w+) +(\w+)/g)].map(([, code, value]) => `${code} ${value}`);
  return { phone, run, events };
}

test('lists its nodes, with ranges that are not the pixels', async () => {
  const { phone } = await listening();
  const run = start(phone, 'getevent -lp');
  expect(await run.status).toBe(0);
  expect(run.out.match(/^add device/gm)).toHaveLength(4);
  expect(run.out).toContain(
    '\n                ABS_MT_POSITION_X     : value 0, min 0, max 4095, fuzz 0, flat 0, resolution 0\n',
  );
});

test('a finger drives the app and reaches getevent, while injected input does not', async () => {
  const { phone, run, events } = await listening();
  await start(phone, 'input tap 500 500; input keyevent 24').status;
  expect(events()).toEqual([]);
  await phone.person.tap('Sign in');
  expect([phone.screen.name, phone.inputs.at(-1)?.via]).toEqual(['sign_in', 'person']);
  expect(run.out).toMatch(
    /^\[ {3}\d{5}\.\d{6}\] \/dev\/input\/event2: EV_ABS {7}ABS_MT_TRACKING_ID {3}00000028 {12}$/m,
  );
  expect(events().slice(-3)).toEqual(['ABS_MT_TRACKING_ID ffffffff', 'BTN_TOUCH UP', 'SYN_REPORT 00000000']);
});

test.each([
  ['B', 1],
  ['A', 2],
] as const)('protocol %s sends an X that two touches share %i times', async (protocol, times) => {
  const { phone, events } = await listening({ touchscreen: { protocol } });
  await phone.person.swipe([0.5, 0.2], [0.5, 0.2], { ms: 1 });
  await phone.person.swipe([0.5, 0.3], [0.5, 0.3], { ms: 1 });
  expect(events().filter((event) => event === 'ABS_MT_POSITION_X 00000800')).toHaveLength(times);
});

test.each([
  [1, '00000c00', '00000200'],
  [2, '00000e00', '00000c00'],
  [3, '00000400', '00000e00'],
] as const)('in rotation %i the panel reports its own coordinates', async (rotation, x, y) => {
  const { phone, events } = await listening();
  phone.person.turn(rotation);
  await phone.person.tap([0.125, 0.25]);
  expect(events().slice(1, 3)).toEqual([`ABS_MT_POSITION_X ${x}`, `ABS_MT_POSITION_Y ${y}`]);
});

test.each([
  [28, false, false],
  [28, true, true],
  [29, false, true],
])('at API %i with terminal %s, a key comes at once: %s', async (apiLevel, terminal, comes) => {
  const { phone, events } = await listening({ apiLevel }, 'getevent -lt', terminal);
  await phone.person.press('volume_up');
  expect(events().includes('KEY_VOLUMEUP DOWN')).toBe(comes);
});

test('with a node named and no labels, it prints bare numbers, as many as were asked for', async () => {
  const { phone, run } = await listening({}, 'getevent -c 1 /dev/input/event0');
  await phone.person.press('power');
  expect([await run.status, run.out]).toEqual([0, '0001 0074 00000001\n']);
});

test('events can be dropped, the stream can die, and the nodes can be closed to the shell', async () => {
  const { phone, run, events } = await listening();
  phone.inject({ kind: 'touch-overrun' });
  await phone.person.tap([0.5, 0.3]);
  expect(events()[0]).toBe('SYN_DROPPED 00000000');
  phone.inject({ kind: 'getevent-dies' });
  expect(await run.status).toBe(1);
  phone.inject({ kind: 'input-denied' });
  const denied = start(phone, 'getevent -lp');
  expect([await denied.status, denied.out]).toEqual([0, '']);
  expect(denied.err).toContain('could not open /dev/input/event2, Permission denied');
});

test.each(['buttons', 'gestures'] as const)('a person types and navigates, with %s', async (navigation) => {
  const { phone } = await listening({ navigation });
  const { person } = phone;
  await person.tap('guest');
  await person.tap('search');
  await person.tap('query');
  await person.type('Ax\b b');
  expect(phone.state(SHOP).query).toBe('A b');
  await person.navigate('back');
  await person.navigate('back');
  expect(phone.screen.name).toBe('catalogue');
  await person.navigate('recents');
  expect(phone.screen.name).toBe('recents');
  await person.navigate('home');
  expect(phone.screen.name).toBe('home');
});
