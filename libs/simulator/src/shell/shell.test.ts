import { buffer } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { bench, centre, closeBenches, eventually, nodesIn, quote, SHOP } from '../../test/bench.ts';
import { parseApp } from '../index.ts';

afterEach(closeBenches);

test.each([
  ['echo a; echo b;', 'a\nb\n', 0],
  ['false && echo no || echo yes', 'yes\n', 0],
  [`echo two\\ words "a  b" 'c$d'`, 'two words a  b c$d\n', 0],
  ['X="a  b"; echo $X "$X" [$(echo c)] `echo d` $UNSET.', 'a b a  b [c] d .\n', 0],
  ['export A="\'\'"; exec echo "$A"; echo never', "''\n", 0],
  [`sh -c '[ -e "$1" ] && echo found' sh /sdcard`, 'found\n', 0],
  ['for n in 1 2 3; do echo $n; done | grep -v 2 | tail -n 1', '3\n', 0],
  ['if false; then echo a; elif true; then echo b; else echo c; fi', 'b\n', 0],
  [
    'echo a > /sdcard/f; echo b >> /sdcard/f; wc -l < /sdcard/f; rm /sdcard/f; ls /sdcard/f 2>&1',
    '2\nls: /sdcard/f: No such file or directory\n',
    1,
  ],
  ['while true; do echo y; done | head -n 2', 'y\ny\n', 0],
  ['(exit 7); echo $?; exit 3', '7\n', 3],
  ["getprop | grep -E 'sdk|pool'", '[debug.tapfarm.pool]: [simulated]\n[ro.build.version.sdk]: [34]\n', 0],
  [
    'settings put global k 1; settings get global k; settings delete global k; settings get global k',
    '1\nDeleted 1 rows\nnull\n',
    0,
  ],
  ['wm size 720x1600; wm size', 'Physical size: 1080x2400\nOverride size: 720x1600\n', 0],
  ['setprop ro.product.model x', '', 1],
  ['nonsense', '', 127],
  ["echo 'open", '', 1],
  ['echo a (b)', '', 1],
])('runs %s', async (line, out, status) => {
  const { shell } = await bench();
  expect(await shell(line)).toMatchObject({ out, status });
});

test('a quoted argument reaches its command unchanged', async () => {
  const { shell } = await bench();
  const awkward = fc.string({ unit: fc.constantFrom(...'a \t\n\'"\\$`;&|<>()#*{}é中'.split('')) });
  await fc.assert(
    fc.asyncProperty(awkward, async (text) => {
      expect((await shell(`echo : ${quote(text)}`)).out).toBe(`: ${text}\n`);
    }),
    { seed: 1 },
  );
});

test('launches an app as the activity manager does, failures exiting 0', async () => {
  const { shell, launch, phone } = await bench();
  const resolved = await shell(
    `cmd package resolve-activity --brief -c android.intent.category.LAUNCHER ${SHOP} | tail -n 1`,
  );
  expect((await launch(resolved.out.trim())).out).toContain('Status: ok\nLaunchState: COLD\n');
  expect(phone.screen).toEqual({ package: SHOP, name: 'welcome' });
  expect((await launch()).out).toContain('Warning: Activity not started');
  expect(await launch(`${SHOP}/.Nope`)).toMatchObject({
    status: 0,
    out: expect.stringContaining(`{${SHOP}/${SHOP}.Nope} does not exist.`),
  });
  expect(await shell('cmd package resolve-activity --brief no.such')).toMatchObject({
    out: 'No activity found\n',
    status: 0,
  });
});

test.each([
  [28, 'windows', 'displays'],
  [34, 'displays', 'windows'],
])('API %i tells the focus under "%s" and not "%s"', async (apiLevel, here, notHere) => {
  const { shell, launch } = await bench({ apiLevel });
  await launch();
  expect((await shell(`dumpsys window ${here}`)).out).toMatch(
    /mCurrentFocus=Window\{\w+ u0 com.example.shop\/com.example.shop.MainActivity\}/,
  );
  expect((await shell(`dumpsys window ${notHere}`)).out).not.toContain('mCurrentFocus');
});

test('input edits the focused field, and the dump leaves the keyboard out', async () => {
  const body = [{ type: 'field', bind: 'note', hint: 'Note', max_length: 8 }];
  const app = parseApp({ package: 'a.b', label: 'Notes', start: 'main', screens: { main: { body } } });
  const { shell, launch, phone } = await bench({ apps: [app] });
  await launch('a.b/.MainActivity');
  await shell(
    'input tap 540 180; input text a%sb ignored; input keyevent MOVE_HOME 29 KEYCODE_MOVE_END DEL; input text 0123456789',
  );
  expect(phone.state('a.b').note).toBe('aa 01234');
  expect(await shell('input text é')).toMatchObject({
    status: 255,
    err: expect.stringContaining('NullPointerException'),
  });
  expect((await shell('dumpsys input_method')).out).toContain('mInputShown=true');

  const { out } = await shell('uiautomator dump /sdcard/d.xml && cat /sdcard/d.xml');
  expect(out).toMatch(/^UI hierchary dumped to: \/sdcard\/d.xml\n<\?xml .*<\/hierarchy>$/);
  expect(new Set(nodesIn(out).flatMap((node) => node.package ?? []))).toEqual(new Set(['a.b']));
  expect(centre(nodesIn(out).find((node) => node.text === 'aa 01234')).x).toBe(540);

  phone.inject({ kind: 'empty-tree' });
  const stale = await shell('input text 9; uiautomator dump /sdcard/d.xml && cat /sdcard/d.xml');
  expect(stale).toMatchObject({
    status: 0,
    err: expect.stringContaining('null root node'),
    out: out.replace(/.*\n/, ''),
  });
});

