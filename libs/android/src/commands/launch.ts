import type { Start } from '#contracts';
import { type Control, DeviceFault } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { installedPath } from './packages.ts';

const LAUNCH_MS = 60_000;
const INTENT = ['-a', 'android.intent.action.MAIN', '-c', 'android.intent.category.LAUNCHER'];
/** NEW_TASK and RESET_TASK_IF_NEEDED, as a launcher sends them, so that a running app resumes. */
const LAUNCHER_FLAGS = '0x10200000';

export async function launchApp(link: Link, app: string, start: Start, control: Control): Promise<void> {
  const component = await launcherOf(link, app, control.signal);
  const options = { signal: control.signal, ms: LAUNCH_MS };
  if (start === 'clear') {
    const { output } = await link.send(sh`pm clear ${app}`, control, options).catch(notALaunch);
    if (!output.includes('Success'))
      throw new DeviceFault('refused', `The data of ${app} was not cleared: ${output.trim()}`);
  }
  const stop = start === 'restart' ? ['-S'] : [];
  const line = sh`am start -W ${[...stop, '-n', component, ...INTENT, '-f', LAUNCHER_FLAGS]}`;
  const problem = parseLaunchError((await link.send(line, control, options)).output);
  if (problem) throw new DeviceFault('refused', `${app} did not start: ${problem}`);
}

/** The app in front would be no proof that its data went. */
function notALaunch(error: unknown): never {
  throw error instanceof DeviceFault && error.kind === 'lost_reply'
    ? new DeviceFault('unreachable', error.message)
    : error;
}

/** `am start` can fail and exit 0. A warning is no failure, and after a time-out the app may yet come. */
export function parseLaunchError(output: string): string | undefined {
  return /^(?:Error: |.*\bSecurityException\b|Security exception).*$/m.exec(output)?.[0].trim();
}

async function launcherOf(link: Link, app: string, signal: AbortSignal): Promise<string> {
  // With several launcher activities, the first answer is Android's chooser.
  for (const verb of ['resolve-activity', 'query-activities']) {
    const { stdout } = await link.shell(sh`cmd package ${verb} --brief ${INTENT} ${app}`, { signal });
    const own = stdout
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line.startsWith(`${app}/`));
    // Debug builds often carry this library's second icon.
    const component = own.find((name) => !name.includes('leakcanary')) ?? own[0];
    if (component) return component;
  }
  throw new DeviceFault(
    'refused',
    (await installedPath(link, app, signal))
      ? `${app} has no launcher activity`
      : `${app} is not installed on ${link.serial}. Check the name, or install it with --apk`,
  );
}
