import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Flow, readFlow } from './flow-file.ts';
import { type FileProblem, InputError } from './input-error.ts';

const FLOW_NAME = /\.(?:ya?ml|json)$/i;

/** Reads every flow in the files and folders named. One bad file refuses them all, with every problem listed. */
export async function readFlows(paths: string[]): Promise<Flow[]> {
  const problems: FileProblem[] = [];
  const collect = async <Result>(file: string, work: Promise<Result[]>): Promise<Result[]> =>
    work.catch((error: unknown) => {
      const { code, message } = error as NodeJS.ErrnoException;
      if (error instanceof InputError) problems.push(...error.problems);
      else problems.push({ file, message: code === 'ENOENT' ? 'There is no such file or folder' : message });
      return [];
    });

  const files = new Map<string, string>();
  for (const path of paths)
    for (const file of await collect(path, filesAt(path))) files.set(resolve(file), file);
  const flows: Flow[] = [];
  for (const file of files.values())
    flows.push(
      ...(await collect(
        file,
        readFlow(file).then((flow) => [flow]),
      )),
    );
  if (problems.length > 0) throw new InputError(problems);
  return flows;
}

async function filesAt(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const files = await filesUnder(path);
  if (files.length === 0)
    throw new InputError([{ file: path, message: 'It holds no .yaml, .yml or .json file' }]);
  return files;
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const found = await Promise.all(
    entries.map(async (entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path);
      return FLOW_NAME.test(entry.name) ? [path] : [];
    }),
  );
  return found.flat();
}
