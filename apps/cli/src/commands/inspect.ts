import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type FarmAddress, FarmClient } from '#client';
import {
  defaultDriver,
  type Device,
  type DriverName,
  Fingerprint,
  Landmarks,
  ScreenQuery,
  type ScreenView,
} from '#contracts';
import {
  describeElement,
  type Element,
  fingerprintOf,
  landmarksOf,
  parseScreen,
  relocate,
  type Screen,
  screenLikeness,
  ScreenText,
  selectorFor,
  TreeError,
  viewOf,
} from '#screen';
import { Failure } from '../failure.ts';
import { findFarm } from '../farm/connect.ts';
import { findDevice } from '../farm/find-device.ts';
import { interruption } from '../interrupt.ts';
import { writeNew } from '../new-files.ts';
import { chooseDevice } from '../run/choose-device.ts';
import { plain, printJson } from '../terminal.ts';

interface InspectOptions {
  since?: string;
  find?: string;
  maxElements?: number | string;
  node?: number;
  findIn?: string;
  json?: boolean;
  screenshot?: string;
  device?: string;
  driver?: DriverName;
}

const MAX_DUMP_MIB = 16;
const MAX_DUMP_BYTES = MAX_DUMP_MIB * 1024 * 1024;
/** If this process is killed, its lease ends by itself. */
const LEASE_IDLE_MS = 60_000;

/** Prints a saved dump, or a device's screen, as a model reads it. */
export async function inspect(file: string | undefined, options: InspectOptions): Promise<void> {
  if (options.node !== undefined || options.findIn !== undefined) return inspectNode(file, options);
  const query = queryOf(options);
  const view = await (file === undefined ? viewDevice(query, options) : viewDump(file, query, options));
  if (options.json) printJson(view);
  else console.log(view.text);
}

/** Prints what a step would remember of one element, or where that leads on another screen. */
async function inspectNode(
  file: string | undefined,
  { node, findIn, json, ...rest }: InspectOptions,
): Promise<void> {
  if (file === undefined || node === undefined || Object.keys(rest).length > 0) {
    throw new Failure(
      'usage',
      'Use: tapfarm inspect a.xml --node N [--find-in b.xml] [--json], with no other option',
    );
  }
  const screen = await readDump(file);
  const elements = screen.windows.flatMap((window) => window.elements);
  const element = elements[node];
  if (!element) {
    throw new Failure(
      'usage',
      `--node ${node}: ${file} has ${elements.length} elements with bounds, counted from 0`,
    );
  }
  // As a flow file holds them, so that the answer is the one that replay would get.
  const reread = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
  const fingerprint = Fingerprint.parse(reread(fingerprintOf(screen, element)));
  const landmarks = Landmarks.parse(reread(landmarksOf(screen)));
  if (findIn !== undefined) return printRelocation(fingerprint, landmarks, await readDump(findIn), json);

  const selector = selectorFor(screen, element) ?? null;
  if (json) return printJson({ element: summaryOf(element), selector, fingerprint, landmarks });
  printLines([
    nameOf(element),
    `selector: ${selector === null ? 'none: it is out of view, covered, or like others in every way' : JSON.stringify(selector)}`,
    `fingerprint: ${JSON.stringify(fingerprint)}`,
  ]);
}

function printRelocation(
  fingerprint: Fingerprint,
  landmarks: Landmarks,
  screen: Screen,
  json?: boolean,
): void {
  const { found, reasons, candidates } = relocate(fingerprint, landmarks, screen);
  if (json) {
    return printJson({
      found: found ? summaryOf(found) : null,
      reasons,
      candidates: candidates.map(({ element, score }) => ({ ...summaryOf(element), score })),
      screen_likeness: Number(screenLikeness(landmarks, screen).toFixed(2)),
    });
  }
  printLines([
    found ? `found node ${found.index}: ${nameOf(found)}` : 'refused',
    ...reasons.map((reason) => `  ${reason}`),
    ...(candidates.length > 0 ? ['candidates:'] : []),
    ...candidates.map(
      ({ element, score }) => `  ${score.toFixed(2)} node ${element.index}: ${nameOf(element)}`,
    ),
  ]);
}

function summaryOf({ index, bounds, className, id, text, desc, editable }: Element): object {
  return {
    bounds,
    node: index,
    class: className,
    id: id || undefined,
    text: (!editable && text) || undefined,
    desc: desc || undefined,
  };
}

function nameOf(element: Element): string {
  return describeElement(element.editable ? { ...element, text: '' } : element);
}

function printLines(lines: string[]): void {
  for (const line of lines) console.log(plain(line));
}

function queryOf({ find, maxElements }: InspectOptions): ScreenQuery {
  const { data, error } = ScreenQuery.safeParse({ find, max_elements: maxElements });
  if (data) return data;
  const [{ path, message } = { path: [], message: '' }] = error.issues;
  throw new Failure('usage', `${path[0] === 'find' ? '--find' : '--max-elements'}: ${message}`);
}

async function viewDump(file: string, query: ScreenQuery, options: InspectOptions): Promise<ScreenView> {
  if ((options.device ?? options.driver ?? options.screenshot) !== undefined) {
    throw new Failure(
      'usage',
      '--device, --driver and --screenshot are for a live screen. Leave them out, or leave out the file',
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
    const view = await client.screen(lease.id, query);
    if (options.screenshot) await writeNew(options.screenshot, await client.screenshot(lease.id));
    return view;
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
  const [{ AdbServer, AndroidDevice, DeviceScanner, userAdbAddress }, { Engine }, { takeUnmarked }] =
    await Promise.all([import('#android'), import('#engine'), import('../run/local-secrets.ts')]);
  const server = new AdbServer(userAdbAddress());
  const facts = chooseDevice(await new DeviceScanner(server).scan(), options);
  const device = new AndroidDevice(server, facts, options.driver ?? defaultDriver(facts));
  const signal = interruption();
  try {
    await takeUnmarked(server, device, false);
    await device.prepare({ signal, permit: () => signal.throwIfAborted() });
    const engine = new Engine(device);
    const view = await engine.look(signal, query);
    if (options.screenshot) await writeNew(options.screenshot, (await engine.screenshot(signal)).jpeg);
    return view;
  } finally {
    await device.close();
  }
}
