import { hash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { DeviceFault } from '#engine';
import { type FileLock, lockFile } from '#file-lock';
import type { AdbServer } from './adb/adb-server.ts';

/** Leases keep a farm's holders apart. This keeps apart a farm and `run --local`, or two of either. */
export async function lockDevice(server: AdbServer, serial: string): Promise<FileLock> {
  const folder = join(tmpdir(), `tapfarm-devices-${userInfo().uid}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const name = hash('sha256', `${server.address.port} ${serial}`);
  const lock = await lockFile(join(folder, name), 1000);
  if (lock) return lock;
  throw heldElsewhere(serial);
}

export function heldElsewhere(serial: string): DeviceFault {
  return new DeviceFault(
    'unreachable',
    `Another Tapfarm process holds ${serial}. If that is a farm, run through it, or withdraw the device with "tapfarm devices withdraw"`,
  );
}
