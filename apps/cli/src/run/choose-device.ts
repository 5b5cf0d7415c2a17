import { CONNECTION_REMEDIES, type DeviceFacts, overrideSelector } from '#contracts';
import type { Flow } from '#importers';
import { Failure } from '../failure.ts';
import type { RunRequest } from './result.ts';

/** The attached device for a flow. With no farm to enrol devices, it takes one only when there is no doubt which. */
export function chooseDevice(
  attached: DeviceFacts[],
  request: Pick<RunRequest, 'device' | 'pool'>,
  flow?: Flow,
): DeviceFacts {
  const {
    id,
    pool,
    min_api: least = 0,
    max_api: most = Infinity,
  } = overrideSelector(flow?.case.device, { id: request.device, pool: request.pool });
  const serials = attached.map(({ serial }) => serial).join(', ');
  if (attached.length === 0) {
    throw new Failure(
      'setup',
      'No device is attached. Start an emulator, attach a phone with USB debugging on, or try "tapfarm simulate"',
    );
  }

  let candidates = attached;
  if (id !== undefined) {
    candidates = attached.filter(({ serial, stable_id }) => id === serial || id === stable_id);
    if (candidates.length === 0)
      throw new Failure('usage', `No device "${id}" is attached. Use one of: ${serials}`);
  } else if (pool !== undefined && (attached.length > 1 || request.pool !== undefined)) {
    // A flow's own pool is a farm's name, which a lone attached device need not know.
    candidates = attached.filter((device) => device.pool === pool);
    if (candidates.length === 0)
      throw new Failure(
        'usage',
        `No attached device is in the pool "${pool}". Choose one with --device: ${serials}`,
      );
  }

  const online = candidates.filter(({ connection }) => connection === 'online');
  const [away] = candidates;
  if (online.length === 0 && away && away.connection !== 'online') {
    throw new Failure(
      'setup',
      `${away.serial} is ${away.connection}. ${CONNECTION_REMEDIES[away.connection]}`,
    );
  }
  const [device, other] = online.filter(
    ({ api_level: level }) => (level ?? 0) >= least && (level ?? 0) <= most,
  );
  if (!device) throw new Failure('setup', `${flow?.file} asks for an API level that no device here has`);
  if (other && (pool === undefined || pool === 'default'))
    throw new Failure('usage', `Several devices are attached. Choose one with --device: ${serials}`);
  return device;
}
