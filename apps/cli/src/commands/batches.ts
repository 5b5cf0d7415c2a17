import type { FarmClient } from '#client';
import {
  type Batch,
  type BatchItem,
  BatchName,
  describeDuration,
  describeTotals,
  exitCodeOf,
  type ItemFilter,
  type ItemResult,
  itemTitle,
  describeCount,
} from '#contracts';
import { Failure } from '../failure.ts';
import { buildLine } from '../farm/builds.ts';
import { connect } from '../farm/connect.ts';
import { describeRemaining, followBatch } from '../run/batch.ts';
import { Patience } from '../run/patience.ts';
import { logLine, type Output, plain, printJson, printTable } from '../terminal.ts';

export function batchName(typed: string): string {
  const { data } = BatchName.safeParse(typed.replace(/^#/, ''));
  if (data === undefined)
    throw new Failure('usage', `There is no batch ${typed}. "tapfarm batches" lists them`);
  return data;
}

function standing({ status, verdict }: Batch): string {
  return status === 'finished' ? String(verdict) : status;
}

export function batchLine(batch: Batch): string {
  const { number, name, totals, remaining_ms: left, cost, reason } = batch;
  const parts = [
    `Batch ${number} (${name}): ${standing(batch)}`,
    batch.status === 'draft' ? describeCount(totals.total, 'item') : describeTotals(totals),
    left !== null && describeRemaining(left),
    cost !== null && `Model cost ${cost.toFixed(4)}`,
    reason,
  ];
  return plain(`${parts.filter(Boolean).join('. ')}.`);
}

export async function list({
  json,
  branch,
  requestId,
  before,
}: Output & { branch?: string; requestId?: string; before?: number }): Promise<void> {
  const page = await connect().batches.list({ branch, request_id: requestId, before });
  if (json) return printJson(page);
  if (page.batches.length === 0)
    return console.log(
      (branch ?? requestId ?? before)
        ? 'No batch fits.'
        : 'No batches yet. "tapfarm batches create" makes one.',
    );
  printTable(
    ['BATCH', 'STATE', 'MADE', 'BRANCH', 'RESULTS', 'NAME'],
    page.batches.map((batch) => [
      batch.number,
      standing(batch),
      new Date(batch.created_at).toLocaleString(),
      batch.branch,
      describeTotals(batch.totals),
      batch.name,
    ]),
  );
  if (page.next_before !== null) console.log(`For older ones, add --before ${page.next_before}.`);
}

function resultOf(item: BatchItem): string {
  const running = item.result === 'pending' && item.tasks.at(-1)?.status === 'running';
  const flags = (['reviewed', 'healed', 'flaky', 'quarantined'] as const).filter((flag) => item[flag]);
  const words = new Set([running ? 'running' : item.result, ...flags, item.label ?? []].flat());
  return [...words].join(', ').replaceAll('_', ' ');
}

function printItems(items: BatchItem[]): void {
  if (items.length === 0) return;
  printTable(
    ['ITEM', 'RESULT', 'TIME', 'TASKS', 'DEVICE', 'VERSION', 'CASE'],
    items.map((item) => [
      item.position,
      resultOf(item),
      item.duration_ms && describeDuration(item.duration_ms),
      item.tasks.map(({ number }) => number).join(' ') || null,
      item.device,
      item.case_version,
      itemTitle(item),
    ]),
  );
  const troubled = items.filter(({ result }) => ['failed', 'inconclusive', 'blocked'].includes(result));
  // One cause, such as a pool with no device, can block thousands.
  const causes = Map.groupBy(troubled, (item) =>
    [item.reason, item.label_reason].filter(Boolean).join(' Triage: '),
  );
  for (const [cause, [first, ...rest]] of causes)
    console.log(
      plain(`Item ${first?.position}${rest.length > 0 ? ` and ${rest.length} more` : ''}: ${cause}`),
    );
}

async function itemsOf(client: FarmClient, { id }: Batch, filter: ItemFilter): Promise<BatchItem[]> {
  const items: BatchItem[] = [];
  for await (const item of client.batches.allItems(id, filter)) items.push(item);
  return items;
}

export async function show(name: string, { json, result }: Output & { result?: ItemResult }): Promise<void> {
  const client = connect();
  const batch = await client.batches.get(batchName(name));
  const items = await itemsOf(client, batch, { result });
  if (json) return printJson({ ...batch, items });
  if (batch.build_id) console.log(await buildLine(client, batch.build_id, batch));
  printItems(items);
  console.log(batchLine(batch));
}

export async function wait(name: string, output: Output): Promise<void> {
  const client = connect();
  await follow(client, await client.batches.get(batchName(name)), output);
}

/** Waits until nothing more will happen unless someone acts. Ctrl-C leaves the batch running. */
export async function follow(client: FarmClient, first: Batch, { json }: Output): Promise<void> {
  if (first.status === 'draft')
    throw new Failure(
      'usage',
      `Batch ${first.number} is a draft. "tapfarm batches start ${first.number}" starts it`,
    );
  let told = '';
  const batch = await followBatch(client.batches, first, new Patience({ tell: logLine }), (now) => {
    const line = batchLine(now);
    if (!json && line !== told) logLine((told = line));
  });
  process.exitCode = exitCodeOf(batch.verdict);
  if (json) return printJson(batch);
  printItems(await itemsOf(client, batch, { ended: true, passed: false }));
  console.log(batchLine(batch));
}
