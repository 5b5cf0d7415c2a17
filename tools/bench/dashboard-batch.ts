import type { Pool } from 'pg';
import type { Page } from 'playwright-core';
import type { Batch } from '#contracts';
import { Phone } from '#simulator';
import { visitor } from '../../tests/dashboard/visitor.ts';
import { openDatabase } from '../../tests/support/database.ts';
import { startEmbedded, type TestFarm } from '../../tests/support/farm.ts';
import { attach } from '../../tests/support/phones.ts';
import { Sandbox } from '../../tests/support/sandbox.ts';
import { until } from '../../tests/support/until.ts';
import { median } from './median.ts';

const [ITEMS, PHONES, OPENINGS] = [5000, 4, 5];
const SERIALS = Array.from({ length: PHONES }, (_, at) => `phone-${at}`);
const MOST_MS = 1000;
/** Past this, a click or a key is felt to lag. */
const MOST_FRAME_MS = 200;
const SCROLL_MS = 5000;
const VIEWS = { list: ITEMS, grid: ITEMS / PHONES };

const ROW = 'tbody tr[aria-busy=false]';

/** Notes when the first frame with rows was drawn, by the page's clock, which starts with navigation. */
const STOPWATCH = `window.drawn = new Promise((resolve) => {
  const look = () => document.querySelector('${ROW}') ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})`;

/** Scrolls a row or so each frame, as a wheel does, and gives the times between frames. */
const SCROLL = `new Promise((resolve) => {
  const [box, gaps, start] = [document.querySelector('table').parentElement, [], performance.now()];
  let last = start;
  const frame = () => {
    const now = performance.now();
    gaps.push(now - last);
    last = now;
    box.scrollTop += 50;
    now - start < ${SCROLL_MS} ? requestAnimationFrame(frame) : resolve(gaps);
  };
  requestAnimationFrame(frame);
})`;

/** Drags the scroll bar to the end, and gives the time until the last row is drawn. */
const jumpTo = (rows: number): string => `new Promise((resolve) => {
  const [box, start] = [document.querySelector('table').parentElement, performance.now()];
  box.scrollTop = box.scrollHeight;
  const look = () => document.querySelector('${ROW}[aria-rowindex="${rows + 1}"]') ? resolve(performance.now() - start) : requestAnimationFrame(look);
  look();
})`;

/** A running batch whose items up to `ended` have their tasks and results. Those go straight into the tables. */
async function seed(farm: TestFarm, db: Pool, ended: number): Promise<Batch> {
  const { client } = farm;
  const devices = (await farm.idle(PHONES)).map(({ id }) => id);
  const { id } = await client.batches.create({
    name: 'Nightly',
    start: true,
    matrix: devices.map((device) => ({ id: device })),
    cases: Array.from({ length: ITEMS / PHONES }, (_, at) => ({
      case: {
        name: `Pay for the order of customer ${at}`,
        steps: [{ key: 'home' as const }, { sleep: 1000 }],
      },
    })),
  });
  await until('its first task', async () => (await client.tasks({ batch: id })).tasks.length > 0);
  await client.batches.pause(id);
  await db.query(
    `WITH made AS (
      INSERT INTO "Task" (id, "projectId", "requestHash", name, "case", variables, "stepCount", repeatable, priority, "submittedBy",
        status, verdict, reason, "lastDeviceId", "batchId", position, role, "finishedAt")
      SELECT gen_random_uuid(), t."projectId", '', i.name, t."case", t.variables, 2, true, 0, '', 'finished',
        (CASE WHEN i.position % 11 = 0 THEN 'failed' ELSE 'passed' END)::"Verdict",
        CASE WHEN i.position % 11 = 0 THEN 'Step 2 (tap "Pay"): Waited 5 s for "Pay ' || i.position % 7 || '", but it is not on the screen' ELSE 'All steps are done' END,
        ($3::uuid[])[i.cell], i."batchId", i.position, 'first', now()
      FROM "BatchItem" i, (SELECT * FROM "Task" WHERE "batchId" = $1 LIMIT 1) t
      WHERE i."batchId" = $1 AND i.waiting AND i.position <= $2
      RETURNING id, position, verdict, reason)
    UPDATE "BatchItem" i SET waiting = false, result = made.verdict::text::"ItemResult", reason = made.reason, "taskId" = made.id,
      "durationMs" = 1000 + i.position % 900, "finishedAt" = now()
    FROM made WHERE i."batchId" = $1 AND i.position = made.position`,
    [id, ended, devices],
  );
  // They would have been indexed for history one by one, as they ended.
  await db.query('DELETE FROM "StaleTask"');
  await db.query('VACUUM ANALYZE');
  return client.batches.continue(id);
}

