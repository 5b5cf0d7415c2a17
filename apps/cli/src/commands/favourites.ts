import type { FavouriteRequest } from '#contracts';
import { connect } from '../farm/connect.ts';
import { variablesOf } from '../pairs.ts';
import type { PlanOptions } from '../run/plan.ts';
import { tellTask } from '../run/tell-task.ts';
import { type Output, plain, printJson, printTable } from '../terminal.ts';
import { batchLine, batchName, follow } from './batches.ts';
import { storedPlanOf } from './schedules.ts';

interface RunOptions extends Output, Pick<PlanOptions, 'build' | 'branch' | 'device' | 'pool' | 'var'> {
  requestId?: string;
  wait?: boolean;
}

export async function list({ json }: Output): Promise<void> {
  const all = await connect().favourites.list();
  if (json) return printJson(all);
  if (all.favourites.length === 0)
    return console.log('No favourites yet. "tapfarm favourites save" makes one.');
  printTable(
    ['KIND', 'SAVED', 'BY', 'NAME'],
    all.favourites.map((each) => [
      each.kind,
      new Date(each.updated_at).toLocaleString(),
      each.updated_by,
      each.name,
    ]),
  );
}

export async function save(
  name: string,
  options: PlanOptions & Output & { task?: string; batch?: string; overwrite?: boolean },
): Promise<void> {
  const client = connect();
  const { task, batch } = options;
  let request: FavouriteRequest;
  if (task !== undefined) request = { from_task: (await client.findTask(task)).id };
  else if (batch !== undefined) request = { from_batch: batchName(batch) };
  else request = { batch: await storedPlanOf(options) };
  const favourite = await client.favourites.save(name, { ...request, overwrite: options.overwrite });
  if (options.json) return printJson(favourite);
  console.log(plain(`Saved the favourite ${name}, which runs as a ${favourite.kind}.`));
}

export async function show(name: string, { json }: Output): Promise<void> {
  const favourite = await connect().favourites.get(name);
  if (json) return printJson(favourite);
  console.log(plain(`Favourite ${name}, a ${favourite.kind}, saved by ${favourite.updated_by}:`));
  console.log(plain(JSON.stringify(favourite.task ?? favourite.batch, undefined, 2), true));
}

export async function remove(name: string, { json }: Output): Promise<void> {
  await connect().favourites.delete(name);
  if (json) return printJson({ deleted: name });
  console.log(plain(`Deleted the favourite ${name}.`));
}

export async function run(name: string, options: RunOptions): Promise<void> {
  const { requestId, build, branch, device: id, pool, wait, json } = options;
  const client = connect();
  const settings = { device: { id, pool }, variables: variablesOf(options.var ?? []) };
  const { batch, task } = await client.favourites.run(name, {
    request_id: requestId,
    build_id: build,
    branch,
    settings: (id ?? pool ?? options.var) ? settings : undefined,
  });
  if (batch && wait) return follow(client, batch, options);
  if (batch) return json ? printJson(batch) : console.log(batchLine(batch));
  if (task) await tellTask(client, task, options);
}
