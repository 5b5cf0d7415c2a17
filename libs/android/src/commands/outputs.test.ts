import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parseInstallError } from '../install/errors.ts';
import { parseLaunchError } from './launch.ts';
import { factsFrom, parseProperties } from './properties.ts';
import { parseDisplaySize, parseForeground, parseKeyboardArea } from './windows.ts';

describe("reading Android's outputs", () => {
  test('a foldable names an app for each display, and the focused one counts', () => {
    const dump = `mCurrentFocus=null\n mFocusedApp=ActivityRecord{1 u0 com.idle/.Main t1}
      mCurrentFocus=Window{2 u0 com.shown/com.shown.Main}\n mFocusedApp=ActivityRecord{3 u0 com.shown/.Main t2}`;
    expect(parseForeground(dump)).toEqual({ app: 'com.shown', activity: 'com.shown/.Main', focused: true });
    expect(parseForeground('mCurrentFocus=null\nmFocusedApp=null')).toBeUndefined();
  });

  test('an overridden size is the one that coordinates are in', () => {
    expect(parseDisplaySize('Physical size: 1440x3120\nOverride size: 1080x2340\n')).toEqual({
      width: 1080,
      height: 2340,
    });
  });

  test('a warning from "am start" is no failure, and a permission denial is', () => {
    expect(
      parseLaunchError(
        'Starting: Intent { cmp=com.x/.ErrorActivity }\nWarning: Activity not started, its task is in front',
      ),
    ).toBeUndefined();
    expect(parseLaunchError('java.lang.SecurityException: Permission Denial: starting Intent')).toMatch(
      /Permission Denial/,
    );
  });

  test('an install that prints no "Success" has failed', () => {
    expect(parseInstallError('Error: Unable to open file')).toBe('Error: Unable to open file');
    expect(parseInstallError('')).toMatch(/said nothing/);
  });

  test('an emulator is known by its AVD, whatever its port', () => {
    const properties = parseProperties(
      '[ro.boot.qemu]: [1]\r\n[ro.boot.qemu.avd_name]: [Pixel_8]\r\n[ro.serialno]: [EMULATOR35]\r\n',
    );
    expect(factsFrom('emulator-5556', properties)).toMatchObject({
      stable_id: 'Pixel_8',
      emulator: true,
      connection: 'booting',
    });
  });
});

// Captures from real devices are other people's, so they are not in this repository. CONTRIBUTING.md has the layout.
const captures = process.env.TAPFARM_CAPTURES;
(captures ? describe : describe.skip)('outputs captured from real devices', () => {
  const read = (name: string) => readFileSync(join(captures!, 'shell', `${name}.txt`), 'utf8');

  test.each([
    ['api25', 'com.example.testapp'],
    ...['api26', 'api28', 'api29', 'api31', 'api32', 'api34', 'api35'].map((name) => [
      name,
      'com.android.settings',
    ]),
    ['popup', 'com.zillow.android.zillowmap'],
  ])('dumpsys window (%s) has %s in front, and no keyboard', (name, app) => {
    const front = parseForeground(read(`dumpsys-window-${name}`));
    expect([front?.app, front?.activity]).toEqual([app, expect.stringMatching(/^[\w.]+\/[\w.$]+$/)]);
    expect(parseKeyboardArea(read(`dumpsys-window-${name}`))).toBeUndefined();
  });

  test('am start', () => {
    expect(parseLaunchError(read('am-start-W-S-ok'))).toBeUndefined();
    expect(parseLaunchError(read('am-start-W-timeout'))).toBeUndefined();
    expect(parseLaunchError(read('am-start-W-no-such-activity'))).toMatch(
      /^Error: Activity class .* does not exist/,
    );
  });

  test('a refused downgrade', () => {
    expect(parseInstallError(read('adb-install-version-downgrade'))).toMatch(
      /VERSION_DOWNGRADE.*The installed app is newer/,
    );
  });

  test('getprop, with a value over several lines', () => {
    const properties = parseProperties(read('getprop-motorola-android13'));
    expect(properties.get('persist.sys.boot.reason.history')?.split('\n')).toHaveLength(4);
    expect(factsFrom('X', properties)).toMatchObject({
      api_level: 33,
      android: '13',
      emulator: false,
      connection: 'online',
    });
  });
});
