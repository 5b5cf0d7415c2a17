import {
  type Check,
  CONNECTION_REMEDIES,
  type Device,
  type Examined,
  type Health,
  Unready,
} from '#contracts';
import type { Host, Token } from '../database/generated/client.ts';
import { isConnected } from '../device-state/device-view.ts';
import { mismatchOf } from '../hosts/host-view.ts';
import { expiryOf, noticeOf } from '../hosts/token-term.ts';
import { about, fault, type Finding, ok, warning } from './check.ts';

// What a host's answer means. None of this touches anything.

const RESTART_AGENT = 'Start "tapfarm agent" there, or for the farm\'s own host, "tapfarm up"';

const AILMENTS: Record<Exclude<Health, 'well' | 'offline'>, Finding> = {
  slow: warning('It is slow to answer, or is still getting ready', 'Ask again in a minute'),
  silent: fault('adb lists it, but its shell does not answer', 'Plug it in again, or restart it'),
  server_dead: warning(
    'Its on-device server is not running',
    'A repair starts it, as its next task would',
    true,
  ),
  fell_back: warning(
    'Its on-device server kept dying, so the slower shell driver stands in',
    'A repair tries the server again. If it still dies, restart the device',
    true,
  ),
  no_server: warning(
    'Its on-device server is not installed',
    'Its next task installs it, and says why if it cannot. Some phones need "Install via USB" turned on',
  ),
};

export function nameOf({ host, serial }: Device): string {
  return `${host}/${serial}`;
}

/** `answer` is missing if the host gave none. */
export function checkHost(
  host: Host & { tokens: Token[] },
  answer: Examined | undefined,
  farmVersion: string,
): Check {
  const finding = (): Finding => {
    const mismatch = mismatchOf(host, farmVersion);
    if (mismatch !== undefined) return fault('Its device agent was turned away', mismatch);
    if (host.tokens.length === 0)
      return (host.seenAt ? fault : warning)(
        'Its tokens are revoked or have expired',
        `Start its device agent with a new one, from "tapfarm hosts rotate ${host.name}"`,
      );
    if (host.seenAt === null) return warning('It has never connected', RESTART_AGENT);
    if (!isConnected(host)) return fault(`Not connected since ${host.seenAt.toISOString()}`, RESTART_AGENT);
    if (!answer) return fault('It is connected, but did not answer', 'Restart its device agent');
    const notice = noticeOf(host.name, expiryOf(host, host.tokens));
    if (notice !== undefined) return warning(['Its token expires soon', ...answer.faults].join('. '), notice);
    return answer.faults.length > 0 ? warning(answer.faults.join('. '), null) : ok('Connected');
  };
  return about('host', host.name, finding());
}

export function checkDevice(device: Device, health: Health | undefined): Check {
  return about('device', nameOf(device), findingOf(device, health));
}

function findingOf(device: Device, health: Health | undefined): Finding {
  const { state, detail, connection, enrolled, model, android, driver, pool } = device;
  const grave = enrolled && connection !== 'booting' ? fault : warning;
  if (device.cause === 'drained' || device.cause === 'quarantined')
    return warning(`It is ${device.cause}`, detail);
  if (device.cause === 'host_drained' || device.cause === 'host_stopping')
    return warning('Its host takes no new work', detail);
  if (Unready.safeParse(device.cause).success) return fault('It is not ready for work', detail ?? '');
  if (state === 'unavailable') {
    if (device.cause === 'host_away' || connection === 'online')
      return grave(detail ?? 'Its host is not connected', RESTART_AGENT);
    if (connection === 'absent')
      return grave(
        CONNECTION_REMEDIES.absent,
        `Attach it again, or withdraw it, in the dashboard or by "tapfarm devices withdraw ${nameOf(device)}"`,
      );
    return grave(`It is ${connection}`, CONNECTION_REMEDIES[connection], health === 'offline');
  }
  const what = `${model}, Android ${android}`;
  if (state === 'not_enrolled')
    return warning(
      `${what}. It is not enrolled, so it takes no task`,
      `Enrol it, in the dashboard or by "tapfarm devices enrol ${nameOf(device)}"`,
    );
  if (health !== undefined && health !== 'well' && health !== 'offline') return AILMENTS[health];
  return ok(
    `${what}, in the pool ${pool} with the ${driver} driver. ${state === 'idle' ? 'Idle' : `Busy: ${detail}`}`,
  );
}

export function checkFleet(devices: Device[]): Check[] {
  if (devices.some(({ state }) => state === 'idle' || state === 'busy')) return [];
  const remedy =
    devices.length > 0 ? 'Mend or enrol one' : 'Start an emulator, or attach a phone with USB debugging on';
  return [about('device', null, fault('No device can take tasks', remedy))];
}
