import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, jest, test } from '@jest/globals';
import { Transport } from '#client';
import type { ShakedownRequest } from '#contracts';
import { type Fault, parseApp, Phone, type PhoneOptions, serveAdbServer, settingsApp } from '#simulator';
import * as quoting from '../../libs/android/src/adb/quote.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';

/** By each line that a driver has made: its template, with … for each value. */
const templates = new Map<string, string>();
jest.unstable_mockModule('../../libs/android/src/adb/quote.ts', () => ({
  sh: (...given: Parameters<typeof quoting.sh>) => {
    const line = quoting.sh(...given);
    templates.set(line, given[0].join('…'));
    return line;
  },
}));
const { AdbServer, AndroidDevice, requireUnheld, shakeDown } = await import('#android');
const { scanned } = await import('../support/scanned.ts');
const { DeviceCalls, USUAL_PACE } = await import('../../apps/device-agent/src/care.ts');
const { Hold } = await import('../../apps/device-agent/src/hold.ts');
const { shakeDownSlot } = await import('../../apps/device-agent/src/shake-down.ts');
const { Slot } = await import('../../apps/device-agent/src/slot.ts');

const control = { signal: new AbortController().signal, permit: () => {} };
const care = { calls: new DeviceCalls(new Transport({ url: '' })), pace: USUAL_PACE, changed() {}, log() {} };
const SMALL = { width: 360, height: 800, density: 140 };
const ALL = { try_input: true, install_server: true };
const odd = (to: RegExp, stdout: string, more: object = {}): Fault => ({
  kind: 'odd-answer',
  to,
  stdout,
  ...more,
});

async function attached<Result>(
  options: Partial<PhoneOptions>,
  body: (
    phone: Phone,
    ...found: [InstanceType<typeof AdbServer>, Parameters<typeof shakeDown>[1]]
  ) => Promise<Result>,
) {
  const phone = new Phone({ serial: 'R5CT40XYZ', emulator: false, ...SMALL, ...options });
  const listener = await serveAdbServer([phone]);
  const server = new AdbServer({ port: listener.port });
  const facts = await scanned(server);
  return body(phone, server, facts).finally(() => (phone.close(), listener.close()));
}

function shaken(options: Partial<PhoneOptions>, faults: Fault[] = [], request: ShakedownRequest = {}) {
  return attached(options, async (phone, server, facts) => {
    for (const fault of faults) phone.inject(fault);
    const { trials, transcript } = await shakeDown(server, facts, request, control);
    const amiss = trials.filter(({ breaks }) => breaks).map(({ name, state }) => `${name} ${state}`);
    return { phone, trials, transcript, amiss };
  });
}

test.each([24, 36])('on API level %i all holds, and the phone is left as it was', (apiLevel) =>
  attached({ apiLevel }, async (phone, server, facts) => {
    const { packages, settings, files } = phone.device;
    const state = () =>
      structuredClone([
        packages.all().map(({ name }) => name),
        settings,
        files.list('/data/local/tmp'),
        phone.screen,
      ]);
    const before = state();
    const { trials } = await shakeDown(server, facts, {}, control);
    expect(trials.filter(({ state }) => state !== 'ok' && state !== 'skipped')).toEqual([]);
    expect(trials.filter(({ state }) => state === 'ok').length).toBeGreaterThan(15);
    expect([phone.inputs, state()]).toEqual([[], before]);
  }),
);

