import { dirname } from 'node:path';
import { type CaseUpdate, keptIn, newVersionNews, type Revision, revisionOf } from '#contracts';
import { readFlows } from '#importers';
import { Failure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { lineOrMain } from '../run/branch.ts';
import { identified, repositoryOf } from '../run/identity.ts';
import { withFiles } from '../run/upload-files.ts';
import { logLine, plain, printJson } from '../terminal.ts';
import { onBranch, printCase } from './cases-outline.ts';

interface Revising {
  branch?: string;
  note?: string;
  json?: boolean;
}

interface SaveOptions extends Revising {
  task?: string;
  exact?: boolean;
  name?: string;
  number?: string;
  folder?: string;
  basedOn?: number;
}

function describeRevision({ number, name, version, changed }: Revision, did: string, same: string): string {
  const at = `version ${version.number}${onBranch(version.branch)}`;
  return plain(changed ? `${number} (${name}): ${did} as ${at}.` : `${number} (${name}): ${same}, at ${at}.`);
}

function describeSave(saved: Revision): string {
  const [line, news] = [describeRevision(saved, 'saved', 'unchanged'), newVersionNews(saved)];
  return news === undefined ? line : `${line} ${plain(news)}.`;
}

function report(revision: Revision, json: boolean | undefined, did: string, same: string): void {
  if (json) printJson(revision);
  else console.log(describeRevision(revision, did, same));
}

export async function save(paths: string[], options: SaveOptions): Promise<void> {
  const { task, exact, name, basedOn, json, ...rest } = options;
  const filing = { ...rest, based_on: basedOn };
  if (paths.length > 0 === (task !== undefined))
    throw new Failure('usage', 'Give flow files or folders, or else --task NUMBER');
  if (task !== undefined) {
    const client = connect();
    const saved = await client.saveTask((await client.findTask(task)).id, { ...filing, exact, name });
    if (json) return printJson(saved);
    for (const warning of saved.warnings) logLine(`warning: ${warning}`);
    return console.log(describeSave(saved));
  }
  if ((exact ?? name) !== undefined) throw new Failure('usage', '--exact and --name go with --task');
  const flows = identified(await readFlows(paths));
  if (flows.length > 1 && (filing.number ?? basedOn) !== undefined)
    throw new Failure('usage', '--number and --based-on go with one file');

  const client = connect();
  const branches = new Map<string | undefined, string | undefined>();
  const cases: Revision[] = [];
  for (const [flow, source] of await withFiles(client, flows)) {
    const root = repositoryOf(dirname(flow.file));
    if (!branches.has(root)) {
      const { branch, doubt } = await lineOrMain(root, filing.branch);
      if (doubt) logLine(doubt);
      branches.set(root, branch);
    }
    const saved = await client.saveCase({
      ...filing,
      branch: branches.get(root),
      case: source,
    });
    cases.push(saved);
    if (!json) console.log(describeSave(saved));
  }
  if (json) printJson({ cases });
}

/** A run may keep other steps at any time, so the reviewer names the version that they have read. */
export async function approve(
  name: string,
  version: number | undefined,
  { json, ...request }: Revising,
): Promise<void> {
  const client = connect();
  if (version !== undefined)
    return report(
      await client.approveKept(name, { ...request, version }),
      json,
      'approved',
      'nothing to approve',
    );
  const detail = await client.case(name, { branch: request.branch });
  if (keptIn(detail.case).every(({ reviewed }) => reviewed))
    return report(revisionOf(detail, false), json, 'approved', 'nothing to approve');
  if (!json) printCase(detail);
  throw new Failure(
    'usage',
    `Nothing is approved yet. Add the version that you have read: the newest is ${detail.version.number}`,
  );
}

export async function forget(
  name: string,
  { json, ...request }: Revising & { words?: string },
): Promise<void> {
  report(
    await connect().forgetKept(name, request),
    json,
    'saved without those kept steps',
    'nothing was kept',
  );
}

export async function restore(name: string, version: number, { json, ...request }: Revising): Promise<void> {
  report(await connect().restoreCase(name, { ...request, version }), json, 'restored', 'unchanged');
}

export async function move(
  name: string,
  { json, ...update }: CaseUpdate & { json?: boolean },
): Promise<void> {
  if (Object.keys(update).length === 0) throw new Failure('usage', 'Give --number or --folder');
  const saved = await connect().updateCase(name, update);
  if (json) return printJson(saved);
  console.log(plain(`${saved.number} (${saved.name}) is in ${saved.folder || 'no folder'}.`));
}

export async function archive(
  name: string,
  { undo, json }: { undo?: boolean; json?: boolean },
): Promise<void> {
  const saved = await connect().updateCase(name, { archived: !undo });
  if (json) return printJson(saved);
  console.log(
    plain(`${saved.number} (${saved.name}) is ${undo ? 'back' : 'archived. --undo brings it back'}.`),
  );
}
