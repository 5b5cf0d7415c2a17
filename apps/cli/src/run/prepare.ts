import type { BatchCase, BatchRequest, Case, Variables } from '#contracts';
import { describeEnrolment } from '../farm/enrolment.ts';
import { findDevice } from '../farm/find-device.ts';
import { sendBuild } from './build.ts';
import { chosenBuild } from './chosen-build.ts';
import type { Link } from './farm-results.ts';
import { type Job, savedJobs } from './jobs.ts';
import { requireOfBuild } from './other-app.ts';
import type { RunRequest } from './result.ts';
import { importSheet } from './sheet.ts';
import { withFiles } from './upload-files.ts';
import { requireValues } from './values.ts';

/** Checks what can be checked before a device is touched, sends what the cases need, and gives their batch. */
export async function prepare(
  { client, patience, watcher }: Link,
  jobs: Job[],
  request: RunRequest,
): Promise<BatchRequest> {
  const {
    plan = {},
    sheet,
    apk,
    device: serial,
    pool,
    variables,
    limits,
    autopilot,
    replay,
    video,
  } = request;
  const secrets = async (): Promise<Variables> => {
    const known = await patience.ask(() => client.secrets());
    return Object.fromEntries(known.secrets.map(({ name }) => [name, '']));
  };
  const named = await patience.ask(() => savedJobs(client, plan));
  await requireValues([...jobs, ...named], variables, secrets, (name) => `"tapfarm secrets set ${name}"`);

  const build = apk ?? (await patience.ask(() => chosenBuild(client, { build: plan.build_id })));
  requireOfBuild([...jobs, ...named], build?.app, request);
  const device = serial === undefined ? undefined : await patience.ask(() => findDevice(client, serial));
  const imported = sheet && (await importSheet(client, sheet, plan, patience, (note) => watcher.note(note)));
  if (device && !device.enrolled)
    watcher.note(describeEnrolment(await patience.ask(() => client.enrol(device.id))));
  const sent = apk && (await patience.ask(() => sendBuild(client, apk)));
  if (sent?.uploaded) watcher.note(`Uploaded the build of ${sent.build.app}`);

  const setups = [...new Set(jobs.flatMap((job) => job.setups ?? []))];
  const sources = await patience.ask(() => withFiles(client, [...jobs, ...setups]));
  const sourcesOf = (flows: Job[]): Case[] => flows.flatMap((flow) => sources.get(flow) ?? []);
  const cases: BatchCase[] = sourcesOf(jobs).map((source) => ({ case: source }));
  const selector = { ...plan.settings?.device, id: device?.id, pool };
  return {
    ...plan,
    cases: [...cases, ...(imported?.cases ?? plan.cases ?? [])],
    select: imported ? imported.select : plan.select,
    digest: imported?.digest,
    setups: [...sourcesOf(setups), ...(plan.setups ?? [])],
    build_id: sent?.build.id ?? plan.build_id,
    settings: { ...plan.settings, variables, limits, autopilot, replay, video, device: selector },
  };
}
