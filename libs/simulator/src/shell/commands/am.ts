import { shortComponent } from '../../phone/activities.ts';
import { LAUNCHER } from '../../ui/system-ui.ts';
import { fail, javaException, print, readOptions, withVerbs, type Command } from '../command.ts';
import { describeIntent, intentOptions, readIntent, resolveIntent, targetOf } from './intent.ts';

const NEW_TASK = '0x10000000';
const WARNINGS = {
  COLD: [],
  HOT: ['Warning: Activity not started, its current task has been brought to the front'],
  TOP: ['Warning: Activity not started, intent has been delivered to currently running top-most instance.'],
};

const start: Command = async (call) => {
  const { device } = call;
  const { activities } = device;
  const options = intentOptions(call.args);
  const intent = call.args.length > 0 ? readIntent(options) : 'IllegalArgumentException: No intent supplied';
  if (typeof intent === 'string') return javaException(call, 'start', intent);
  const matches = resolveIntent(device, options);
  const [match] = matches;
  if (options.has('-S') && match) {
    print(call, `Stopping: ${match.owner.name}`);
    activities.forceStop(match.owner.name);
  }
  print(call, `Starting: ${describeIntent(device, options)}`);
  // With -W, errors and warnings go to stdout.
  const report = { ...call, out: options.has('-W') ? call.out : call.err };
  if (!match) {
    const component = targetOf(options)?.replace(/^(.*)\/\./, '$1/$1.');
    if (component?.includes('/'))
      return print(report, ['Error type 3', `Error: Activity class {${component}} does not exist.`]);
    const described = describeIntent(device, options, options.value('-f') ?? NEW_TASK);
    return print(report, `Error: Activity not started, unable to resolve ${described}`);
  }
  const began = performance.now();
  const apps = matches.flatMap(({ owner }) => owner.app ?? []);
  const launch = apps.length === 1 && apps[0] ? activities.launch(apps[0], intent) : undefined;
  if (apps.length > 1) activities.choose(apps, intent);
  if (match.owner.name === LAUNCHER) activities.bringToFront(undefined);
  print(report, WARNINGS[launch?.state ?? 'COLD']);
  if (!options.has('-W')) return 0;
  await launch?.task.started;
  const ms = Math.round(performance.now() - began);
  const state = launch?.state === 'TOP' ? 'UNKNOWN (0)' : (launch?.state ?? 'HOT');
  const { prompt } = activities;
  const shown = `Activity: ${prompt ? shortComponent(prompt.packageName, prompt.activity) : shortComponent(match.owner.name, match.activity)}`;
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
      `Broadcasting: ${describeIntent(call.device, intentOptions(call.args))}`,
      'Broadcast completed: result=0',
    ]),
  'clear-exit-info': () => 0,
  'get-current-user': (call) => print(call, '0'),
});

/** Only its common use, as a way to launch an app by package name. */
export const monkey: Command = async (call) => {
  const owner = call.device.packages.get(intentOptions(call.args).value('-p') ?? '');
  print(
    call,
    call.args.map((word) => `  bash arg: ${word}`),
  );
  if (!owner?.app) return print(call, '** No activities found to run, monkey aborted.', 252);
  await call.device.activities.launch(owner.app).task.started;
  return print(call, 'Events injected: 1');
};
