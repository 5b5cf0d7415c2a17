import { join } from 'node:path';
import { AdbServer, AndroidDevice, DeviceScanner, type Recordings, runCase, userAdbAddress } from '#android';
import {
  type Case,
  defaultDriver,
  mayUseModel,
  referencesIn,
  withKept,
  type DriverName,
  type StepRecord,
  type Variables,
  expandCase,
  rowsOf,
  unrunnable,
  variablesOf,
  withSettings,
  needsModel,
  NO_MODEL,
  type ModelSettings,
  usageOf,
  COMPUTER,
  originOf,
  itemTitle,
} from '#contracts';
import { type Control, Halt, outcomeOf, type Plugins, runOnComputer, type StepResult } from '#engine';
import { InputError } from '#importers';
import { Failure } from '../failure.ts';
import { modelFromEnvironment } from '../farm/model-settings.ts';
import { chooseDevice } from './choose-device.ts';
import { DiskFolder } from './disk-folder.ts';
import { evidenceFolder, saveEvidence, saveRecordings } from './evidence.ts';
import type { Job } from './jobs.ts';
import { KeptStore } from './kept-store.ts';
import { LocalModel } from './local-model.ts';
import { granted, localPlugins } from './local-plugins.ts';
import { SECRET_PREFIX, secretsFromEnvironment, takeUnmarked } from './local-secrets.ts';
import { requireOfBuild } from './other-app.ts';
import { savePatch } from './patch-file.ts';
import type { Watcher } from './progress.ts';
import { blankOf, type CaseResult, factsOf, type Outcome, resultOf, type RunRequest } from './result.ts';
import { needsLibrary } from './set-ups.ts';
import { requireValues } from './values.ts';

interface LocalRequest extends RunRequest {
  driver?: DriverName;
  evidence?: string;
  /** The file that names this machine's plugins. */
  config?: string;
}

/** Runs the flows one after another on attached devices, with the farm's engine and no farm. */
export async function runLocally(
  flows: Job[],
  request: LocalRequest,
  watcher: Watcher,
  cancel: AbortSignal,
): Promise<Outcome> {
  const startedAt = new Date().toISOString();
  const secrets = secretsFromEnvironment();
  const howToSet = (name: string): string => `the environment variable ${SECRET_PREFIX}${name}`;
  const withGrants = flows.map((flow) => ({ ...flow, case: withSettings(flow.case, request) }));
  await requireValues(withGrants, request.variables, () => Promise.resolve(secrets), howToSet);
  requireOfBuild(flows, request.apk?.app, request);
  const plugins = await localPlugins(request.config);
  const cases = [];
  for (const flow of flows) {
    const written = granted(flow, withSettings(expanded(flow, request), request), plugins);
    // A one-off goal has no id, and nothing is kept for it.
    const store =
      written.id === undefined
        ? undefined
        : new KeptStore(written, flow.branch, (note) => watcher.note(note));
    const source = (await store?.carried()) ?? written;
    cases.push(...rowsOf(source).map((row) => ({ flow, store, source, row })));
  }
  const model = cases.some(({ source }) => mayUseModel(source)) ? modelFromEnvironment() : undefined;
  const worded = cases.find(({ source }) => needsModel(source));
  if (worded && !model)
    throw new Failure('usage', flows.length > 1 ? `${worded.flow.file}: ${NO_MODEL}` : NO_MODEL);
  const server = new AdbServer(userAdbAddress());
  const onPhone = ({ source }: { source: Case }): boolean => source.execution_target !== 'computer';
  const attached = cases.some(onPhone) ? await new DeviceScanner(server).scan() : [];
  const devices = new Map<string, AndroidDevice>();
  const plan = cases.map((each) => {
    if (!onPhone(each)) return { ...each, device: undefined };
    const facts = chooseDevice(attached, request, each.flow);
    const device =
      devices.get(facts.serial) ?? new AndroidDevice(server, facts, request.driver ?? defaultDriver(facts));
    devices.set(facts.serial, device);
    return { ...each, device };
  });
  const root = await evidenceFolder(request.evidence);

  const cancelled = new AbortController();
  const onCancel = (): void => cancelled.abort(new Halt('inconclusive', 'It was cancelled'));
  if (cancel.aborted) onCancel();
  cancel.addEventListener('abort', onCancel);
  const control: Control = { signal: cancelled.signal, permit: () => cancelled.signal.throwIfAborted() };

  const results: CaseResult[] = [];
  try {
    for (const [at, each] of plan.entries()) {
      const result = await runOne(
        { ...each, server, request, secrets, model, plugins, watcher, folder: join(root, `case-${at + 1}`) },
        control,
      );
      watcher.ended(result);
      results.push(result);
    }
  } finally {
    await Promise.all([...devices.values()].map((device) => device.close()));
  }
  if (
    request.evidence !== undefined ||
    plan.some(({ source }) => source.video) ||
    results.some(({ steps }) => steps.some(({ files }) => files))
  )
    watcher.note(`The evidence is in ${root}`);
  return { results, started_at: startedAt };
}

