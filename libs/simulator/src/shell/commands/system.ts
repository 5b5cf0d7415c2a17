import { SERVER_PACKAGE, SERVER_PID } from '../../automator/automator.ts';
import type { Device } from '../../phone/device.ts';
import { pause } from '../../phone/latency.ts';
import { SYSTEM_PID } from '../../phone/log.ts';
import type { Shade } from '../../ui/system-panels.ts';
import { LAUNCHER, SYSTEM_UI } from '../../ui/system-ui.ts';
import { fail, print, withVerbs, type Command } from '../command.ts';

export const getprop: Command = (call) => {
  const [name, fallback = ''] = call.args;
  if (name !== undefined) return print(call, call.device.property(name) || fallback);
  return print(call, [...call.device.properties].map(([key, value]) => `[${key}]: [${value}]`).sort());
};

export const setprop: Command = (call) => {
  const [name, value] = call.args;
  if (name === undefined || value === undefined) return fail(call, 'usage: setprop NAME VALUE');
  // The shell user may set little else.
  if (!/^(debug|(persist\.)?log\.tag)\./.test(name)) {
    return fail(call, `Failed to set property '${name}' to '${value}'.\nSee dmesg for error reason.`);
  }
  call.device.properties.set(name, value);
  return 0;
};

export const settings: Command = (call) => {
  const [verb, namespace, key = '', value] = call.args[0] === '--user' ? call.args.slice(2) : call.args;
  const table = Object.entries(call.device.settings).find(([name]) => name === namespace)?.[1];
  if (!table) return fail(call, `Invalid namespace '${namespace}'`, 255);
  if (verb === 'get') return print(call, table.get(key) ?? 'null');
  if (verb === 'list') return print(call, [...table].map((entry) => entry.join('=')).sort());
  if (verb === 'delete') print(call, `Deleted ${Number(table.delete(key))} rows`);
  else if (verb === 'put' && value !== undefined) table.set(key, value);
  else return fail(call, 'Bad arguments', 255);
  if (key.endsWith('_rotation')) call.device.display.changed();
  return 0;
};

export const wm: Command = withVerbs({
  size(call) {
    const { display } = call.device;
    const [asked] = call.args;
    const { panel, override } = display;
    if (asked === undefined) {
      const overridden =
        override.width === undefined ? [] : [`Override size: ${override.width}x${override.height}`];
      return print(call, [`Physical size: ${panel.width}x${panel.height}`, ...overridden]);
    }
    const [width, height] = /^([1-9]\d{2,3})x([1-9]\d{2,3})$/.exec(asked)?.slice(1).map(Number) ?? [];
    if (asked !== 'reset' && !width) return fail(call, `Error: bad size ${asked}`, 255);
    display.override = {
      ...(override.density ? { density: override.density } : {}),
      ...(width ? { width, height } : {}),
    };
    display.changed();
    return 0;
  },
  density(call) {
    const { display } = call.device;
    const [asked] = call.args;
    const { density, ...size } = display.override;
    if (asked === undefined) {
      return print(call, [
        `Physical density: ${display.panel.density}`,
        ...(density ? [`Override density: ${density}`] : []),
      ]);
    }
    if (asked !== 'reset' && !(Number(asked) >= 72)) return fail(call, 'Error: density must be >= 72', 255);
    display.override = asked === 'reset' ? size : { ...size, density: Number(asked) };
    display.changed();
    return 0;
  },
  'dismiss-keyguard'({ device }) {
    device.display.dismissKeyguard();
    return 0;
  },
});

const setShade =
  (shade: Shade | undefined): Command =>
  ({ device }) => {
    device.display.setShade(shade);
    return 0;
  };

export const statusbar: Command = withVerbs({
  'expand-notifications': setShade('notifications'),
  'expand-settings': setShade('settings'),
  collapse: setShade(undefined),
});

function processes({ activities, automator }: Device): [name: string, pid: number][] {
  const running = new Map(Object.entries({ system_server: SYSTEM_PID, [SYSTEM_UI]: 901, [LAUNCHER]: 1240 }));
  for (const [name, task] of activities.tasks) running.set(name, task.pid);
  if (automator.running) running.set(SERVER_PACKAGE, SERVER_PID);
  return [...running];
}

export const ps: Command = (call) => {
  if (call.args.includes('--help'))
    return print(call, ['usage: ps [-Ae]', '', '-A  All', '-e  Synonym for -A']);
  const row = (user: string, pid: number, name: string): string =>
    `${user.padEnd(12)}${String(pid).padStart(6)}   356 13640212 120432 0                   0 S ${name}`;
  const rows = processes(call.device).map(([name, pid]) =>
    row(pid === SYSTEM_PID ? 'system' : `u0_a${pid % 200}`, pid, name),
  );
  return print(call, ['USER           PID  PPID      VSZ    RSS WCHAN            ADDR S NAME', ...rows]);
};

export const pidof: Command = (call) => {
  const pids = processes(call.device).flatMap(([name, pid]) => (call.args.includes(name) ? [pid] : []));
  return pids.length > 0 ? print(call, pids.join(' ')) : 1;
};

export const sleep: Command = async (call) => {
  const seconds = Number(call.args[0]);
  if (!(seconds >= 0)) return fail(call, `sleep: Not a number '${call.args[0] ?? ''}'`);
  await pause(seconds * 1000, call.signal);
  return 0;
};
