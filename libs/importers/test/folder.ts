import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { afterAll } from '@jest/globals';
import { describeFileProblem, type FileProblem, surveyFlows } from '../src/index.ts';

const root = await realpath(await mkdtemp(join(tmpdir(), 'tapfarm 用例 ')));
afterAll(() => rm(root, { recursive: true }));

export type Files = Record<string, string | Buffer>;

/** A new folder that holds these files. */
export async function folderOf(files: Files) {
  const folder = await mkdtemp(join(root, 'flows-'));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

/** What a folder gives, or some names in it, with places that start at the folder. */
export async function survey(files: Files | string, names = ['.']) {
  const folder = typeof files === 'string' ? files : await folderOf(files);
  const told = (problem: FileProblem) =>
    describeFileProblem(problem)
      .replaceAll(folder + sep, '')
      .replaceAll(sep, '/');
  const { flows, problems, notes } = await surveyFlows(names.map((name) => join(folder, name)));
  const cases = flows.map((flow) => flow.case);
  return { folder, flows, cases, told, problems: problems.map(told), notes: notes.map(told) };
}
