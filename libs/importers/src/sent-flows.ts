import { basename, dirname, join, sep } from 'node:path';
import type { Case, FlowImportRequest } from '#contracts';
import type { FileSource } from './file-source.ts';
import { surveyFlows } from './find-flows.ts';
import type { FileProblem } from './input-error.ts';

/** Every flow that calls a sub-flow gets a copy of it, so small files can make huge cases. */
const MAX_CHARACTERS = 20 << 20;

export interface SentFlows {
  /** Each has an id: its own, or else its file's path. */
  cases: { file: string; case: Case }[];
  problems: FileProblem[];
  notes: FileProblem[];
}

/** Reads files as the deepest folder that holds them all. No path in them leads to any other file. */
export async function readSentFlows(files: FlowImportRequest['files']): Promise<SentFlows> {
  let root = dirname(files[0]?.path ?? '.');
  while (root !== '.' && !files.every(({ path }) => path.startsWith(`${root}/`))) root = dirname(root);
  const { flows, problems, notes } = await surveyFlows([root], inMemory(files));

  const cases = new Map<string, SentFlows['cases'][number]>();
  let characters = 0;
  for (const flow of flows) {
    const file = asSent(flow.file);
    const id = flow.case.id ?? file.normalize('NFC');
    const refuse = (message: string): void => void problems.push({ file, message });
    if (flow.files.size > 0)
      refuse('It pushes a file. Save it with "tapfarm cases save", which sends that too');
    else if (cases.has(id))
      refuse(`${cases.get(id)?.file} is known as "${id}" too. Give one of them another id`);
    else if ((characters += JSON.stringify(flow.case).length) > MAX_CHARACTERS)
      refuse('With their sub-flows, the cases come to more than 20 MiB. Send this one apart');
    else cases.set(id, { file, case: { ...flow.case, id } });
  }
  const placed = (problem: FileProblem): FileProblem => ({ ...problem, file: asSent(problem.file) });
  return { cases: [...cases.values()], problems: problems.map(placed), notes: notes.map(placed) };
}

function asSent(path: string): string {
  return path.replaceAll(sep, '/');
}

function inMemory(files: FlowImportRequest['files']): FileSource {
  const contents = new Map(files.map(({ path, text }) => [join(path), Buffer.from(text)]));
  const paths = new Set(contents.keys());
  for (const path of paths) paths.add(dirname(path));
  const folders = Map.groupBy(paths, (path) => dirname(path));
  const realpath = (path: string): Promise<string> =>
    paths.has(join(path))
      ? Promise.resolve(join(path))
      : Promise.reject(Object.assign(new Error(`${path} was not sent`), { code: 'ENOENT' }));
  return {
    advice: ' among those sent. Send the folder that holds both',
    realpath,
    readFile: async (path) => contents.get(await realpath(path)) ?? Buffer.alloc(0),
    async stat(path) {
      const bytes = contents.get(await realpath(path));
      return { size: bytes?.length ?? 0, isFile: () => bytes !== undefined, isDirectory: () => !bytes };
    },
    async readdir(path) {
      const folder = await realpath(path);
      return (folders.get(folder) ?? [])
        .filter((each) => each !== folder)
        .map((each) => ({ name: basename(each), isDirectory: () => !contents.has(each) }));
    },
  };
}
