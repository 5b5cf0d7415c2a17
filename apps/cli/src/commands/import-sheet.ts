import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FarmClient, FarmError } from '#client';
import {
  appOf,
  describeSheetProblem,
  digest,
  MAX_SHEET_BYTES,
  problemsOf,
  SHEET_TOO_LARGE,
  type SheetCase,
  type SheetImport,
  type SheetImportRequest,
  SheetOptions,
  type SheetProblem,
  type SheetReading,
  stepCount,
  describeCount,
} from '#contracts';
import { loadSheets, writeFlow } from '#importers';
import { fileName } from '#reports';
import { EXIT, Failure } from '../failure.ts';
import { connect, findFarm } from '../farm/connect.ts';
import { saveNew } from '../new-files.ts';
import { paint, plain, printJson, printTable } from '../terminal.ts';

interface Options extends SheetOptions {
  branch?: string;
  dryRun?: boolean;
  json?: boolean;
  out?: string;
  replace?: boolean;
  skipUnfinished?: boolean;
}

const MAX_NAMED = 50;

/** A reading, with what the farm adds to it if one was asked. */
type Outcome = Omit<SheetReading, 'cases'> &
  Partial<Pick<SheetImport, 'id' | 'counts'>> & { cases: (SheetCase & { change?: string; to?: string })[] };

export async function importSheet(
  file: string,
  { branch, dryRun = false, json, out, replace, skipUnfinished, ...given }: Options,
): Promise<void> {
  const { data: options, error } = SheetOptions.safeParse({ ...given, skip_unfinished: skipUnfinished });
  if (error)
    throw new Failure(
      'usage',
      problemsOf(error.issues)
        .map(({ path, message }) => `--${path[0]}: ${message}`)
        .join('. '),
    );
  const bytes = await bytesOf(file);
  const outcome =
    typeof bytes === 'string'
      ? { cases: [], columns: [], skipped: 0, problems: [{ message: bytes }], notes: [] }
      : out === undefined
        ? await toFarm(bytes, options, { name: basename(file), branch, dry_run: dryRun, replace })
        : await toFiles(await readHere(bytes, options), out, dryRun);

  if (outcome.problems.length > 0) process.exitCode = EXIT.usage;
  if (!json) return print(file, outcome, dryRun);
  const inFile = (problems: SheetProblem[]): object[] => problems.map((problem) => ({ file, ...problem }));
  const cases = outcome.cases.map((each) => {
    const { number, folder, change, to, place } = each;
    return { number, folder, ...each.case, place, change, to };
  });
  printJson({ ...outcome, cases, problems: inFile(outcome.problems), notes: inFile(outcome.notes) });
}

/** Or why it cannot be read. */
async function bytesOf(file: string): Promise<Buffer<ArrayBuffer> | string> {
  try {
    const facts = await stat(file);
    if (!facts.isFile()) return 'It is not a file';
    return facts.size > MAX_SHEET_BYTES ? SHEET_TOO_LARGE : await readFile(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' ? 'There is no such file' : message;
  }
}

async function readHere(bytes: Buffer, options: SheetOptions): Promise<SheetReading> {
  return (await loadSheets()).readSheet(bytes, options);
}

/** A dry run needs no farm. With one, it also says what would change there. */
async function toFarm(
  bytes: Buffer<ArrayBuffer>,
  options: SheetOptions,
  more: SheetImportRequest,
): Promise<Outcome> {
  const send = (farm: FarmClient, dryRun: boolean): Promise<SheetImport> =>
    farm.sheets.import(bytes, { ...options, ...more, dry_run: dryRun });
  let unasked: string | undefined;
  try {
    const address = findFarm();
    if (address) return await send(new FarmClient(address), more.dry_run === true);
  } catch (error) {
    if (error instanceof FarmError && error.code === 'sheet_problems') return send(connect(), true);
    if (!more.dry_run || !(error instanceof FarmError || error instanceof Failure)) throw error;
    unasked = error.message;
  }
  const reading = await readHere(bytes, options);
  // What is wrong with the file is told before the lack of a farm is.
  if (!more.dry_run && reading.problems.length === 0) return send(connect(), false);
  if (unasked) reading.notes.push({ message: `It was not compared with the farm's cases. ${unasked}` });
  return reading;
}

async function toFiles(reading: SheetReading, out: string, dryRun: boolean): Promise<Outcome> {
  const taken = new Set<string>();
  const cases = reading.cases.map((each) => {
    const path = join(out, ...each.folder.split('/').filter(Boolean).map(fileName), fileName(each.number));
    // Some file systems tell no letter case apart.
    const to = taken.has(path.toLowerCase()) ? `${path}-${digest(each.number)}.yaml` : `${path}.yaml`;
    taken.add(path.toLowerCase());
    return { ...each, to };
  });
  const problems = [...reading.problems];
  const contents = new Map(cases.map((each) => [each.to, Buffer.from(writeFlow(each.case))]));
  await saveNew(contents, new Map(), dryRun || problems.length > 0).catch((error: Error) =>
    problems.push({ message: error.message }),
  );
  return { ...reading, cases, problems };
}

function print(
  file: string,
  { cases, columns, counts, skipped, problems, notes }: Outcome,
  dryRun: boolean,
): void {
  if (dryRun && cases.length > 0) {
    const read = columns
      .filter(({ role }) => role !== 'field')
      .map(({ header, role }) => `${header} → ${role}`);
    const kept = columns.filter(({ role }) => role === 'field').map(({ header, column }) => header || column);
    console.log(plain(`Columns: ${[...new Set(read)].join(', ')}`));
    if (kept.length > 0) console.log(plain(`Kept as fields: ${[...new Set(kept)].join(', ')}`));
    printTable(
      ['NUMBER', 'STEPS', ...(counts ? ['CHANGE'] : []), 'CASE'],
      cases.map(({ number, folder, case: source, change }) => [
        number,
        stepCount(source),
        ...(change ? [change] : []),
        folder ? `${folder}: ${source.name}` : source.name,
      ]),
    );
  }
  const tell = (word: string, colour: 'yellow' | 'red', all: SheetProblem[]): void => {
    for (const each of all)
      console.error(
        `${paint(colour, word, process.stderr)} ${plain(`${file}: ${describeSheetProblem(each)}`)}`,
      );
  };
  const appless = cases.filter((each) => appOf(each.case) === undefined).length;
  const hint = {
    message: `No app is named for ${describeCount(appless, 'case')}. Add --app, or give a build when you run them`,
  };
  tell('note:', 'yellow', appless > 0 ? [...notes, hint] : notes);
  tell('problem:', 'red', problems);
  if (problems.length > 0)
    return console.log(
      `${describeCount(problems.length, 'problem')}, so nothing ${dryRun ? 'would be' : 'was'} saved`,
    );
  const changes = counts
    ? `: ${Object.entries(counts)
        .map(([change, n]) => `${n} ${change}`)
        .join(', ')}`
    : '';
  const updated = dryRun ? [] : cases.filter(({ change }) => change === 'updated');
  for (const { number, case: source } of updated.slice(0, MAX_NAMED))
    console.log(plain(`Updated ${number}: ${source.name}`));
  if (updated.length > MAX_NAMED)
    console.log(`Updated ${updated.length - MAX_NAMED} more. --json lists them all`);
  const left = skipped > 0 ? `; ${skipped} left out for having no steps` : '';
  console.log(
    `${dryRun ? 'Would import' : 'Imported'} ${describeCount(cases.length, 'case')}${changes}${left}`,
  );
}
