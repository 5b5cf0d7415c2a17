import { isFault } from '#engine';
import { appWindows, type Screen, SYSTEM_UI } from '#screen';
import { sh } from '../adb/quote.ts';
import { MIN_API } from '../android-device.ts';
import { capture } from '../commands/screencap.ts';
import { foreground, keyboardArea, keyboardWanted, screenContext } from '../commands/windows.ts';
import { DeviceScanner } from '../device-scanner.ts';
import type { Driver } from '../driver.ts';
import { Readiness, troubleOf } from '../readiness.ts';
import { HELD_BY_ANOTHER, ShellDriver } from '../shell-driver.ts';
import { type Assumption, type Attempting, hold, type Subject } from './assumption.ts';

const AWKWARD = `a  'b' "c" $d;*é`;

export function unlit({ dark }: Subject): string | undefined {
  return dark;
}

/** What the engine asks of any read. */
export async function tryReading(
  driver: Driver,
  { link, context, signal }: Attempting,
): Promise<[Screen, string]> {
  const screen = await driver.readScreen(context, signal);
  const windows = appWindows(screen);
  hold(windows.length > 0, 'The tree has no window of an app');
  const front = await foreground(link, signal);
  const agrees = windows.some((window) => [front?.app, SYSTEM_UI, 'android'].includes(window.package));
  hold(!front?.focused || agrees, 'The tree is of another app than the one that has the focus');
  const longest = Math.max(context.display?.width ?? Infinity, context.display?.height ?? Infinity);
  hold(
    Math.max(screen.width, screen.height) <= longest,
    `The tree, at ${screen.width}x${screen.height}, is larger than the display`,
  );
  return [screen, `${windows.flatMap(({ elements }) => elements).length} elements`];
}

/** The shell, and how the device tells of itself and its screen. */
export const LOOKING: Assumption[] = [
  {
    name: 'shell',
    vital: true,
    breaks: 'no command can be run',
    async attempt({ link, signal }) {
      const { stdout, stderr, exitCode } = await link.shell(sh`echo ${AWKWARD}; echo b >&2; exit 7`, {
        signal,
      });
      hold(stdout === `${AWKWARD}\n`, 'Quoted text comes back changed');
      hold(exitCode === 7 && /^b$/m.test(stderr), 'Errors and exit codes do not come apart from the output');
      return 'Quoting, errors and exit codes work';
    },
  },
  {
    name: 'standard input',
    breaks: 'the shell driver cannot type, and no PIN can be entered',
    async attempt({ link, signal }) {
      // It goes the way that typed text does, but changes nothing.
      const control = { signal, permit: (): void => undefined };
      const { stdout } = await link.send(sh`echo "$(cat)"`, control, { signal, stdin: AWKWARD });
      hold(stdout === `${AWKWARD}\n`, 'Text that is sent to a command comes back changed');
      return 'A command gets the text that is sent to it';
    },
  },
  {
    name: 'properties',
    vital: true,
    breaks: 'the farm cannot tell what the device is, or that it has started',
    async attempt({ tap }) {
      const [facts] = await new DeviceScanner(tap).scan();
      hold(facts?.api_level, 'getprop gives no API level');
      hold(facts.api_level >= MIN_API, `API level ${facts.api_level} is older than Android 7`);
      hold(facts.connection === 'online', 'It does not say that it has finished starting');
      return `${facts.model}, Android ${facts.android}, API level ${facts.api_level}`;
    },
  },
  {
    name: 'readiness',
    breaks: 'work can be sent to a device that is locked, flat or full',
    async attempt(device) {
      const condition = await new Readiness(device.tap, device.facts).look(device.signal);
      if (!condition.awake || condition.keyguard)
        device.dark = 'Wake and unlock the device, and run this again';
      const signs = {
        screen: /mAwake=|screenState=/,
        lock: /showing=/i,
        battery: /level: \d/,
        storage: /\d% +\//,
      };
      const untold = Object.entries(signs).flatMap(([name, sign]) => (sign.test(device.said()) ? [] : name));
      hold(untold.length === 0, `It tells nothing of its ${untold.join(', ')}`);
      return `It tells of its screen, lock, battery and storage, and is ${troubleOf(condition)?.replace('_', ' ') ?? 'ready'}`;
    },
  },
  {
    name: 'display',
    breaks: 'swipes are measured by the app in front, and the keyboard may be taken for an app',
    async attempt(device) {
      const { display, keyboardPackage } = (device.context = await screenContext(device.link, device.signal));
      hold(display, '"wm size" gives no size');
      hold(keyboardPackage, 'It names no default keyboard');
      return `${display.width}x${display.height}`;
    },
  },
  {
    name: 'foreground',
    vital: true,
    skip: unlit,
    breaks: 'a launch is not confirmed, and a stale tree of another app is believed',
    async attempt({ link, signal }) {
      const front = await foreground(link, signal);
      hold(front, '"dumpsys window" names no app in front');
      return front.focused ? 'An app has the focus' : "An app is in front, under another's window";
    },
  },
  {
    name: 'keyboard',
    breaks: 'a tap can land on the keyboard, and hiding it does nothing',
    async attempt(device) {
      const wanted = await keyboardWanted(device.link, device.signal);
      hold(
        /mInputShown=(?:true|false)/.test(device.said()),
        '"dumpsys input_method" does not say whether it is open',
      );
      const area = await keyboardArea(device.link, device.signal);
      hold(!wanted || area, 'It is open, and its window tells no place');
      return area ? `It is open, below y=${area[1]}` : 'It is closed. Open it, to have its place checked too';
    },
  },
  {
    name: 'screenshot',
    skip: unlit,
    breaks: "the shell driver's steps have no images, and there is no live view",
    async attempt({ link, signal, context: { display } }) {
      const png = await capture(link, signal);
      const sides = [png.readUInt32BE(16), png.readUInt32BE(20)];
      const shape = (a = 1, b = 1): number => Math.max(a, b) / Math.min(a, b);
      const isLike = !display || Math.abs(shape(...sides) - shape(display.width, display.height)) < 0.02;
      hold(isLike, `At ${sides.join('x')} it is not of the display that takes the touches`);
      return sides.join('x');
    },
  },
  {
    name: 'tree',
    vital: true,
    skip: unlit,
    breaks: 'the shell driver cannot read the screen',
    async attempt(device) {
      const [, found] = await tryReading(new ShellDriver(device.link), device).catch((error: unknown) => {
        device.automated = isFault(error, 'refused') && error.message === HELD_BY_ANOTHER;
        throw error;
      });
      return found;
    },
  },
];
