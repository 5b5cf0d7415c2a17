import { componentOf, shortComponent } from '../../phone/activities.ts';
import type { Device } from '../../phone/device.ts';
import type { Package } from '../../phone/packages.ts';
import { LAUNCHER } from '../../ui/system-ui.ts';
import {
  fail,
  javaException,
  print,
  readOptions,
  withVerbs,
  type Command,
  type Options,
} from '../command.ts';

export const INTENT_OPTIONS = {
  '-a': 1,
  '-c': 1,
  '-d': 1,
  '-t': 1,
  '-n': 1,
  '-f': 1,
  '-p': 1,
  '--user': 1,
  '-e': 2,
  '--es': 2,
  '--ez': 2,
  '--ei': 2,
  '--el': 2,
  '--ef': 2,
};

/** The package and the activity's full name; no activity if the intent names one that is not there. */
export function resolveIntent(
  { packages }: Device,
  { value, values, operands }: Options,
): { owner?: Package; activity?: string } {
  const [name = '', asked] = (value('-n') ?? value('-p') ?? operands[0] ?? '').split('/');
  if (values('-c').includes('android.intent.category.HOME')) {
    return { owner: packages.get(LAUNCHER), activity: packages.get(LAUNCHER)?.activities[0] };
  }
  const owner = packages.get(value('-a') === 'android.settings.SETTINGS' ? 'com.android.settings' : name);
  if (asked === undefined) return { owner, activity: value('-d') ? undefined : owner?.launcher };
  return {
    owner,
    activity: owner?.activities.find((each) => each === (asked.startsWith('.') ? name + asked : asked)),
  };
}

function describeIntent({ value, values, operands }: Options): string {
  const target = value('-n') ?? operands[0];
  const component = target?.includes('/') ? target : undefined;
  const categories = values('-c').join(',');
  const fields = {
    act: value('-a'),
    cat: categories && `[${categories}]`,
    dat: value('-d'),
    flg: value('-f'),
    pkg: value('-p') ?? (component ? undefined : target),
    cmp: component,
  };
  return `Intent { ${Object.entries(fields)
    .flatMap(([key, text]) => (text ? `${key}=${text} ` : []))
    .join('')}}`;
}

const start: Command = async (call) => {
  const { device } = call;
  const options = readOptions(call.args, INTENT_OPTIONS);
  if (call.args.length === 0)
    return javaException(call, 'start', 'IllegalArgumentException: No intent supplied');
  const { owner, activity } = resolveIntent(device, options);
  if (options.has('-S') && owner) {
    print(call, `Stopping: ${owner.name}`);
    device.activities.forceStop(owner.name);
  }
  print(call, `Starting: ${describeIntent(options)}`);
  if (!owner || !activity) {
    const component = options.value('-n')?.replace(/^(.*)\/\./, '$1/$1.');
    const missing = `Error type 3\nError: Activity class {${component}} does not exist.`;
    return fail(
      call,
      component ? missing : `Error: Activity not started, unable to resolve ${describeIntent(options)}`,
      0,
    );
  }
  const began = performance.now();
  const launch = owner.app && device.activities.launch(owner.app, owner.storage);
  if (owner.name === LAUNCHER) device.activities.bringToFront(undefined);
  if (launch?.state === 'HOT')
    fail(call, 'Warning: Activity not started, its current task has been brought to the front');
  if (launch?.state === 'TOP') {
    fail(
      call,
      'Warning: Activity not started, intent has been delivered to currently running top-most instance.',
    );
  }
  if (!options.has('-W')) return 0;
  await launch?.task.started;
  const ms = Math.round(performance.now() - began);
  const state = launch?.state === 'TOP' ? 'UNKNOWN (0)' : (launch?.state ?? 'HOT');
  const shown = `Activity: ${owner.app ? componentOf(owner.app) : shortComponent(owner.name, activity)}`;
  const details = device.apiLevel >= 29 ? [`LaunchState: ${state}`, shown] : [shown, `ThisTime: ${ms}`];
  return print(call, ['Status: ok', ...details, `TotalTime: ${ms}`, `WaitTime: ${ms + 2}`, 'Complete']);
};

const instrument: Command = async (call) => {
  const { device } = call;
  const { operands, has } = readOptions(call.args, { '-e': 2, '--user': 1 });
  if (has('--no-hidden-api-checks') && device.apiLevel < 28)
    return fail(call, 'Error: Unknown option: --no-hidden-api-checks');
  const [component = ''] = operands;
  const [name = '', runner] = component.split('/');
  const declared = device.packages.get(name)?.instrumentation;
  if (!declared || declared.name !== runner || !device.packages.get(declared.targetPackage)) {
    const error = `Unable to find instrumentation ${declared?.name === runner ? 'target package' : 'info for'}: ComponentInfo{${component}}`;
    print(call, [
      `INSTRUMENTATION_STATUS: Error=${error}`,
      'INSTRUMENTATION_STATUS: id=ActivityManagerService',
      'INSTRUMENTATION_STATUS_CODE: -1',
    ]);
    return fail(call, `android.util.AndroidException: INSTRUMENTATION_FAILED: ${component}`);
  }
  // Without -w nothing holds a UiAutomation connection, so no server comes of it.
  if (!has('-w')) return 0;
  return print(call, await device.automator.instrument(declared.targetPackage, call.signal, call.out));
};

export const am: Command = withVerbs({
  start,
  'start-activity': start,
  instrument,
  'force-stop'(call) {
    const [name] = readOptions(call.args, { '--user': 1 }).operands;
    if (!name)
      return javaException(
        call,
        'force-stop',
        'IllegalArgumentException: Argument expected after "force-stop"',
      );
    call.device.activities.forceStop(name);
    return 0;
  },
  broadcast: (call) =>
    print(call, [
      `Broadcasting: ${describeIntent(readOptions(call.args, INTENT_OPTIONS))}`,
      'Broadcast completed: result=0',
    ]),
  'clear-exit-info': () => 0,
  'get-current-user': (call) => print(call, '0'),
});

/** Only its common use, as a way to launch an app by package name. */
export const monkey: Command = async (call) => {
  const owner = call.device.packages.get(readOptions(call.args, INTENT_OPTIONS).value('-p') ?? '');
  print(
    call,
    call.args.map((word) => `  bash arg: ${word}`),
  );
  if (!owner?.app) return print(call, '** No activities found to run, monkey aborted.', 252);
  await call.device.activities.launch(owner.app, owner.storage).task.started;
  return print(call, 'Events injected: 1');
};
