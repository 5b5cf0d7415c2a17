import type { FarmClient } from '#client';
import { describeCount, type Batch, type CopyRequest, type Deletion } from '#contracts';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { submitBatch } from '../run/batch.ts';
import { type BuildChoice, chosenBuild } from '../run/chosen-build.ts';
import { Patience } from '../run/patience.ts';
import { casesOf, NO_CASES, planOf, type PlanOptions, type Selection } from '../run/plan.ts';
import { logLine, type Output, plain, printJson } from '../terminal.ts';
import { batchLine, batchName, follow } from './batches.ts';

interface Waiting extends Output {
  wait?: boolean;
}

interface Making extends Waiting {
  requestId?: string;
  start?: boolean;
}

async function act(
  options: Waiting,
  call: (batches: FarmClient['batches']) => Promise<Batch>,
): Promise<void> {
  const client = connect();
  const batch = await call(client.batches);
  if (options.wait) return follow(client, batch, options);
  if (options.json) return printJson(batch);
  const next = batch.status === 'draft' ? ` "tapfarm batches start ${batch.number}" starts it.` : '';
  console.log(batchLine(batch) + next);
}

export async function create(options: PlanOptions & Making): Promise<void> {
  const plan = await planOf(options);
  if (!plan.cases && !plan.select) throw new Failure('usage', `${NO_CASES}, or give --from FILE`);
  const { requestId = plan.request_id, start = options.wait ?? plan.start } = options;
  const patience = new Patience({ tell: logLine, ms: options.wait ? undefined : 0 });
  await act(options, (batches) => submitBatch(batches, { ...plan, request_id: requestId, start }, patience));
}

export async function add(name: string, options: Selection & Output): Promise<void> {
  const cases = casesOf(options);
  if (!cases.cases && !cases.select) throw new Failure('usage', NO_CASES);
  await act(options, (batches) => batches.add(batchName(name), cases));
}

export function remove(name: string, position: number, options: Output): Promise<void> {
  return act(options, (batches) => batches.removeItem(batchName(name), position));
}

export function start(name: string, options: Waiting): Promise<void> {
  return act(options, (batches) => batches.start(batchName(name)));
}

export function pause(name: string, options: Output): Promise<void> {
  return act(options, (batches) => batches.pause(batchName(name)));
}

export function resume(name: string, options: Waiting & { maxCost?: number | false }): Promise<void> {
  const cap = options.maxCost === false ? null : options.maxCost;
  return act(options, (batches) => batches.continue(batchName(name), { max_cost: cap }));
}

export function cancel(name: string, options: Output): Promise<void> {
  return act(options, async (batches) =>
    batches.get((await batches.cancel(batchName(name))).id, { wait_ms: 30_000 }),
  );
}

export async function copy(
  name: string,
  options: Making & BuildChoice & { result?: CopyRequest['results'] },
): Promise<void> {
  const { requestId, result } = options;
  const client = connect();
  const { branch } = await client.batches.get(batchName(name));
  const request = {
    request_id: requestId,
    results: result,
    build_id: (await chosenBuild(client, options, branch))?.id,
    start: options.start ?? options.wait,
  };
  return act(options, (batches) => batches.copy(batchName(name), request));
}

function tellDeletion(what: string, deletion: Deletion, json: boolean | undefined): void {
  if (json) return printJson(deletion);
  const { deleted, refusal, shared_blobs: shared } = deletion;
  const counts = (['items', 'tasks', 'attempts', 'steps', 'blobs'] as const)
    .filter((key) => deletion[key] > 0)
    .map((key) => describeCount(deletion[key], key.slice(0, -1), key))
    .join(', ')
    .replace('blob', 'stored file');
  console.log(`${deleted ? 'Deleted' : 'This would delete'} ${what}${counts && `: ${counts}`}.`);
  if (shared > 0) console.log(`Stored files that stay, since something else uses them: ${shared}.`);
  if (!deleted)
    console.log(plain(refusal ? `${refusal}.` : 'Add --yes to delete it. That cannot be undone.'));
}

export async function deleteBatch(name: string, { yes, json }: Output & { yes?: boolean }): Promise<void> {
  tellDeletion(
    `batch ${batchName(name)}`,
    await connect().batches.delete(batchName(name), { dry_run: !yes }),
    json,
  );
}

export async function deleteTask(name: string, { yes, json }: Output & { yes?: boolean }): Promise<void> {
  const client = connect();
  const { id, number } = await client.findTask(name);
  tellDeletion(`task ${number}`, await client.batches.deleteTask(id, { dry_run: !yes }), json);
}

export async function quarantine(
  name: string,
  reason: string | undefined,
  { undo, json }: Output & { undo?: boolean },
): Promise<void> {
  if ((reason === undefined) !== (undo === true))
    throw new Failure('usage', 'Give the reason for the quarantine, or else --undo');
  const { batches } = connect();
  const saved = await (reason === undefined
    ? batches.liftQuarantine(name)
    : batches.quarantine(name, { reason }));
  if (json) return printJson(saved);
  const now = undo ? 'gates batches again' : "is quarantined: it runs, and has no say in a batch's verdict";
  console.log(plain(`${saved.number} (${saved.name}) ${now}.`));
}
