import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { MAX_FILE_BYTES, referencesIn, type Script, stepsIn } from '#contracts';
import { DISK, type FileSource } from './file-source.ts';
import type { FileProblem } from './input-error.ts';
import type { Origin } from './origins.ts';

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** What a case's `push` steps need from this machine. Each file lies beside the flow file that names it. */
export async function pushedFiles(
  script: Script,
  locate: Origin,
  madeEarlier: Iterable<string> = [],
  source: FileSource = DISK,
): Promise<{ files: Map<string, string>; problems: FileProblem[] }> {
  const files = new Map<string, string>();
  const problems: FileProblem[] = [];
  const made = new Set<string | undefined>(madeEarlier);
  for (const { step, path } of stepsIn(script)) {
    made.add(step.screenshot);
    const name = step.push?.from;
    if (name !== undefined && !made.has(name)) {
      const problem = (message: string): FileProblem => locate({ path: [...path, 'push', 'from'], message });
      const { found, refusal } = await find(name, dirname(problem('').file), source);
      const earlier = files.get(name) ?? found;
      if (found === undefined) problems.push(problem(refusal));
      else if (earlier === found) files.set(name, found);
      else problems.push(problem(`An earlier step pushes another file of this name, ${earlier}. Rename one`));
    }
    made.add(step.pull?.to);
  }
  return { files, problems };
}

type Search = { found: string; refusal?: undefined } | { found?: undefined; refusal: string };

async function find(name: string, folder: string, source: FileSource): Promise<Search> {
  if (referencesIn({ steps: [{ screenshot: name }] }).length > 0)
    return { refusal: 'The file is read before the case runs, so its name cannot hold a variable' };
  const path = join(folder, name);
  const found = await source.realpath(path).catch(() => undefined);
  if (found === undefined) return { refusal: `There is no file ${path}, and no earlier step makes ${name}` };
  if (!isWithin(await source.realpath(folder), found))
    return { refusal: `${path} is a link that leads out of the flow file's folder` };
  const facts = await source.stat(found);
  if (!facts.isFile()) return { refusal: `${path} is not a file` };
  return facts.size > MAX_FILE_BYTES ? { refusal: `${path} is larger than 64 MiB` } : { found };
}
