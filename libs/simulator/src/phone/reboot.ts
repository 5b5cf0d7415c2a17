import type { Device } from './device.ts';

/** The phone is away for `ms`. adbd then answers, and Android takes as long again to finish starting. */
export function reboot(device: Device, ms: number): void {
  const { properties, display } = device;
  device.setConnection('unplugged', ms);
  device.automator.kill();
  device.activities.endAll();
  device.renewBootId();
  properties.delete('sys.boot_completed');
  display.setAwake(false);
  display.setAwake(true);
  setTimeout(() => properties.set('sys.boot_completed', '1'), ms * 2).unref();
}
