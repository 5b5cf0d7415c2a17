import { createHash } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AdbServer, AndroidDevice, DeviceScanner, runCase } from '#android';
import type { Outcome, StepRecord } from '#contracts';
import { type Control, NO_FOLDER } from '#engine';
import { buildApk, type InputRecord, LATENCY_PROFILES, Phone, serveAdbServer } from '#simulator';
import { type Course, COURSE_APP, makeCourse } from './course.ts';
import { Dice } from './dice.ts';

export type Finding = 'wrong tap' | 'repeated tap' | 'false pass' | 'false failure';

export interface Trial extends Outcome {
  seed: number;
  finding?: Finding;
  /** It must not pass: the app has a bug, or an input never arrived. */
  doomed: boolean;
  taps: string[];
  records: StepRecord[];
}

const CONTROL: Control = { signal: new AbortController().signal, permit: () => undefined };

/** Runs each seed's course, several phones at a time. `harsh` adds faults that no number of reads rules out. */
export async function runTrials(seeds: number[], phones: number, harsh = false): Promise<Trial[]> {
  const waiting = [...seeds];
  const trials: Trial[] = [];
  const folder = await mkdtemp(join(tmpdir(), 'tapfarm-faults-'));
  const work = async (serial: string): Promise<void> => {
    const phone = new Phone({ serial, apps: [], latency: { ...LATENCY_PROFILES.fast, install: 0 } });
    const listener = await serveAdbServer([phone]);
    const server = new AdbServer({ port: listener.port });
    const [facts] = await new DeviceScanner(server).scan();
    if (!facts) throw new Error(`${serial} did not appear`);
    const device = new AndroidDevice(server, facts, 'server');
    try {
      for (let seed = waiting.shift(); seed !== undefined; seed = waiting.shift())
        trials.push(await runTrial(phone, device, join(folder, `${serial}.apk`), seed, harsh));
    } finally {
      await device.close();
      await listener.close();
      phone.close();
    }
  };
  await Promise.all(Array.from({ length: phones }, (_, at) => work(`course-${at}`))).finally(() =>
    rm(folder, { recursive: true }),
  );
  return trials.sort((a, b) => a.seed - b.seed);
}

async function runTrial(
  phone: Phone,
  device: AndroidDevice,
  file: string,
  seed: number,
  harsh: boolean,
): Promise<Trial> {
  const dice = new Dice(seed);
  const course = makeCourse(dice, harsh);
  const apk = buildApk({ app: course.app, versionCode: 1 });
  await writeFile(file, apk);
  const sha256 = createHash('sha256').update(apk).digest('hex');

  const inputs: InputRecord[] = [];
  const spoilReads = (input: InputRecord): void => {
    inputs.push(input);
    // Typing changes no page, so the reads after it are of one that has been seen whole.
    const most = harsh || input.kind === 'set-text' ? 3 : 1;
    if (dice.chance(50))
      phone.inject({
        kind: 'half-tree',
        after: dice.int(0, most > 1 ? 1 : 8),
        count: dice.int(1, most),
        share: dice.int(30, 95) / 100,
      });
    if (dice.chance(15)) phone.inject({ kind: 'empty-tree', after: dice.int(0, 4), count: dice.int(1, 3) });
  };
  const setUp = async (control: Control): Promise<void> => {
    await device.install({ app: COURSE_APP, sha256, file: () => Promise.resolve(file) }, control);
    phone.clearFaults();
    phone.on('input', spoilReads);
    if (!dice.chance(35)) return;
    const after = dice.int(0, course.taps.length - 1);
    phone.inject({ kind: 'lost-reply', after });
    if (dice.chance(20)) phone.inject({ kind: 'dropped-input', after });
  };
  const records: StepRecord[] = [];
  const values = { variables: {}, secrets: {} };
  const outcome = await runCase(
    device,
    { case: course.case, values, folder: NO_FOLDER, setUp, onStep: ({ record }) => records.push(record) },
    CONTROL,
  );
  phone.off('input', spoilReads);

  const taps = inputs
    .filter(({ kind, label, dropped }) => kind === 'tap' && label !== 'Not now' && !dropped)
    .map(({ screen, hit }) => `${screen}:${hit}`);
  const doomed = course.bug !== undefined || inputs.some(({ dropped }) => dropped);
  const arrived = phone.screen.name === 'done' && taps.length === course.taps.length;
  return { ...outcome, seed, doomed, taps, records, finding: judge(course, taps, outcome, doomed, arrived) };
}

/** By the phone's own log, and not by the engine's word. */
function judge(
  course: Course,
  taps: string[],
  { verdict }: Outcome,
  doomed: boolean,
  arrived: boolean,
): Finding | undefined {
  if (verdict === 'passed' && (course.bug !== undefined || !arrived)) return 'false pass';
  const stray = taps.findIndex((tap, at) => tap !== course.taps[at]);
  if (stray >= 0) return taps.slice(0, stray).includes(taps[stray] ?? '') ? 'repeated tap' : 'wrong tap';
  return verdict === 'failed' && !doomed ? 'false failure' : undefined;
}
