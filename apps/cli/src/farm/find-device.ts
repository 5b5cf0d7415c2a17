import type { FarmClient } from '#client';
import { type Device, devicesNamed } from '#contracts';
import { Failure } from '../failure.ts';

export async function findDevice(client: FarmClient, name: string): Promise<Device> {
  const { devices } = await client.devices();
  const [device, ...others] = devicesNamed(devices, name);
  if (device && others.length === 0) return device;
  const offered = (device ? [device, ...others] : devices)
    .map(({ host, serial }) => `${host}/${serial}`)
    .join(', ');
  const trouble = device ? `Several devices are called "${name}"` : `The farm has no device "${name}"`;
  throw new Failure('usage', offered ? `${trouble}. Use one of: ${offered}` : `${trouble}, nor any other`);
}
