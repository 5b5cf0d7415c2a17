import { parse } from 'node:path';
import { AdbServer, AndroidDevice, DeviceScanner, userAdbAddress } from '#android';
import type { FarmClient } from '#client';
import {
  AppId,
  type Case,
  caseOfTape,
  clip,
  defaultDriver,
  type DriverName,
  type Recorded,
  WrittenCase,
} from '#contracts';
import type { Control } from '#engine';
import { Recorder } from '#recorder';
import { EXIT, Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { aborted, interruption } from '../interrupt.ts';
import { borrow, isHeld } from '../record/borrow.ts';
import { COMMANDS, Desk } from '../record/desk.ts';
import { FlowFile } from '../record/flow-file.ts';
import { summaryOf } from '../record/summary.ts';
import { chooseDevice } from '../run/choose-device.ts';
import { takeUnmarked } from '../run/local-secrets.ts';
import { plain } from '../terminal.ts';
import { Undo } from '../undo.ts';

interface RecordOptions {
  app?: string;
  device?: string;
  driver?: DriverName;
  name?: string;
  overwrite?: boolean;
  borrow?: boolean;
  save?: boolean;
}

const SLOW =
  'The shell driver takes seconds to read the screen: wait for "ready", or for each step, before the next touch. "--driver server" keeps up, but opens the phone to everyone on its network while it runs.';

export async function record(path: string | undefined, options: RecordOptions): Promise<void> {
  const file = new FlowFile(path, options.overwrite);
  const { app, name = clip(parse(file.path).name, 200) } = options;
  if (app !== undefined && (!AppId.safeParse(app).success || app.startsWith('$')))
    throw new Failure('usage', '--app takes the package name of an app, such as com.example.shop');
  if (!WrittenCase.shape.name.safeParse(name).success)
    throw new Failure('usage', '--name takes up to 200 characters, and cannot be empty');
  const farm = options.save || options.borrow ? connect() : undefined;
  // A wrong address or token must not be found out only after the work is done.
  await farm?.devices();

  const server = new AdbServer(userAdbAddress());
  const facts = chooseDevice(await new DeviceScanner(server).scan(), options);
  const device = new AndroidDevice(server, facts, options.driver ?? defaultDriver(facts));
  const signal = interruption();
  const control: Control = { signal, permit: () => signal.throwIfAborted() };
  await Undo.after(async (undo) => {
    try {
      await take(server, device, options.borrow ? farm : undefined, control, undo);
    } finally {
      undo.add(() => device.close());
    }
    const recorder = await Recorder.for(device, signal);
    undo.add(() => recorder.stop());
    if (app !== undefined)
      await device.send({ kind: 'launch', app, restart: true, extras: undefined }, control);
    const source = await follow(recorder, device, { file, name, app }, signal);
    if (!source || !farm || !options.save) return;
    const { number } = await farm.saveCase({ case: source, origin: 'recorded' });
    console.log(`Saved it in the farm's library as ${number}.`);
  }).catch((error: unknown) => {
    throw signal.aborted && !file.written
      ? new Failure('setup', 'It was stopped before anything was recorded')
      : error;
  });
}

function take(
  server: AdbServer,
  device: AndroidDevice,
  farm: FarmClient | undefined,
  control: Control,
  undo: Undo,
): Promise<void> {
  const { serial } = device.facts;
  // What is on the screen goes into the file, where a farm's secret would stay.
  const prepare = (): Promise<void> =>
    takeUnmarked(server, device, false).then(() => device.prepare(control));
  if (farm) return borrow(farm, serial, prepare, undo);
  return prepare().catch((error: unknown) => {
    if (!isHeld(error)) throw error;
    throw new Failure(
      'setup',
      `Another Tapfarm process holds ${serial}. If that is a farm, add --borrow, which withdraws the device until the recording ends`,
    );
  });
}

/** Runs the recording to its end. Gives the case, unless it is empty or was cut short. */
async function follow(
  recorder: Recorder,
  device: AndroidDevice,
  { file, name, app }: { file: FlowFile; name: string; app: string | undefined },
  signal: AbortSignal,
): Promise<Case | undefined> {
  const { lost } = await recorder.start(app, signal);
  // Until there is more than these, nobody has recorded anything.
  const given = recorder.steps.length;
  const opened = recorder.steps[0]?.launch;
  let recorded: Recorded = await device.describe(opened, signal);
  const current = (): Case | undefined => {
    const { steps } = recorder;
    if (!file.written && steps.length <= given) return undefined;
    const source = caseOfTape(name, { steps, recorded });
    // A launcher is no app that a replay could start with.
    if (!steps.some(({ launch }) => launch !== undefined)) delete source.app;
    return source.steps.length > 0 ? source : undefined;
  };
  const desk = new Desk(recorder);
  const unwritable = Promise.withResolvers<Error>();
  let saved = recorder.steps;
  recorder.prependListener('steps', () => {
    const { steps } = recorder;
    if (steps.length === saved.length && steps.every((step, at) => step === saved[at])) return;
    saved = steps;
    const source = current();
    try {
      if (source) file.write(source);
    } catch (error) {
      unwritable.resolve(error as Error);
    }
  });

  desk.say(
    `Recording on ${plain(device.facts.serial)} to ${file.path}. Use the device, and type here: ${COMMANDS}.`,
  );
  if (device.driverName === 'shell') desk.say(SLOW);
  if (app === undefined && opened !== undefined)
    desk.say(
      `A replay starts ${opened} afresh. If it is not on its first screen now, record with --app ${opened}.`,
    );
  recorder.emit('steps');
  const trouble = await Promise.race([lost, unwritable.promise, desk.listen(), aborted(signal)]);
  if (trouble instanceof Error) desk.alert(`The recording has stopped. ${trouble.message}`);
  desk.close();
  if (!trouble) await recorder.catchUp();
  recorder.stop();

  const launched = current()?.app;
  if (!trouble && launched !== opened)
    recorded = await device.describe(launched, new AbortController().signal);
  const source = current();
  if (source) file.write(source);
  else file.remove();
  const whole = !trouble && !desk.cutShort;
  if (!whole || !source) process.exitCode = EXIT.undecided;
  if (!source) {
    console.log('Nothing was recorded, and no file was written.');
    return undefined;
  }
  if (!whole) console.log('The steps up to where it was cut short are kept.');
  console.log(summaryOf(source, file.path).join('\n'));
  return whole ? source : undefined;
}
