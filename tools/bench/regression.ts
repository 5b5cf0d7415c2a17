import { availableParallelism, loadavg } from 'node:os';
import type { BatchItem } from '#contracts';
import { POOL } from '../../tests/support/library-desk.ts';
import { procFile } from '../../tests/support/processes.ts';
import { KINDS, mixOf, numbered, type SheetCase } from '../../tests/support/regression-cases.ts';
import { COUNTS } from '../../tests/support/regression-readings.ts';
import { disagreements, Regression } from '../../tests/support/regression.ts';
import { Sandbox } from '../../tests/support/sandbox.ts';
import { childrenOf, cpuMs } from '../lab/usage.ts';

const LOAD_MS = 3000;
const LONE_RUNS = 2;

const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const heldMs = (items: BatchItem[]): number => sum(items.map(({ duration_ms: ms }) => ms ?? 0));

/** Milliseconds so far. The farm's are those of its process and all under it, and only Linux tells them. */
function cpuTimes(farmPid: number): Record<string, number> {
  const adb = childrenOf(process.pid).find((pid) => procFile(pid, 'comm').trim() === 'adb');
  const { user, system } = process.cpuUsage();
  return {
    ...(process.platform === 'linux' && { 'the farm with its database': cpuMs(farmPid) }),
    'the simulator with the stand-in model': (user + system) / 1000,
    ...(adb && { 'the adb server': cpuMs(adb) }),
  };
}

/** Runs these saved cases as one batch, and gives its items, which must have their known results. */
async function run(regression: Regression, cases: SheetCase[]): Promise<BatchItem[]> {
  const { batches } = regression.farm.client;
  let batch = await batches.create({
    start: true,
    settings: { device: POOL },
    cases: cases.map(({ number }) => ({ saved_case: number })),
  });
  while (!batch.final) batch = await batches.get(batch.id, { wait_ms: 120_000 });
  const items = await regression.items(batch.id);
  const wrong = items.find(({ result }, at) => result !== cases[at]?.result);
  if (wrong) throw new Error(`${wrong.case_number} ended ${wrong.result}: ${wrong.reason}`);
  return items;
}

/** Says from their traces what ran these items' steps. */
async function driversOf({ farm }: Regression, items: BatchItem[]): Promise<string> {
  let [calls, replayed] = [0, 0];
  for (const id of items.flatMap(({ task_id: taskId }) => taskId ?? [])) {
    const { usage, attempts } = await farm.client.trace(id);
    calls += usage.requests;
    if (attempts.some(({ steps }) => steps.some((step) => step.replayed))) replayed++;
  }
  return `the model ran ${items.length - replayed} and kept steps ${replayed}, with ${(calls / items.length).toFixed(1)} model calls a case`;
}

/** Each lone run is of a new copy of its case, so that like the batch's cases it has no kept steps. */
async function runAlone(regression: Regression, phones: number): Promise<BatchItem[]> {
  const warming = numbered('WARM', Array.from({ length: phones }, () => KINDS.slice(0, 1)).flat());
  const lone = numbered('LONE', Array.from({ length: LONE_RUNS }, () => KINDS).flat());
  await regression.import('lone.xlsx', [...warming, ...lone]);
  // Each phone gets its on-device server first.
  await run(regression, warming);
  const items: BatchItem[] = [];
  for (const each of lone) {
    await regression.farm.idle(phones);
    items.push(...(await run(regression, [each])));
  }
  return items;
}

/** A sheet is imported, scheduled, run and exported. It fails if any total is not the known one. */
export async function benchRegression(count = 600, phones = 40): Promise<void> {
  console.log(
    `\n${count} cases in words on ${phones} simulated phones (modelled), on ${availableParallelism()} cores at load ${loadavg()[0]?.toFixed(1)}.`,
  );
  console.log(
    `The phones have the usb latencies, each page of the app loads for ${seconds(LOAD_MS)}, and a stand-in model answers at once.\n`,
  );
  const began = performance.now();
  const sandbox = new Sandbox();
  try {
    const regression = await Regression.start(sandbox, { phones, loadMs: LOAD_MS, latency: 'usb' });
    const alone = await runAlone(regression, phones);
    const cases = numbered('TC', mixOf(count));
    const sheet = await regression.import('cases.xlsx', cases);

    const { pid = 0 } = regression.farm.process.child;
    const before = cpuTimes(pid);
    const ended = await regression.wait(await regression.fire(sheet));
    const after = cpuTimes(pid);
    const took = Date.parse(ended.batch.finished_at ?? '') - Date.parse(ended.batch.created_at);
    const items = await regression.items(ended.batch.id);

    console.log('| Kind | Cases | Mean time alone | In the batch |\n| --- | --- | --- | --- |');
    let loneMs = 0;
    for (const { name } of KINDS) {
      const [lone = [], batched = []] = [alone, items].map((all) => all.filter((item) => item.name === name));
      const mean = heldMs(lone) / lone.length;
      loneMs += mean * batched.length;
      console.log(
        `| ${name} | ${batched.length} | ${seconds(mean)} | ${seconds(heldMs(batched) / batched.length)} |`,
      );
    }
    console.log(
      `\nAlone, ${LONE_RUNS} of each kind on the idle farm: ${await driversOf(regression, alone)}.`,
    );
    console.log(`In the batch: ${await driversOf(regression, items)}.`);
    console.log(`The batch: ${seconds(took)}. Its lone times over ${phones}: ${seconds(loneMs / phones)}.`);
    console.log(`Ratio: ${(took / (loneMs / phones)).toFixed(3)}`);
    console.log(
      `Its cases held the phones for ${((100 * heldMs(items)) / phones / took).toFixed(1)}% of that time.`,
    );
    for (const [who, ms] of Object.entries(after)) {
      const used = ms - (before[who] ?? 0);
      console.log(`CPU time of ${who}: ${seconds(used)}, or ${(used / took).toFixed(2)} cores.`);
    }

    const account = await regression.account(ended);
    console.log(`\n| Read from | ${COUNTS.join(' | ')} |\n| --- |${' --- |'.repeat(COUNTS.length)}`);
    for (const [face, { counts = [] }] of Object.entries(account.readings))
      console.log(`| ${face} | ${counts.join(' | ')} |`);
    const wrong = disagreements(cases, account);
    if (wrong.length > 0) {
      const reasons = items
        .filter(({ result }, at) => result !== cases[at]?.result)
        .map(({ case_number: number, reason }) => `${number}: ${reason}`);
      throw new Error(
        ['The results are not the known ones.', ...reasons.slice(0, 10), ...wrong.slice(0, 30)].join('\n'),
      );
    }
    console.log(
      `\nAll are the known totals. One signed webhook came, and the exit code was ${account.exitCode}. The whole run took ${seconds(performance.now() - began)}.`,
    );
  } finally {
    await sandbox.close();
  }
}
