import { type Key, type Point, SERVER_MIN_API } from '#contracts';
import type { Control } from '#engine';
import { centreOf, frontApp, sameLook, type Screen, visibleElements } from '#screen';
import { keyByCommand, KEYS } from '../commands/input.ts';
import { launchApp, stopApp } from '../commands/launch.ts';
import { Rotation } from '../commands/rotation.ts';
import { foreground } from '../commands/windows.ts';
import type { Driver } from '../driver.ts';
import { Readiness } from '../readiness.ts';
import { hasServer } from '../server/install-server.ts';
import { ServerDriver } from '../server/server-driver.ts';
import { ShellDriver } from '../shell-driver.ts';
import { type Assumption, type Attempting, hold, NotTried, soon, type Subject } from './assumption.ts';
import { tryReading } from './looking.ts';
import { SETTINGS_APP } from './services.ts';

const FRAMES = 5;
/** Trials that are cut short still close what they opened, which would be in the next holder's way. */
const TIDYING: Control = { signal: new AbortController().signal, permit: () => undefined };

function unasked({ request, dark, automated }: Subject): string | undefined {
  if (!request.try_input) return 'Only with --try-input';
  return automated ? 'Another tool is driving the device' : dark;
}

function noServer({ server, dark }: Subject): string | undefined {
  return server ? dark : 'The on-device server is not running';
}

async function isInSettings({ link, signal }: Attempting): Promise<boolean> {
  const front = await foreground(link, signal);
  return front?.app === SETTINGS_APP && front.focused;
}

async function inSettings<Result>(device: Attempting, work: () => Promise<Result>): Promise<Result> {
  const { link, control, signal } = device;
  control.permit();
  try {
    await launchApp(link, { app: SETTINGS_APP, restart: true, extras: {} }, control);
    await soon(() => isInSettings(device), 'Settings does not come to the front', signal);
    return await work();
  } finally {
    await stopApp(link, SETTINGS_APP, TIDYING);
  }
}

function inertPoint(screen: Screen): Point | undefined {
  const elements = visibleElements(screen);
  const isInert = ([x, y]: Point): boolean =>
    !elements.some(
      ({ clickable, checkable, bounds: [left, top, right, bottom] }) =>
        (clickable || checkable) && x >= left && x <= right && y >= top && y <= bottom,
    );
  return elements
    .filter(({ text }) => text !== '')
    .map(({ bounds }) => centreOf(bounds))
    .find(isInert);
}

/** Nothing goes out unless Settings has the focus, and the tap goes where nothing takes one. */
function tryTouching(driver: Driver, device: Attempting): Promise<string> {
  return inSettings(device, async () => {
    const { context, signal, control } = device;
    const send: Driver['send'] = async (touch) => {
      hold(await isInSettings(device), 'Settings has lost the focus');
      await driver.send(touch, control);
    };
    const [first, screen] = [
      await driver.readScreen(context, signal),
      await driver.readScreen(context, signal),
    ];
    // A page that is still filling could move a switch under the tap, and a stale tree hide one.
    const point =
      sameLook(first, screen) && frontApp(screen) === SETTINGS_APP ? inertPoint(screen) : undefined;
    if (point) await send({ kind: 'tap', point }, control);
    const at = (share: number): Point => [screen.width >> 1, Math.round(screen.height * share)];
    await send({ kind: 'scroll', from: at(0.7), to: at(0.4) }, control);
    await send({ kind: 'key', code: Number(KEYS.home) }, control);
    await soon(async () => !(await isInSettings(device)), 'The Home key has no effect', signal);
    return `It takes ${point ? 'a tap, ' : ''}a swipe and a key`;
  });
}

