import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { type CaseFilter, type CaseVersion, MAIN_LINE, type SavedCase } from '#contracts';
import { connect } from '../farm/connect.ts';
import { writeNew } from '../new-files.ts';
import { paint, plain, printJson, printTable } from '../terminal.ts';
import { printCase } from './cases-outline.ts';

interface OnLine {
  branch?: string;
  json?: boolean;
}

export async function list({ json, ...filter }: CaseFilter & OnLine): Promise<void> {
  const client = connect();
  const cases: SavedCase[] = [];
  for (let after: number | null = 0; after !== null;) {
    const page = await client.cases({ ...filter, after, limit: 200 });
    cases.push(...page.cases);
    after = page.next_after;
  }
  if (json) return printJson({ cases });
  if (cases.length === 0)
    return console.log(
      Object.keys(filter).length > 0 ? 'No case fits.' : 'No cases yet. "tapfarm cases save FILE" saves one.',
    );
  printTable(
    ['CASE', 'VERSION', 'KEPT', 'FOLDER', 'NAME'],
    cases.map(({ number, lines, folder, name }) => {
      const line = lines.find(({ branch }) => branch === (filter.branch ?? MAIN_LINE));
      const shown = line ?? lines[0];
      const kept = shown?.unreviewed ? `${shown.kept}, ${shown.unreviewed} unreviewed` : shown?.kept || null;
      return [number, line?.version ?? `${shown?.version} on ${shown?.branch}`, kept, folder || null, name];
    }),
  );
}

export async function show(
  name: string,
  version: number | undefined,
  { branch, json }: OnLine,
): Promise<void> {
  (json ? printJson : printCase)(await connect().case(name, { version, branch }));
}

/** A file of the user's is never replaced. */
export async function exportCase(
  name: string,
  version: number | undefined,
  { branch, out }: { branch?: string; out?: string },
): Promise<void> {
  const flow = await connect().exportCase(name, { version, branch });
  if (out === undefined) return void process.stdout.write(process.stdout.isTTY ? plain(flow, true) : flow);
  await writeNew(out, Buffer.from(flow));
  console.log(plain(out));
}

export async function versions(name: string, { branch, json }: OnLine): Promise<void> {
  const client = connect();
  const all: CaseVersion[] = [];
  for (let before: number | null | undefined; before !== null;) {
    const page = await client.versions(name, { branch, before, limit: 200 });
    all.push(...page.versions);
    before = page.next_before;
  }
  if (json) return printJson({ versions: all });
  printTable(
    ['VERSION', 'LINE', 'ORIGIN', 'WHEN', 'BY', 'NOTE'],
    all.map((each) => [
      each.number,
      each.branch,
      each.origin,
      new Date(each.created_at).toLocaleString(),
      each.by,
      each.note,
    ]),
  );
}

export async function diff(
  name: string,
  given: number | undefined,
  version: number | undefined,
  { branch, json }: OnLine,
): Promise<void> {
  const client = connect();
  const { number: to, parent } = (await client.case(name, { version, branch })).version;
  const from = given ?? parent;
  const [before, after] = await Promise.all([
    from === null ? '' : client.exportCase(name, { version: from }),
    client.exportCase(name, { version: to }),
  ]);
  const names = [from === null ? 'nothing' : `version ${from}`, `version ${to}`] as const;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const text =
    before === after ? '' : createTwoFilesPatch(...names, before, after, undefined, undefined, options);
  if (json) return printJson({ from, to, diff: text });
  if (text === '') return console.log(`Versions ${from} and ${to} are the same.`);
  for (const line of text
    .trimEnd()
    .split('\n')
    .map((each) => plain(each)))
    console.log(/^[-+]/.test(line) ? paint(line.startsWith('+') ? 'green' : 'red', line) : line);
}
