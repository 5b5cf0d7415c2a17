import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type FarmAddress, FarmClient } from '#client';
import { defaultDriver, type Device, type DriverName, ScreenQuery, type ScreenView } from '#contracts';
import { parseScreen, type Screen, ScreenText, TreeError, viewOf } from '#screen';
import { Failure } from '../failure.ts';
import { findFarm } from '../farm/connect.ts';
import { findDevice } from '../farm/find-device.ts';
import { interruption } from '../interrupt.ts';
import { chooseDevice } from '../run/choose-device.ts';
import { printJson } from '../terminal.ts';

export interface InspectOptions {
  since?: string;
  find?: string;
  maxElements?: number | string;
  json?: boolean;
  device?: string;
  driver?: DriverName;
}

const MAX_DUMP_MIB = 16;
const MAX_DUMP_BYTES = MAX_DUMP_MIB * 1024 * 1024;
/** If this process is killed, its lease ends by itself. */
const LEASE_IDLE_MS = 60_000;

/** Prints a saved dump, or a device's screen, as a model reads it. */
export async function inspect(file: string | undefined, options: InspectOptions): Promise<void> {
  const query = queryOf(options);
  const view = await (file === undefined ? viewDevice(query, options) : viewDump(file, query, options));
  if (options.json) printJson(view);
  else console.log(view.text);
}

function queryOf({ find, maxElements }: InspectOptions): ScreenQuery {
  const { data, error } = ScreenQuery.safeParse({ find, max_elements: maxElements });
  if (data) return data;
  const [{ path, message } = { path: [], message: '' }] = error.issues;
  throw new Failure('usage', `${path[0] === 'find' ? '--find' : '--max-elements'}: ${message}`);
}

async function viewDump(file: string, query: ScreenQuery, options: InspectOptions): Promise<ScreenView> {
  if (options.device !== undefined || options.driver !== undefined) {
    throw new Failure(
      'usage',
      '--device and --driver are for a live screen. Leave them out, or leave out the file',
    );
  }
  const screenText = new ScreenText();
  if (options.since !== undefined) screenText.render(await readDump(options.since));
  const screen = await readDump(file);
  const text = screenText.render(screen, { find: query.find, maxElements: query.max_elements, delta: true });
  return { ...viewOf(screen), text };
}

async function readDump(file: string): Promise<Screen> {
  const refuse = (why: string): Failure => new Failure('usage', `${file} ${why}`);
  // A pipe has no size to ask for, so one byte more than the limit is read.
  const bytes = await buffer(createReadStream(file, { end: MAX_DUMP_BYTES })).catch((error: Error) => {
    throw refuse(`cannot be read (${error.message})`);
  });
  if (bytes.length > MAX_DUMP_BYTES) throw refuse(`is larger than ${MAX_DUMP_MIB} MiB, the limit for a dump`);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw refuse('is not UTF-8 text. Copy the dump with "adb pull": PowerShell\'s ">" can write UTF-16');
  }
  try {
    return parseScreen(bytes.toString());
  } catch (error) {
    if (!(error instanceof TreeError)) throw error;
    throw refuse(`is not a UI tree. ${error.message}. Make one with "adb shell uiautomator dump"`);
  }
}

function viewDevice(query: ScreenQuery, options: InspectOptions): Promise<ScreenView> {
  if (options.since !== undefined) {
    throw new Failure('usage', '--since compares two dumps: tapfarm inspect later.xml --since earlier.xml');
  }
  const farm = findFarm();
  return farm ? viewOnFarm(farm, query, options) : viewAttached(query, options);
}

async function viewOnFarm(
  farm: FarmAddress,
  query: ScreenQuery,
  options: InspectOptions,
): Promise<ScreenView> {
  if (options.driver !== undefined) {
    throw new Failure(
      'usage',
      'On a farm a device keeps its driver. Change it with "tapfarm devices enrol --driver"',
    );
  }
  const client = new FarmClient(farm);
  const { id } = await (options.device === undefined ? onlyIdle(client) : findDevice(client, options.device));
  // A first Ctrl-C lets the read end, so that the device is released.
  interruption();
  const lease = await client.lease({ device: { id }, idle_ms: LEASE_IDLE_MS });
  try {
    return await client.screen(lease.id, query);
  } finally {
    await client.release(lease.id).catch(() => undefined);
  }
}

async function onlyIdle(client: FarmClient): Promise<Device> {
  const idle = (await client.devices()).devices.filter(({ state }) => state === 'idle');
  const [device, other] = idle;
  if (!device) throw new Failure('setup', 'The farm has no idle device. "tapfarm devices" says why');
  if (!other) return device;
  const names = idle.map(({ host, serial }) => `${host}/${serial}`).join(', ');
  throw new Failure('usage', `Several devices are idle. Choose one with --device: ${names}`);
}

async function viewAttached(query: ScreenQuery, options: InspectOptions): Promise<ScreenView> {
  const [{ AdbServer, AndroidDevice, DeviceScanner, userAdbAddress }, { Engine }] = await Promise.all([
    import('#android'),
    import('#engine'),
  ]);
  const server = new AdbServer(userAdbAddress());
  const facts = chooseDevice(await new DeviceScanner(server).scan(), options);
  const device = new AndroidDevice(server, facts, options.driver ?? defaultDriver(facts));
  const signal = interruption();
  try {
    await device.prepare({ signal, permit: () => signal.throwIfAborted() });
    return await new Engine(device).look(signal, query);
  } finally {
    await device.close();
  }
}