export const WAKING: Assumption = {
  name: 'waking',
  changes: true,
  skip: ({ request }) => !request.try_input && 'Only with --try-input',
  breaks: 'a device whose screen has gone off gets no work',
  async attempt(device) {
    const { awake, keyguard } = await new Readiness(device.tap, device.facts).wake(device.control);
    hold(awake && keyguard !== 'open', 'It stays dark, or on its lock screen');
    if (!keyguard) device.dark = undefined;
    return keyguard ? 'It wakes, and asks for its PIN' : 'It is awake';
  },
};

/** What sends input, or runs the on-device server. The shell driver cannot read beside that, so it goes first. */
export const ACTING: Assumption[] = [
  {
    name: 'input',
    vital: true,
    changes: true,
    skip: unasked,
    breaks: 'the shell driver cannot launch, tap or type',
    attempt: (device) => tryTouching(new ShellDriver(device.link), device),
  },
  {
    name: 'shade',
    changes: true,
    skip: unasked,
    breaks: 'the keys notifications, quicksettings and unlock fail',
    async attempt({ link, control }) {
      const press = async (key: Key, under: Control): Promise<void> => {
        const line = KEYS[key];
        if (typeof line === 'string') await keyByCommand(link, key, line, under);
      };
      control.permit();
      try {
        await press('notifications', control);
        await press('quicksettings', control);
      } finally {
        await press('unlock', TIDYING);
      }
      return 'It opens and closes';
    },
  },
  {
    name: 'rotation',
    changes: true,
    skip: unasked,
    breaks: 'an orientation step fails',
    attempt: (device) =>
      inSettings(device, async () => {
        const { link, control, context, signal } = device;
        const { width = 0, height = 0 } = context.display ?? {};
        const [rotation, driver] = [new Rotation(link), new ShellDriver(link)];
        const isWide = async (): Promise<boolean> => {
          const screen = await driver.readScreen(context, signal);
          return screen.width > screen.height;
        };
        try {
          await rotation.turn('landscape', width > height, control);
          await soon(isWide, 'Settings does not turn', signal);
        } finally {
          await rotation.restore();
        }
        return 'It turns, and its own setting is back';
      }),
  },
  {
    name: 'server',
    changes: true,
    skip: ({ facts, automated, dark, request }) =>
      ((facts.api_level ?? 0) < SERVER_MIN_API && 'It needs Android 8') ||
      (automated && 'Another tool is driving the device') ||
      // On a dark screen, no read has told whether another tool is at work.
      (!request.install_server && dark),
    breaks: 'the device can only use the shell driver',
    async attempt(device) {
      const { link, signal, facts, control, request } = device;
      const had = await hasServer(link, signal);
      if (!had && !request.install_server)
        throw new NotTried('It is not installed. --install-server tries it');
      const server = new ServerDriver(link, facts.api_level ?? 0);
      await server.start(control).catch(async (error: unknown) => {
        await server.close();
        throw error;
      });
      device.server = server;
      return had ? 'It starts' : 'It was installed, and starts';
    },
  },
  {
    name: 'server tree',
    skip: noServer,
    breaks: 'the server driver cannot read the screen',
    async attempt(device) {
      hold(device.server, 'It has stopped');
      const [{ xml }, found] = await tryReading(device.server, device);
      device.tap.note('GET /source', xml);
      return found;
    },
  },
  {
    name: 'server frames',
    skip: noServer,
    breaks: 'video and the live view are slow, and images come from screencap',
    async attempt({ server, signal }) {
      const times: number[] = [];
      const unwatch = server?.watchFrames(() => times.push(performance.now()));
      await soon(() => times.length > FRAMES, 'Its stream gives too few frames', signal).finally(unwatch);
      return `${Math.round((FRAMES * 1000) / ((times[FRAMES] ?? 0) - (times[0] ?? 0)))} a second`;
    },
  },
  {
    name: 'server input',
    changes: true,
    skip: (subject) => unasked(subject) ?? noServer(subject),
    breaks: 'the server driver cannot tap',
    async attempt(device) {
      hold(device.server, 'It has stopped');
      return tryTouching(device.server, device);
    },
  },
];
