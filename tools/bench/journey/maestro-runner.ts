import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { APP } from './app.ts';
import type { Contender, Lab } from './lab.ts';
import { type Step, STEPS } from './steps.ts';

interface Setting {
  name: string;
  flags: string[];
  launch?: object;
  /** What taps and waits name their target by. An assertion is always about the text. */
  byId?: boolean;
}

const LEAN = ['--no-driver-install', '--no-flutter-fallback', '--artifacts', 'never'];
// Unless a flow names some permission, a launch grants 27, one adb call each. The app is not running, so needs no stop.
const LEAN_LAUNCH = { stopApp: false, permissions: { notifications: 'allow' } };

const tuned = (idleMs: number, byId: boolean): Setting => ({
  name: `idle ${idleMs}, by ${byId ? 'id' : 'text'}`,
  flags: [...LEAN, '--wait-for-idle-timeout', String(idleMs)],
  launch: LEAN_LAUNCH,
  byId,
});

const SETTINGS: Setting[] = [
  { name: 'defaults', flags: [] },
  tuned(0, false),
  tuned(0, true),
  tuned(50, true),
];

function translate(step: Step, { launch, byId }: Setting): unknown {
  if (step.kind === 'launch') return launch ? { launchApp: launch } : 'launchApp';
  if (step.kind === 'type') return { inputText: step.value };
  if (step.kind === 'assert') return { assertVisible: step.text };
  const target = byId || step.text === undefined ? { id: `${APP.package}:id/${step.id}` } : step.text;
  return step.kind === 'tap'
    ? { tapOn: target }
    : { extendedWaitUntil: { visible: target, timeout: 10_000 } };
}

/** The clock runs from the start of its binary to its exit. The Node.js shim that npm puts before it is left out. */
export async function maestroRunner(lab: Lab, peers: string): Promise<Contender[]> {
  const phone = await lab.phone();
  const binary = join(
    peers,
    `node_modules/@devicelab/maestro-runner-linux-${process.arch}/bin/maestro-runner`,
  );
  const common = ['--platform', 'android', '--driver', 'uiautomator2', '--device', phone.serial];
  return Promise.all(
    SETTINGS.map(async (setting, at): Promise<Contender> => {
      const file = join(lab.folder, `maestro-${at}.yaml`);
      const commands = STEPS.map((step) => translate(step, setting));
      await writeFile(
        file,
        `${stringify({ appId: APP.package })}---\n${stringify(commands, { aliasDuplicateObjects: false })}`,
      );
      return {
        tool: 'maestro-runner',
        setting: setting.name,
        kind: setting.flags.length > 0 ? 'tuned' : 'defaults',
        phone,
        run: () => lab.run('maestro-runner', binary, [...common, ...setting.flags, 'test', file]),
      };
    }),
  );
}
