import { afterEach, expect, test } from '@jest/globals';
import { bench, closeBenches, eventually, SHOP } from '../../test/bench.ts';
import { APP, running } from '../../test/small-app.ts';

afterEach(closeBenches);

const NOTE = [{ type: 'field', id: 'note', bind: 'note' }];

test('the shade covers the app, and Back leaves quick settings for the notifications', async () => {
  const { shell, find, tap, phone } = await running(NOTE);
  await shell('cmd statusbar expand-settings');
  expect(await find('note')).toBeUndefined();
  expect((await shell('dumpsys window')).out).toMatch(/mCurrentFocus=.*NotificationShade/);
  await tap('Auto-rotate');
  expect((await shell('settings get system accelerometer_rotation')).out).toBe('1\n');
  const seen = [];
  for (const line of [
    'input keyevent 4',
    'input keyevent 4',
    'cmd statusbar expand-notifications',
    'cmd statusbar collapse',
  ]) {
    await shell(line);
    seen.push(phone.screen.name);
  }
  expect(seen).toEqual(['notifications', 'main', 'notifications', 'main']);
});

test('recents return to the app by Back or by its card, and the power key locks', async () => {
  const { shell, tap, phone } = await running([]);
  await shell('input keyevent 187 4');
  expect(phone.screen.package).toBe(APP);
  await shell('input keyevent 3 187');
  expect(phone.screen.name).toBe('recents');
  await tap('Small');
  await shell('input keyevent 26 26');
  expect(phone.screen.name).toBe('keyguard');
  await shell('wm dismiss-keyguard');
  expect(phone.screen.package).toBe(APP);
});

test('the display turns, but not for the launcher or a screen that is locked upright', async () => {
  const main = { body: [{ type: 'button', text: 'Next', on_tap: [{ go: 'upright' }] }] };
  const screens = { main, upright: { orientation: 'portrait', body: [] } };
  const { shell, source, tap, call } = await running([], { screens });
  const rotation = async (line: string) => shell(line).then(async () => (await source())[0]?.rotation);
  expect(await rotation('settings put system user_rotation 3')).toBe('3');
  expect(await rotation('settings put system accelerometer_rotation 1')).toBe('0');
  expect(await rotation('settings delete system accelerometer_rotation')).toBe('3');
  await tap('Next');
  expect(await rotation('true')).toBe('0');
  expect((await call('POST', '/rotation', { z: 90 })).value.error).toBe('invalid element state');
  expect(await rotation('input keyevent BACK')).toBe('1');
  expect(await rotation('input keyevent HOME')).toBe('0');
});

test('a keyboard on its way counts as shown, yet Back leaves the screen', async () => {
  const { shell, tap, find, phone } = await running(NOTE, { keyboard_delay_ms: 600_000 });
  await tap('note');
  expect((await shell('dumpsys input_method')).out).toContain('mInputShown=true');
  expect(await find('keyboard_view')).toBeUndefined();
  expect((await shell('input keyevent BACK; dumpsys input_method')).out).toContain('mInputShown=false');
  expect(phone.screen.name).toBe('home');
});

test('a late keyboard arrives, and the clipboard is pasted at the caret', async () => {
  const { shell, tap, find, call, state } = await running(NOTE, {}, { keyboardDelayMs: 50 });
  await tap('note');
  await eventually(() => find('keyboard_view'));
  await call('POST', '/appium/device/set_clipboard', { content: Buffer.from('ü🙂').toString('base64') });
  await shell('input text ab; input keyevent DPAD_LEFT 279');
  expect(state().note).toBe('aü🙂b');
  expect((await call('POST', '/appium/device/get_clipboard', {})).value).toBe('');
});

test('a native crash names its package in full only in the tombstone and the event', async () => {
  const { device, launch, phone } = await bench();
  let log = '';
  const stream = await device.openLocal('shell:logcat -b events,crash -v threadtime -T 1');
  stream.on('data', (data: Buffer) => (log += data.toString()));
  await launch();
  phone.inject({ kind: 'native-crash' });
  await eventually(() => log.includes('am_crash'));
  expect(log).toMatch(/F libc +: Fatal signal 11 \(SIGSEGV\).*\(om\.example\.shop\)/);
  expect(log).toContain(`>>> ${SHOP} <<<`);
  expect(phone.screen.name).toBe('home');
});
