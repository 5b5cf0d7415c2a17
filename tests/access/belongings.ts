import { buildApk } from '#simulator';
import { join } from '../people/jar.ts';
import type { TestFarm } from '../support/farm.ts';
import { leaseOnceFree } from '../support/lease.ts';
import { basket, libraryDesk, POOL } from '../support/library-desk.ts';
import { until } from '../support/until.ts';
import { launch } from '../support/workbench.ts';

/** In the name of all that the project has. */
export const MARK = 'private-to-them';

const NOTE = { text: 'Go on' };
const STEPS = [{ key: 'home' as const }];

/** A project with one of everything that a path can name. It holds one phone by a lease. */
export async function belongings(farm: TestFarm, webhookUrl: string) {
  const desk = await libraryDesk(farm);
  const { client } = desk;
  const inline = { name: MARK, device: POOL, steps: STEPS };
  await desk.record('TC-7');
  const saved = await client.case('TC-7');
  await desk.run({ saved_case: saved.id }, { popUp: true });
  const [patch] = await desk.settled();
  const task = await desk.run({ case: { name: MARK, video: true, steps: [launch, { tap: 'Pay' }] } });
  const attempt = await until('its video', async () =>
    (await client.trace(task.id)).attempts.find(({ video_url: url }) => url),
  );
  const build = await client.builds.upload(
    new Blob([new Uint8Array(buildApk({ app: basket(), versionCode: 1 }))]),
  );
  const file = await client.uploadFile(new Blob([MARK], { type: 'application/octet-stream' }));
  const sheet = await client.sheets.import(await client.sheets.template(), { app: 'com.example.shop' });
  const plan = { name: MARK, cases: [{ case: inline }, { case: { ...inline, name: 'Second' } }] };
  const batch = await client.batches.create({ ...plan, start: false });
  await client.favourites.save(MARK, { task: { case: inline } });
  const schedule = await client.schedules.create({
    name: MARK,
    cron: '0 0 1 1 *',
    time_zone: 'UTC',
    batch: plan,
  });
  await client.notifications.create({ name: MARK, kind: 'webhook', url: webhookUrl });
  const delivery = await client.notifications.test(MARK);
  await client.setSecret('PIN', MARK);
  await client.people.invite({ email: `${MARK}@example.com`, role: 'viewer' });
  const lease = await leaseOnceFree(client, { device: POOL, name: MARK });
  await client.drive(lease.id, { steps: [launch, { tap: 'Pay' }] });

  /** By the first part of a path: each name by which its thing goes. */
  const names: Record<string, (string | number)[]> = {
    tasks: [task.id],
    attempts: [attempt.id],
    evidence: [attempt.steps[0]!.tree_url!.split('/').at(-1)!],
    cases: [saved.id, saved.number],
    patches: [patch!.id, patch!.number],
    batches: [batch.id, batch.number],
    builds: [build.id],
    'builds/by-hash': [build.sha256],
    files: [file.sha256],
    sheets: [sheet.id!],
    favourites: [MARK],
    schedules: [schedule.id, MARK],
    channels: [MARK],
    deliveries: [delivery.id],
    reports: [(await client.reports.build({ task_id: task.id, format: 'junit' })).id],
    secrets: ['PIN'],
    tokens: [(await client.createToken({ name: MARK, role: 'viewer' })).id],
    invitations: [(await client.people.invitations()).invitations[0]!.id],
    people: [(await join(client, `also-${MARK}@example.com`, 'viewer')).id],
    leases: [lease.id],
    explorations: [lease.id, (await client.explorations.get(lease.id)).number],
  };
  /** By the last part of a path: a body that passes its check. */
  const bodies: Record<string, object> = {
    cases: { cases: [{ case: { ...inline, name: 'Third' } }] },
    quarantine: { reason: 'It is flaky' },
    approve: { version: 1 },
    restore: { version: 1 },
    review: { verdict: 'failed', reason: 'It looks wrong' },
    goals: { goal: 'Pay' },
    guidance: NOTE,
    steps: { steps: STEPS },
    install: { build_id: build.id },
    role: { role: 'tester' },
    'PATCH cases': { folder: 'Moved' },
    'PATCH channels': { language: 'zh' },
    'PATCH schedules': { cron: '0 0 2 1 *' },
  };
  return { client, names, bodies, task, batch, build, file, sheet, saved };
}
