import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { AdbServer, AndroidDevice, DeviceScanner, runCase, userAdbAddress } from '#android';
import {
  defaultDriver,
  type DriverName,
  type Outcome,
  type StepRecord,
  type Variables,
  withLaunch,
  withSettings,
  needsModel,
  NO_MODEL,
  type ModelSettings,
  usageOf,
} from '#contracts';
import { type Control, Halt, type StepResult } from '#engine';
import type { Flow } from '#importers';
import { Failure } from '../failure.ts';
import { chooseDevice } from './choose-device.ts';
import { DiskFolder } from './disk-folder.ts';
import { LocalModel } from './local-model.ts';
import { modelFromEnvironment } from './model-settings.ts';
import type { Watcher } from './progress.ts';
import { type CaseResult, requireValues, type RunRequest, variablesFor } from './result.ts';

const SECRET_PREFIX = 'TAPFARM_SECRETS_';

interface LocalRequest extends RunRequest {
  driver?: DriverName;
  evidence?: string;
}

/** Runs the flows one after another on attached devices, with the farm's engine and no farm. */
export async function runLocally(
  flows: Flow[],
  request: LocalRequest,
  watcher: Watcher,
  cancel: AbortSignal,
): Promise<CaseResult[]> {
  const secrets = secretsFromEnvironment();
  requireValues(flows, request, secrets, (name) => `the environment variable ${SECRET_PREFIX}${name}`);
  const worded = flows.some((flow) => needsModel(flow.case));
  const model = worded ? modelFromEnvironment() : undefined;
  if (worded && !model) throw new Failure('usage', NO_MODEL);
  const server = new AdbServer(userAdbAddress());
  const attached = await new DeviceScanner(server).scan();
  const devices = new Map<string, AndroidDevice>();
  const plan = flows.map((flow) => {
    const facts = chooseDevice(attached, request, flow);
    const device =
      devices.get(facts.serial) ?? new AndroidDevice(server, facts, request.driver ?? defaultDriver(facts));
    devices.set(facts.serial, device);
    return { flow, device };
  });
  const root = await evidenceFolder(request.evidence);

  const cancelled = new AbortController();
  const onCancel = (): void => cancelled.abort(new Halt('inconclusive', 'It was cancelled'));
  if (cancel.aborted) onCancel();
  cancel.addEventListener('abort', onCancel);
  const control: Control = { signal: cancelled.signal, permit: () => cancelled.signal.throwIfAborted() };

  const results: CaseResult[] = [];
  try {
    for (const [at, { flow, device }] of plan.entries()) {
      const result = await runOne(
        { flow, device, request, secrets, model, watcher, folder: join(root, `case-${at + 1}`) },
        control,
      );
      watcher.ended(flow, result);
      results.push(result);
    }
  } finally {
    await Promise.all([...devices.values()].map((device) => device.close()));
  }
  if (request.evidence !== undefined || results.some(({ steps }) => steps.some(({ files }) => files)))
    watcher.note(`The evidence is in ${root}`);
  return results;
}

interface LocalCase {
  flow: Flow;
  device: AndroidDevice;
  request: LocalRequest;
  secrets: Variables;
  model: ModelSettings | undefined;
  watcher: Watcher;
  folder: string;
}

async function runOne(
  { flow, device, request, secrets, model: settings, watcher, folder }: LocalCase,
  outer: Control,
): Promise<CaseResult> {
  const began = performance.now();
  const { apk } = request;
  const steps: StepRecord[] = [];
  const saved: Promise<Error | undefined>[] = [];
  const onStep = (result: StepResult): void => {
    steps.push(result.record);
    watcher.stepped(flow, result.record);
    saved.push(
      save(folder, result).then(
        () => undefined,
        (error: Error) => error,
      ),
    );
  };
  watcher.started(flow, device.facts.serial);

  const source = withSettings(withLaunch(flow.case, apk?.app), request);
  const model =
    settings && needsModel(source) ? new LocalModel(settings, source.autopilot, folder) : undefined;
  const run = {
    case: source,
    pilot: model && new (await import('#autopilot')).Autopilot(model, source.autopilot),
    values: { variables: variablesFor(flow, request), secrets },
    folder: new DiskFolder(join(folder, 'files'), flow.files),
    setUp: async (control: Control) =>
      apk && device.install({ ...apk, file: () => Promise.resolve(apk.path) }, control),
    onStep,
  };
  let outcome: Pick<Outcome, 'verdict' | 'reason'> = await runCase(device, run, outer);
  model?.close();

  const unsaved = (await Promise.all(saved)).find(Boolean);
  if (unsaved && outcome.verdict === 'passed') {
    outcome = {
      verdict: 'inconclusive',
      reason: `The steps ran, but their evidence could not be stored: ${unsaved.message}`,
    };
  }
  return {
    name: flow.case.name,
    file: flow.file,
    verdict: outcome.verdict,
    reason: outcome.reason,
    device: device.facts.serial,
    duration_ms: Math.round(performance.now() - began),
    evidence: steps.some(({ screen }) => screen) ? folder : undefined,
    usage: model && usageOf(model.meters),
    steps,
  };
}

async function save(folder: string, { record, tree, jpeg }: StepResult): Promise<void> {
  if (tree === undefined) return;
  const name = join(folder, `step-${String(record.index + 1).padStart(3, '0')}`);
  await mkdir(folder, { recursive: true });
  await Promise.all([writeFile(`${name}.xml`, tree), jpeg && writeFile(`${name}.jpg`, jpeg)]);
}

/** A new folder for each run, so that nothing of the user's is overwritten. */
async function evidenceFolder(parent: string = tmpdir()): Promise<string> {
  try {
    await mkdir(parent, { recursive: true });
    return await mkdtemp(join(resolve(parent), 'tapfarm-run-'));
  } catch (error) {
    throw new Failure(
      'usage',
      `Evidence cannot go to ${parent} (${(error as Error).message}). Choose another folder with --evidence`,
    );
  }
}

function secretsFromEnvironment(): Variables {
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
