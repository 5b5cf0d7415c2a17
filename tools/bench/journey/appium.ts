import { globSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../../../tests/support/phones.ts';
import { APP } from './app.ts';
import type { BenchPhone, Contender, Lab } from './lab.ts';
import { type Named, STEPS } from './steps.ts';
import { type Locator, WebDriverSession } from './web-driver.ts';

const WAIT_MS = 10_000;
const ACTIVITY = '.MainActivity';

interface Setting {
  name: string;
  capabilities: object;
  /** The client polls. Otherwise Appium does, by its implicit wait, without which no step waits at all. */
  polls: boolean;
}

const DEFAULTS: Setting = { name: 'defaults', capabilities: {}, polls: false };

const tuned = (idleMs: number): Setting => ({
  name: `idle ${idleMs}, polling`,
  polls: true,
  capabilities: {
    skipServerInstallation: true,
    skipDeviceInitialization: true,
    skipLogcatCapture: true,
    skipUnlock: true,
    noReset: true,
    forceAppLaunch: true,
    appWaitForLaunch: false,
    settings: { waitForIdleTimeout: idleMs, waitForSelectorTimeout: 0, actionAcknowledgmentTimeout: 0 },
  },
});

function locate({ id, text }: Named): Locator {
  return text === undefined
    ? { using: 'id', value: `${APP.package}:id/${id}` }
    : { using: '-android uiautomator', value: `new UiSelector().text("${text}")` };
}

/** Everything after the launch. */
async function walk(session: WebDriverSession, { polls }: Setting): Promise<void> {
  if (!polls) await session.post('/timeouts', { implicit: WAIT_MS });
  let element = '';
  for (const step of STEPS) {
    if (step.kind === 'type') await session.post(`${element}/value`, { text: step.value });
    else if (step.kind !== 'launch') element = await session.find(locate(step), polls ? WAIT_MS : 0);
    if (step.kind === 'tap') await session.post(`${element}/click`);
  }
}

/** Appium's server is running before the clock starts, and the client is part of this process. */
export async function appium(lab: Lab, peers: string): Promise<Contender[]> {
  if (globSync('build-tools/*/aapt2', { cwd: lab.env.ANDROID_HOME }).length === 0) {
    console.log(
      `There is no aapt2 in ${lab.env.ANDROID_HOME}/build-tools, so Appium at its defaults installs a helper app for ` +
        'every session. That makes its whole run unfairly long.',
    );
  }
  const port = await freePort();
  const server = `http://127.0.0.1:${port}`;
  const args = ['--address', '127.0.0.1', '--port', String(port), '--log-level', 'error'];
  lab.env.APPIUM_HOME = peers;
  await lab.serve('appium', join(peers, 'node_modules/.bin/appium'), args, () => fetch(`${server}/status`));

  const open = ({ serial }: BenchPhone, capabilities: object): Promise<WebDriverSession> =>
    WebDriverSession.open(server, {
      platformName: 'Android',
      'appium:options': {
        automationName: 'UiAutomator2',
        udid: serial,
        adbPort: Number(lab.env.ANDROID_ADB_SERVER_PORT),
        appPackage: APP.package,
        appActivity: ACTIVITY,
        ...capabilities,
      },
    });

  const phone = await lab.phone();
  const sessionPerRun = [DEFAULTS, tuned(0), tuned(50)].map((setting): Contender => ({
    tool: 'Appium',
    setting: setting.name,
    kind: setting === DEFAULTS ? 'defaults' : 'tuned',
    phone,
    async run() {
      const session = await open(phone, setting.capabilities);
      await walk(session, setting).finally(() => session.close());
    },
  }));

  // The counterpart of a warm farm: a suite that keeps one session, and restarts the app for each test.
  const [warmPhone, quickest] = [await lab.phone(), tuned(0)];
  const kept = await open(warmPhone, {
    ...quickest.capabilities,
    skipServerInstallation: false,
    newCommandTimeout: 0,
  });
  const run = async (): Promise<void> => {
    const launch = { component: `${APP.package}/${ACTIVITY}`, stop: true };
    await kept.post('/execute/sync', { script: 'mobile: startActivity', args: [launch] });
    await walk(kept, quickest);
  };
  return [
    ...sessionPerRun,
    { tool: 'Appium', setting: `${quickest.name}, session kept`, kind: 'warm', phone: warmPhone, run },
  ];
}