async function open(page: Page, path: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(path, { waitUntil: 'commit' });
  return page.evaluate<number>('window.drawn');
}

/** Prints a row for each view, and tells whether all met their aims. */
async function measure(sandbox: Sandbox, farm: TestFarm, { id }: Batch, state: string): Promise<boolean> {
  let met = true;
  for (const [view, rows] of Object.entries(VIEWS)) {
    const [cold, warm, gaps]: [number[], number[], number[]] = [[], [], []];
    let jump = 0;
    for (let round = 1; round <= OPENINGS; round++) {
      const { page, close } = await visitor(sandbox, farm);
      await page.addInitScript(STOPWATCH);
      for (const times of [cold, warm]) times.push(await open(page, `/batch/?id=${id}&view=${view}`));
      if (round === OPENINGS) {
        gaps.push(...(await page.evaluate<number[]>(SCROLL)).sort((a, b) => a - b));
        jump = await page.evaluate<number>(jumpTo(rows));
      }
      await close();
    }
    const [p95 = 0, longest = 0] = [gaps[Math.floor(gaps.length * 0.95)], gaps.at(-1)];
    const figures = [median(cold), median(warm), p95, longest, jump].map((ms) => `${ms.toFixed(0)} ms`);
    console.log(`| ${state}, ${view} | ${figures.join(' | ')} |`);
    met &&= median(cold) < MOST_MS && longest < MOST_FRAME_MS;
  }
  return met;
}

/** Opens and scrolls a batch of 5,000 tasks that has ended, and one whose last fifth is running. */
export async function benchBatchView(): Promise<void> {
  const sandbox = new Sandbox();
  try {
    const db = await openDatabase(sandbox);
    await attach(
      sandbox,
      SERIALS.map((serial) => new Phone({ serial, props: { 'ro.boot.qemu.avd_name': serial } })),
    );
    const farm = await startEmbedded(sandbox);
    const { batches } = farm.client;

    const ended = await batches.get((await seed(farm, db, ITEMS)).id, { wait_ms: 60_000 });
    if (!ended.final || ended.totals.passed + ended.totals.failed !== ITEMS)
      throw new Error(`The batch has not ended: ${JSON.stringify(ended.totals)}`);
    console.log(
      `\nA batch of ${ITEMS.toLocaleString('en')} tasks. Opening is from navigation to rows drawn, the median of ${OPENINGS}.\n`,
    );
    console.log(
      '| Batch and view | Opening, empty cache | Opening, warm | Frame while scrolling, p95 | Longest frame | Jump to the end |\n| --- | --- | --- | --- | --- | --- |',
    );
    const still = await measure(sandbox, farm, ended, 'Ended');

    const running = await seed(farm, db, ITEMS * 0.8);
    const moving = await measure(sandbox, farm, running, 'Running');
    const { status, totals } = await batches.get(running.id);
    const meanwhile = running.totals.pending - totals.pending;
    if (status !== 'running' || meanwhile === 0)
      throw new Error(`The batch did not run throughout. It is ${status}`);
    console.log(
      `\n${meanwhile} tasks ended on ${PHONES} simulated phones while the running batch was measured.`,
    );
    if (!still || !moving) {
      console.log(`That misses the aims of ${MOST_MS} ms to open and ${MOST_FRAME_MS} ms for a frame.`);
      process.exitCode = 1;
    }
  } finally {
    await sandbox.close();
  }
}