/** The case with its launch, and with its set-ups among its steps. */
function expanded(
  flow: Job,
  { apk, execution_target: target = flow.case.execution_target }: RunRequest,
): Case {
  const buildApp = target === 'computer' ? undefined : apk?.app;
  const lacking = needsLibrary(flow);
  if (lacking) {
    const message = `There is no flow file "${lacking.case.setup}" beside it, and with --local there are no saved cases`;
    throw new InputError([lacking.locate({ path: ['setup'], message })]);
  }
  const setups = flow.setups?.map((setup) => setup.case) ?? [];
  const whole = expandCase(flow.case, setups, buildApp);
  const [tooLong] = flow.setups?.length ? unrunnable(whole) : [];
  if (tooLong) throw new InputError([flow.locate({ path: ['setup'], message: tooLong.message })]);
  return whole;
}

interface LocalCase {
  flow: Job;
  /** As it runs, with what is kept for it. */
  source: Case;
  row: number | undefined;
  store: KeptStore | undefined;
  server: AdbServer;
  /** None for a computer task. */
  device: AndroidDevice | undefined;
  plugins: Plugins | undefined;
  request: LocalRequest;
  secrets: Variables;
  model: ModelSettings | undefined;
  watcher: Watcher;
  folder: string;
}

async function runOne(
  {
    flow,
    source,
    row,
    store,
    server,
    device,
    plugins,
    request,
    secrets,
    model: settings,
    watcher,
    folder,
  }: LocalCase,
  outer: Control,
): Promise<CaseResult> {
  const began = performance.now();
  const { apk } = request;
  const blank = { ...blankOf(flow), ...(row && { row, data: source.data?.[row - 1] }) };
  // Of two files with one name, the case's own counts.
  const files = new Map([flow, ...(flow.setups ?? [])].reverse().flatMap((each) => [...each.files]));
  const steps: StepRecord[] = [];
  const saved: Promise<Error | undefined>[] = [];
  const onStep = (result: StepResult): void => {
    steps.push(result.record);
    watcher.stepped(folder, result.record);
    saved.push(
      saveEvidence(folder, result).then(
        () => undefined,
        (error: Error) => error,
      ),
    );
  };
  const where = device?.facts.serial ?? COMPUTER;
  watcher.started(folder, itemTitle(blank), where);

  const model =
    settings && mayUseModel(source) ? new LocalModel(settings, source.autopilot, folder) : undefined;
  const apks = apk?.apks.map((each) => ({ ...each, file: () => Promise.resolve(each.path) })) ?? [];
  let recordings: Recordings | undefined;
  const run = {
    case: source,
    pilot: model && new (await import('#autopilot')).Autopilot(model, source.autopilot),
    values: { variables: variablesOf(source, row, request.variables), secrets },
    folder: new DiskFolder(join(folder, 'files'), files),
    setUp: async (control: Control) => {
      if (apk) await device?.install({ app: apk.app, apks }, control);
    },
    plugins,
    onStep,
    onRecordings: (made: Recordings) => void (recordings = made),
  };
  const usesSecrets = referencesIn(source, run.values.variables).some(({ secret }) => secret);
  let outcome = await (device
    ? takeUnmarked(server, device, usesSecrets).then(() => runCase(device, run, outer), outcomeOf)
    : runOnComputer(run, outer));
  model?.close();
  watcher.stopped(folder);

  const unsaved = (await Promise.all(saved)).find(Boolean);
  if (unsaved && outcome.verdict === 'passed') {
    outcome = {
      ...outcome,
      verdict: 'inconclusive',
      reason: `The steps ran, but their evidence could not be stored: ${unsaved.message}`,
    };
  }
  const { verdict, reason, stuck = false } = outcome;
  const learned = (verdict === 'passed' && outcome.learned?.map(({ kept }) => kept)) || [];
  const lost =
    (what: string) =>
    (error: Error): void =>
      watcher.note(`${what} could not be stored: ${error.message}`);
  if (learned.length > 0) await store?.keep(learned).catch(lost('The kept steps'));
  if (recordings) await saveRecordings(folder, recordings, steps).catch(lost('The logcat and video'));
  if (recordings?.video?.note) watcher.note(recordings.video.note);
  const patch = await savePatch(folder, source, { branch: flow.branch, verdict, steps }).catch(
    lost('The patch'),
  );
  return {
    ...blank,
    ...factsOf(steps),
    ...resultOf(verdict),
    stuck,
    patches: patch ? [patch] : [],
    passed: verdict === 'passed' ? withKept(source, learned) : undefined,
    reason,
    device: where,
    duration_ms: Math.round(performance.now() - began),
    evidence: steps.some(originOf) || recordings?.logcat.content.length ? folder : undefined,
    usage: model?.meters.length ? usageOf(model.meters) : undefined,
  };
}
