import type { ActionValues, PermissionGroup } from '#contracts';
import { type Control, DeviceFault } from '#engine';
import type { Link } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { unconfirmed } from './launch.ts';
import { requireInstalled } from './packages.ts';

// oxfmt-ignore
const GROUPS: Record<Exclude<PermissionGroup, 'all'>, string[]> = {
  bluetooth: ['BLUETOOTH_CONNECT', 'BLUETOOTH_SCAN', 'BLUETOOTH_ADVERTISE'],
  calendar: ['READ_CALENDAR', 'WRITE_CALENDAR'],
  camera: ['CAMERA'],
  contacts: ['READ_CONTACTS', 'WRITE_CONTACTS', 'GET_ACCOUNTS'],
  location: ['ACCESS_COARSE_LOCATION', 'ACCESS_FINE_LOCATION', 'ACCESS_BACKGROUND_LOCATION'],
  media: ['READ_MEDIA_IMAGES', 'READ_MEDIA_VIDEO', 'READ_MEDIA_AUDIO', 'READ_MEDIA_VISUAL_USER_SELECTED', 'READ_EXTERNAL_STORAGE'],
  microphone: ['RECORD_AUDIO'],
  notifications: ['POST_NOTIFICATIONS'],
  phone: ['CALL_PHONE', 'ANSWER_PHONE_CALLS', 'READ_PHONE_STATE', 'READ_PHONE_NUMBERS'],
  sms: ['READ_SMS', 'RECEIVE_SMS', 'SEND_SMS'],
  storage: ['READ_EXTERNAL_STORAGE', 'WRITE_EXTERNAL_STORAGE'],
};
const MEMBERS = new Map(
  Object.entries(GROUPS).map(([group, names]) => [group, names.map((name) => `android.permission.${name}`)]),
);

/** What the package manager says of a permission that this Android, or this app, has no switch for. */
const NO_SWITCH = /not a changeable permission type|Unknown permission|has not requested permission/;

interface Standing {
  requested: Set<string>;
  /** Older versions list only those that have been granted or asked for. */
  granted: Map<string, boolean>;
}

/** From `dumpsys package`. The first list of runtime permissions is the main user's. */
export function parsePermissions(dump: string): Standing {
  const section = (title: string): string[] => {
    const found = new RegExp(
      String.raw`^( *)${title} permissions:\s*?\n((?:\1 +\S.*(?:\r?\n|$))*)`,
      'm',
    ).exec(dump);
    return (found?.[2] ?? '')
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  };
  const nameOf = (line: string): string => line.split(/[:,]/)[0] ?? '';
  return {
    requested: new Set(section('requested').map(nameOf)),
    granted: new Map(section('runtime').map((line) => [nameOf(line), line.includes('granted=true')])),
  };
}

export async function setPermissions(
  link: Link,
  app: string,
  wanted: ActionValues['permissions'],
  control: Control,
): Promise<void> {
  const { signal } = control;
  const { requested, granted } = parsePermissions(
    (await link.shell(sh`dumpsys package ${app}`, { signal })).stdout,
  );
  if (requested.size === 0) await requireInstalled(link, app, signal);

  // The more exactly a permission is named, the later it is decided.
  const rank = (name: string): number => (name === 'all' ? 0 : MEMBERS.has(name) ? 1 : 2);
  const allowed = new Map<string, boolean>();
  for (const [name, state] of Object.entries(wanted).sort(([a], [b]) => rank(a) - rank(b))) {
    if (rank(name) === 2 && !requested.has(name) && state === 'allow')
      throw new DeviceFault('refused', `${app} does not ask for ${name}, so it cannot be granted`);
    const meant =
      name === 'all' ? [...granted.keys(), ...[...MEMBERS.values()].flat()] : (MEMBERS.get(name) ?? [name]);
    for (const permission of meant) if (requested.has(permission)) allowed.set(permission, state === 'allow');
  }

  // Only what differs, since a revocation kills the app.
  const changes = [...allowed].filter(([permission, allow]) => (granted.get(permission) ?? false) !== allow);
  await Promise.all(
    changes.map(async ([permission, allow]) => {
      const verb = allow ? 'grant' : 'revoke';
      const { output, exitCode } = await link
        .send(sh`pm ${verb} ${app} ${permission}`, control)
        .catch(unconfirmed);
      if ((exitCode === 0 && output.trim() === '') || (NO_SWITCH.test(output) && !(permission in wanted)))
        return;
      const why = /\w+Exception: .*/.exec(output)?.[0] ?? output.trim().split('\n')[0];
      throw new DeviceFault('refused', `Android would not ${verb} ${permission}: ${why}`);
    }),
  );
}