test('a lost reply ends the stream with no exit status, after the input has landed', async () => {
  const { shell, launch, phone } = await bench();
  await launch();
  phone.inject({ kind: 'dropped-input' });
  phone.inject({ kind: 'lost-reply', after: 1 });
  expect((await shell('input tap 540 2180')).status).toBe(0);
  expect(phone.screen.name).toBe('welcome');
  expect((await shell('input tap 540 2180')).status).toBeUndefined();
  expect(phone.screen.name).toBe('catalogue');
  expect(phone.inputs).toMatchObject([{ dropped: true }, { kind: 'tap', hit: 'guest', screen: 'welcome' }]);
});

test('logcat streams crashes and hangs', async () => {
  const { device, shell, launch, phone } = await bench();
  let log = '';
  (await device.openLocal('shell:logcat -b events,crash -v threadtime -T 1')).on(
    'data',
    (data: Buffer) => (log += data.toString()),
  );
  await eventually(() => log.includes('boot_progress'));
  await launch();
  phone.inject({ kind: 'anr' });
  expect((await shell('dumpsys window | grep mCurrentFocus')).out).toContain(
    `Application Not Responding: ${SHOP}`,
  );
  phone.inject({ kind: 'app-crash' });
  await eventually(() => log.includes('am_crash'));
  expect(log).toMatch(
    /boot_progress.*am_anr +: \[0,\d+,com.example.shop,.*E AndroidRuntime: FATAL EXCEPTION: main/s,
  );
  expect(phone.screen.name).toBe('home');
});

test('a sleeping phone wakes to its keyguard, and only an insecure one can be dismissed', async () => {
  const { shell, phone } = await bench();
  const state = async () =>
    (await shell("dumpsys window | grep -oE 'mIsShowing=\\w+|SCREEN_STATE_\\w+'")).out;
  phone.inject({ kind: 'screen-off' });
  expect(await state()).toBe('SCREEN_STATE_OFF\nmIsShowing=true\n');
  await shell('input keyevent 224; wm dismiss-keyguard');
  expect(await state()).toBe('SCREEN_STATE_ON\nmIsShowing=false\n');
  phone.inject({ kind: 'keyguard', secure: true });
  await shell('wm dismiss-keyguard');
  expect(phone.screen.name).toBe('keyguard');
});

test('screencap draws the screen at its own size', async () => {
  const { device, launch } = await bench({ width: 540, height: 1200 });
  const capture = async () => buffer(await device.openLocal('exec:screencap -p'));
  const home = await capture();
  expect([home.toString('latin1', 1, 4), home.readUInt32BE(16), home.readUInt32BE(20)]).toEqual([
    'PNG',
    540,
    1200,
  ]);
  expect((await capture()).equals(home)).toBe(true);
  await launch();
  expect((await capture()).equals(home)).toBe(false);
});

test.each([
  [`pm list packages --user 0 ${SHOP}`, `package:${SHOP}\n`],
  [`cmd activity clear-exit-info '${SHOP}'`, ''],
  [`pm grant ${SHOP} android.permission.CAMERA; dumpsys package '${SHOP}' | grep CAMERA`, 'granted=true'],
  [
    `am start-activity -W -n ${SHOP}/.MainActivity -S -a android.intent.action.MAIN -f 0x10200000`,
    `Stopping: ${SHOP}\n`,
  ],
  [`monkey -p ${SHOP} -c android.intent.category.LAUNCHER 1`, 'Events injected: 1'],
  [`dumpsys deviceidle whitelist +${SHOP}`, `Added: ${SHOP}`],
  [`appops set ${SHOP} android\\:mock_location allow; cmd notification allow_listener a/b`, ''],
  ['dumpsys window InputMethod', 'no windows match'],
  ['dumpsys power', 'mWakefulness=Awake'],
  ['dumpsys activity services io.appium.settings/.recorder.RecorderService', '(nothing)'],
  ['logcat -d -s flutter', ''],
  ['mkdir -p -- /data/local/tmp', ''],
  ['pm list features', 'feature:android.hardware.touchscreen'],
  [`cmd package query-activities --brief ${SHOP}`, `    ${SHOP}/.MainActivity\n`],
  ["grep -cE '^[0-9a-f-]{36}$' /proc/sys/kernel/random/boot_id", '1\n'],
  ['ps --help', 'usage: ps'],
  ['wm density', 'Physical density: 420'],
])('answers what other tools ask: %s', async (line, out) => {
  const { shell } = await bench();
  expect(await shell(line)).toEqual({ out: expect.stringContaining(out), err: '', status: 0 });
});
