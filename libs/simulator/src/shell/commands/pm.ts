import { shortComponent } from '../../phone/activities.ts';
import { pause } from '../../phone/latency.ts';
import { fail, javaException, print, readOptions, withVerbs, type Call, type Command } from '../command.ts';
import { INTENT_OPTIONS, resolveIntent } from './am.ts';

const MATCH = 'priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false';

const operandsOf = (call: Call): string[] => readOptions(call.args, { '--user': 1 }).operands;

const install: Command = async (call) => {
  const { device } = call;
  const { operands, has, value } = readOptions(call.args, { '-S': 1, '-i': 1, '--user': 1, '--abi': 1 });
  const [path = '-'] = operands;
  if (path === '-' && !(Number(value('-S')) > 0))
    return fail(call, 'Error: must either specify a package size or an APK file');
  const apk = path === '-' ? await call.stdin.read(Number(value('-S'))) : device.files.stat(path)?.data;
  if (!apk)
    return fail(
      call,
      path === '-' ? 'Error: failed to write; the stream ended early' : `Error: Unable to open file: ${path}`,
      255,
    );
  await pause(device.latency.draw('install'), device.power);
  const failure = await device.packages.install(apk, {
    // Replacing became the default in Android 9.
    replace: has('-r') || (device.apiLevel >= 28 && !has('-R')),
    allowTest: has('-t'),
    allowDowngrade: has('-d'),
    allowOldTarget: has('--bypass-low-target-sdk-block'),
  });
  return failure === undefined ? print(call, 'Success') : print(call, `Failure [${failure}]`, 1);
};

const list = withVerbs({
  packages(call) {
    const { operands, has } = readOptions(call.args, { '--user': 1 });
    if (has('--show-versioncode') && call.device.apiLevel < 26)
      return fail(call, 'Error: Unknown option: --show-versioncode', 255);
    const found = call.device.packages
      .all()
      .filter(({ name, system }) => name.includes(operands[0] ?? '') && !has(system ? '-3' : '-s'));
    return print(
      call,
      found.map(
        ({ name, path, versionCode }) =>
          `package:${has('-f') ? `${path}=` : ''}${name}${has('--show-versioncode') ? ` versionCode:${versionCode}` : ''}`,
      ),
    );
  },
  instrumentation(call) {
    const [target] = operandsOf(call);
    return print(
      call,
      call.device.packages
        .all()
        .flatMap(({ name, instrumentation: each }) =>
          each && (target ?? each.targetPackage) === each.targetPackage
            ? `instrumentation:${name}/${each.name} (target=${each.targetPackage})`
            : [],
        ),
    );
  },
  features: (call) =>
    print(
      call,
      ['screen.portrait', 'touchscreen', 'wifi'].map((name) => `feature:android.hardware.${name}`),
    ),
  users: (call) => print(call, ['Users:', '\tUserInfo{0:Owner:c13} running']),
});

const permission =
  (verb: 'grant' | 'revoke'): Command =>
  (call) => {
    const [name = '', granted = ''] = operandsOf(call);
    const found = call.device.packages.get(name);
    if (!found) return javaException(call, verb, `IllegalArgumentException: Unknown package: ${name}`);
    found.granted[verb === 'grant' ? 'add' : 'delete'](granted);
    return 0;
  };

export const pm: Command = withVerbs({
  install,
  list,
  grant: permission('grant'),
  revoke: permission('revoke'),
  path(call) {
    const found = call.device.packages.get(operandsOf(call)[0] ?? '');
    return found ? print(call, `package:${found.path}`) : 1;
  },
  uninstall: (call) =>
    call.device.packages.uninstall(operandsOf(call)[0] ?? '')
      ? print(call, 'Success')
      : print(call, 'Failure [DELETE_FAILED_INTERNAL_ERROR]', 1),
  clear: (call) =>
    call.device.packages.clear(operandsOf(call)[0] ?? '') ? print(call, 'Success') : fail(call, 'Failed'),
  'query-activities'(call) {
    const { owner, activity } = resolveIntent(call.device, readOptions(call.args, INTENT_OPTIONS));
    if (!owner || !activity) return print(call, 'No activities found');
    return print(call, [
      '1 activities found:',
      '  Activity #0:',
      `    ${MATCH}`,
      `    ${shortComponent(owner.name, activity)}`,
    ]);
  },
  'resolve-activity'(call) {
    const options = readOptions(call.args, INTENT_OPTIONS);
    const { owner, activity } = resolveIntent(call.device, options);
    if (!owner || !activity) return print(call, 'No activity found');
    const component = shortComponent(owner.name, activity);
    if (options.has('--components')) return print(call, component);
    const details = options.has('--brief')
      ? [component]
      : ['ActivityInfo:', `  name=${activity}`, `  packageName=${owner.name}`];
    return print(call, [MATCH, ...details]);
  },
});
