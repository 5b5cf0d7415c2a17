import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { FarmClient } from '#client';
import {
  type BatchRequest,
  describeSheetProblem,
  MAX_SHEET_BYTES,
  SHEET_TOO_LARGE,
  type SheetImport,
  SheetImportRequest,
} from '#contracts';
import { InputError } from '#importers';
import { Failure } from '../failure.ts';
import { settingsOf } from '../pairs.ts';
import type { Patience } from './patience.ts';

/** The formats that cannot be read are among these, so that they are refused by name. */
const SHEET = /\.(?:xls[xmb]?|xltx|csv|tsv|ods|numbers|et)$/i;
const REPEATABLE = /^(map|sheet)=(.+)$/s;

export interface Sheet {
  file: string;
  request: SheetImportRequest;
}

export function isSheet(path: string): boolean {
  return SHEET.test(path);
}

/** `pairs` are the options of `tapfarm import`, as NAME=VALUE. */
export async function openSheet(file: string, pairs: string[], app: string | undefined): Promise<Sheet> {
  const facts = await stat(file).catch(() => undefined);
  if (!facts?.isFile()) throw new InputError([{ file, message: 'There is no such file' }]);
  if (facts.size > MAX_SHEET_BYTES) throw new InputError([{ file, message: SHEET_TOO_LARGE }]);
  const given: Record<string, unknown> = { name: basename(file), app };
  const rest: string[] = [];
  for (const pair of pairs) {
    const [, name, value] = REPEATABLE.exec(pair) ?? [];
    if (name) given[name] = [given[name] ?? [], value].flat();
    else rest.push(pair);
  }
  return {
    file,
    request: settingsOf('--import', SheetImportRequest.omit({ dry_run: true, branch: true }), rest, given),
  };
}

/** Saves the sheet's cases on the line, and gives what selects them. `select` narrows them. */
export async function importSheet(
  client: FarmClient,
  { file, request }: Sheet,
  { branch, select, request_id: requestId }: Pick<BatchRequest, 'select' | 'branch' | 'request_id'>,
  patience: Patience,
  tell: (message: string) => void,
): Promise<Pick<BatchRequest, 'cases' | 'select' | 'digest'>> {
  const bytes = await openAsBlob(file);
  const send = (dryRun: boolean): Promise<SheetImport> =>
    patience.ask(() => client.sheets.import(bytes, { ...request, branch, dry_run: dryRun }));
  const { problems, notes, counts: due } = await send(true);
  if (problems.length > 0)
    throw new InputError(problems.map((problem) => ({ file, message: describeSheetProblem(problem) })));
  if (requestId !== undefined && due.created + due.updated > 0) {
    // Before the import, which would put an earlier run's words over newer ones.
    const [earlier] = (await patience.ask(() => client.batches.list({ request_id: requestId }))).batches;
    if (earlier)
      throw new Failure(
        'usage',
        `This request id names batch ${earlier.number}, and ${file} or its saved cases have changed since`,
      );
  }
  for (const note of notes) tell(`${file}: ${describeSheetProblem(note)}`);
  const { id, cases, counts } = await send(false);
  const changes = Object.entries(counts).map(([change, count]) => `${count} ${change}`);
  tell(`Imported ${file}${branch === undefined ? '' : ` on ${branch}`}: ${changes.join(', ')}`);
  if (branch === undefined) return { select: { ...select, sheet: id ?? '' } };

  // The farm selects by the main line's folders and tags, which this sheet may have changed.
  const { folders = [''], tags, without_tags: without = [] } = select ?? {};
  const chosen = cases.filter(
    ({ folder, case: { tags: own = [] } }) =>
      folders.some((each) => each === '' || `${folder}/`.startsWith(`${each}/`)) &&
      (tags?.some((tag) => own.includes(tag)) ?? true) &&
      !without.some((tag) => own.includes(tag)),
  );
  if (chosen.length === 0) throw new Failure('usage', `No case of ${file} fits the selection`);
  return { cases: chosen.map(({ number }) => ({ saved_case: number })), digest: id ?? undefined };
}