test("every command and route of the drivers' is tried, or is listed here", async () => {
  const NEEDS_AN_APP = [
    'pm clear …',
    'pm … … …',
    'pm uninstall …',
    'pm install-create -r -t -S …',
    'pm install-commit …',
    'cat … | pm install-write -S … … … -',
    'pm install-abandon …',
    'input text "$(cat)"',
    '/element',
    '/element/',
    '/element/active',
    '/appium/device/set_clipboard',
  ];
  const NEEDS_A_PIN = /^pin=/;
  const ONLY_PROVES_LIFE = ['true'];

  const phones = await Promise.all([
    shaken({}, [], ALL),
    shaken({ apiLevel: 24 }),
    shaken({}, [{ kind: 'black-screencap' }]),
    attached({}, async (phone, server, facts) => {
      await requireUnheld(server, facts.serial);
      await new AndroidDevice(server, facts, 'shell').health(control.signal);
      return { phone, amiss: [] };
    }),
    attached({}, async (phone, server, facts) => {
      await shakeDown(server, facts, { install_server: true }, control);
      const { trials } = await shakeDown(server, facts, {}, control);
      expect(trials.find(({ name }) => name === 'server tree')?.state).toBe('ok');
      expect(phone.device.automator.running).toBe(false);
      return { phone, amiss: [] };
    }),
  ]);
  expect(phones.flatMap(({ amiss }) => amiss)).toEqual([]);
  expect(new Set(phones[0].phone.inputs.map((input) => input.package))).not.toContain('com.example.shop');
  const lines = phones.flatMap(({ phone }) => phone.commands.map(({ line }) => line));
  const tried = new Set(
    lines.map(
      (line) => templates.get(line) ?? /\/(?!session\/).*/.exec(line.replace(/\/session\/[^/]+/, ''))?.[0],
    ),
  );

  const files = globSync(join(ROOT, 'libs/android/src/**/*.ts')).filter((file) => !file.endsWith('.test.ts'));
  const written = files.flatMap((file) => {
    let source = readFileSync(file, 'utf8').replaceAll(/\{ \w+ \}/g, '');
    while (/\$\{[^{}]*\}/.test(source)) source = source.replaceAll(/\$\{[^{}]*\}/g, '…');
    return (
      source.match(
        /(?<=\bsh`)[^`\n]+(?=`[,;)\s])|(?<=['…])\/(?:appium|element|actions|source|status|session)[\w/]*/g,
      ) ?? []
    );
  });
  const excused = [...NEEDS_AN_APP, ...ONLY_PROVES_LIFE];
  expect(written.length).toBeGreaterThan(60);
  expect(
    written.filter((each) => !tried.has(each) && !excused.includes(each) && !NEEDS_A_PIN.test(each)),
  ).toEqual([]);
});

test.concurrent.each<[string, Fault[], string[], ShakedownRequest?]>([
  ['logging is off', [odd(/^logcat/, '')], ['crash log fault', 'logcat warning']],
  ['the focus has another name', [odd(/^dumpsys window$/, 'mFocus=7\n')], ['foreground fault']],
  ['another tool drives it', [odd(/^uiautomator/, 'Killed\n', { status: 137 })], ['tree fault'], ALL],
  [
    'input is denied',
    [{ kind: 'injection-denied' }],
    ['input fault', 'shade warning', 'server input warning'],
    ALL,
  ],
  ['a command gets no input', [odd(/^cat$/, '')], ['standard input warning']],
  ['screencap gives nothing', [odd(/^screencap/, '')], ['screenshot warning']],
  ['the input nodes are closed', [{ kind: 'input-denied' }], ['touchscreen warning']],
  [
    'installs are restricted',
    [{ kind: 'install-failure', code: 'INSTALL_FAILED_USER_RESTRICTED' }],
    ['server warning'],
    { install_server: true },
  ],
  ['the package manager is silent', [odd(/^cmd package query/, '')], ['apps fault']],
  ['it has gone', [{ kind: 'offline' }], ['shell fault']],
])('says what breaks when %s', async (_, faults, expected, request = {}) => {
  expect((await shaken({}, faults, request)).amiss).toEqual(expected);
});

test('a locked phone is not woken, and what needs its screen is left untried', async () => {
  const { phone, trials, amiss } = await shaken({}, [{ kind: 'screen-off' }]);
  expect([amiss, phone.inputs]).toEqual([[], []]);
  expect(trials.find(({ name }) => name === 'tree')).toMatchObject({
    state: 'skipped',
    found: expect.stringMatching(/^Wake/),
  });
});

// Whether a farm leases a device before it hears that it is busy is a matter of timing, so these go to the slot.
test.each([/^am start/, /expand-notifications/])(
  'a lease at %s ends the trials, and finds nothing left open',
  (line) =>
    attached({}, async (phone, server, facts) => {
      const [slot, before] = [new Slot(facts, server, care, () => undefined), phone.screen];
      const hold = new Hold({ id: 'lease', fence: 1, stable_id: facts.stable_id, driver: 'shell' });
      phone.on('command', (command) => line.test(command.line) && slot.holds.size === 0 && slot.admit(hold));
      expect(await shakeDownSlot(slot, { try_input: true })).toMatch(/left to its holder/);
      expect(phone.screen).toEqual(before);
      expect(phone.commands.filter((command) => /expand-settings|user_rotation/.test(command.line))).toEqual(
        [],
      );
      const device = await slot.turn(() => slot.device('shell'));
      await expect(device.prepare(control)).resolves.toBeUndefined();
      await slot.close();
    }),
);

test.each([
  ['a badly quoted label', /^uiautomator/, '<hierarchy><node text="Hi "Zofia" there" /></hierarchy>'],
  ['a label that is cut short', /^uiautomator/, '<hierarchy><node text="Zofia > 48'],
  ["a password's punctuation", /^uiautomator/, '<hierarchy><node text="p#!%d" /></hierarchy>'],
  ['a code as a value', /^dumpsys window$/, 'mTitle=4821\n'],
  ['a title within a title', /^dumpsys window$/, 'Window{1a u0 Call}\nWindow{1b u0 Call 4821}\n'],
  ['a content URI', /^wm size/, 'No content://com.android.contacts/lookup/Zofia\n'],
])('the transcript does not have %s', async (_, to, stdout) => {
  const { transcript, amiss } = await shaken({}, [odd(to, stdout)]);
  expect(amiss).toHaveLength(1);
  expect(transcript).not.toMatch(/Zofia|\b4821\b(?! ms)|#!%/);
});

test('a device that a farm holds is refused, through any adb server', () =>
  attached({}, async (phone, server, facts) => {
    const device = new AndroidDevice(server, facts, 'shell');
    await device.prepare(control);
    const other = await serveAdbServer([phone]);
    await expect(requireUnheld(new AdbServer({ port: other.port }), facts.serial)).rejects.toThrow('holds');
    await expect(shakeDown(server, facts, {}, control)).rejects.toThrow('holds');
    const elsewhere = new Slot(facts, new AdbServer({ port: other.port }), care, () => undefined);
    expect(await shakeDownSlot(elsewhere, {})).toContain('holds');
    await Promise.all([device.close(), other.close()]);
  }));

test('doctor needs no farm, and exits 3 on a fault', () =>
  attached({}, async (phone, { address }) => {
    const sandbox = new Sandbox();
    const doctor = (...args: string[]) =>
      sandbox.run(['doctor', ...args], { ANDROID_ADB_SERVER_PORT: String(address.port) });
    phone.inject(odd(/^uiautomator/, '', { stderr: 'ERROR: could not get idle state.\n' }));
    const [tried, unknown, misused] = await Promise.all([
      doctor('--device', phone.serial, '--save', 'phone.txt'),
      doctor('--device', 'nonesuch'),
      doctor('--try-input'),
    ]);
    expect([tried.code, unknown.code, misused.code]).toEqual([3, 3, 2]);
    expect(tried.stdout).toMatch(/✗ tree \(\d+ ms\): the screen never rests.* cannot read the screen/);
    expect(unknown.stdout).toContain(`It has ${phone.serial}`);
    expect(readFileSync(join(sandbox.home, 'phone.txt'), 'utf8')).toContain('could not get idle state');
    await sandbox.close();
  }));

test('the transcript has nothing personal', () => {
  const body = ['Dear Zofia', '余额 4821', 'zofia@mail.test'].map((text) => ({
    type: 'text',
    text,
    id: 'zofia_row',
  }));
  const bank = parseApp({
    package: 'com.quokka.bank',
    label: 'Quokka',
    start: 'main',
    screens: { main: { body } },
  });
  const props = {
    'ril.iccid': '8944500102198304826',
    'net.hostname': 'Zofias-phone',
    'ro.product.serial': 'ZOFIA1',
  };
  return attached({ apps: [bank, settingsApp], props }, async (phone, server, facts) => {
    await server.link(facts.serial).shell(quoting.sh`monkey -p com.quokka.bank 1`);
    phone.device.log.write(
      'main',
      'I',
      'QuokkaSync',
      'Joined "Zofia WLAN" as zofia@mail.test, 48.8584 2.2945',
    );
    const window = `  Window #0 Window{1a2b3c4 u0 Call ZOFIA 555 4821}:
    mSurface=Surface(name=Call ZOFIA 555 4821)/@0x1 mTitle=ZOFIA_WLAN, ip 192.168.48.21 3c:22:fb:48:21:aa
    tag Zofia +44 7700 904821 content=余额 com.quokka.bank/.ZofiaActivity R5CT40XYZ\n`;
    phone.inject(odd(/^dumpsys window windows/, window));
    phone.inject(odd(/^dumpsys input_method/, 'mInputShown=false\nhintText=Zofia\n'));
    phone.inject(
      odd(/^wm size/, '', { stderr: 'Denied for zofia@mail.test on R5CT40XYZ by com.quokka.bank\n' }),
    );
    const result = await shakeDown(server, facts, { install_server: true }, control);
    expect(JSON.stringify(result)).not.toMatch(
      /zofia|quokka|余额|\b4821|904821|R5CT|192\.168|3c:22|89445|48\.8584/i,
    );
    expect(result.transcript).toMatch(
      /mCurrentFocus=Window\{\w+ u0 app\.n1\/\.Activity\}[^]*GET \/source[^]*text="xxxx xxxxx"/,
    );
  });
});

// Captures from real devices are other people's, so they are not in this repository. CONTRIBUTING.md has the layout.
const captures = process.env.TAPFARM_CAPTURES;
(captures ? describe : describe.skip)('with answers captured from real devices', () => {
  const read = (...path: string[]) => readFileSync(join(captures!, ...path), 'utf8');
  const dumps = captures
    ? readdirSync(join(captures, 'shell')).filter((name) => name.startsWith('dumpsys-window'))
    : [''];

  test.each(dumps)('%s is understood, and still is once it is scrubbed', async (name) => {
    const { parseForeground, parseKeyboardArea, parseNavigationBar } =
      await import('../../libs/android/src/commands/windows.ts');
    const dump = read('shell', name);
    const { trials, transcript } = await shaken({}, [
      odd(/^dumpsys window$/, dump),
      odd(/^getprop$/, read('shell', 'getprop-motorola-android13.txt')),
      odd(/^getevent -lp/, read('shell', 'getevent-ilp-atmel.txt')),
      odd(/^uiautomator/, ''),
    ]);
    const states = trials
      .filter((each) => /^(?:foreground|properties)$/.test(each.name))
      .map(({ state }) => state);
    expect(states).toEqual(['ok', 'ok']);
    const scrubbed = transcript.split('## foreground')[1]!.split('\n## ')[0]!;
    const reading = (text: string) => [
      parseForeground(text)?.focused,
      parseKeyboardArea(text),
      parseNavigationBar(text),
    ];
    expect(reading(scrubbed)).toEqual(reading(dump));
    expect(scrubbed).not.toMatch(/\b(?:com|org|net)\.(?!android\.)\w+\./);
  });
});
