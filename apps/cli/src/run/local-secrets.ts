import { type AdbServer, type AndroidDevice, SecretMark } from '#android';
import type { Variables } from '#contracts';
import { Failure } from '../failure.ts';
import { logLine } from '../terminal.ts';

export const SECRET_PREFIX = 'TAPFARM_SECRETS_';
/** In a mark, where a host names the file that knows the secrets. A run with no farm writes none down. */
const NO_FILE = 'local';

export function secretsFromEnvironment(): Variables {
  const entries = Object.entries(process.env).filter(
    ([name, value]) => name.startsWith(SECRET_PREFIX) && value,
  );
  const short = entries.find(([, value = '']) => value.length < 4);
  if (short)
    throw new Failure(
      'usage',
      `${short[0]} needs at least 4 characters: a shorter secret cannot be hidden in a trace`,
    );
  return Object.fromEntries(entries.map(([name, value = '']) => [name.slice(SECRET_PREFIX.length), value]));
}

/** Takes a device unless it has had a farm's secrets, which could not be masked here, and warns farms of our own. */
export async function takeUnmarked(
  server: AdbServer,
  device: AndroidDevice,
  usesSecrets: boolean,
): Promise<void> {
  // First, so that nobody is told to remove the mark from a device that a farm is using.
  await device.take();
  const mark = new SecretMark(() => server.link(device.facts.serial));
  await mark.check(
    NO_FILE,
    'The farm that gave them can: use the device through it, or record in its dashboard. ',
  );
  if (usesSecrets && (await mark.leave(NO_FILE)))
    logLine(
      `${device.facts.serial} is now marked as having had secrets. A farm will say how to clear it before it uses it`,
    );
}
