import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Draft } from './draft.ts';
import { Drafts, identityOf } from './drafts.ts';
import { type Flow, flowOf } from './flow.ts';
import { distinct, type FileProblem, InputError, problemsIn } from './input-error.ts';

const FLOW_NAME = /\.(?:ya?ml|json)$/i;

export interface Survey {
  /** Those with no problem. */
  flows: Flow[];
  problems: FileProblem[];
  notes: FileProblem[];
}

/** Reads every flow in the files and folders named. One bad file refuses them all, with every problem listed. */
export async function readFlows(paths: string[]): Promise<Flow[]> {
  const { flows, problems } = await surveyFlows(paths);
  if (problems.length > 0) throw new InputError(problems);
  return flows;
}

/** Reads every flow in the files and folders named, the good beside the bad. */
export async function surveyFlows(paths: string[]): Promise<Survey> {
  const drafts = new Drafts();
  const cases = new Set<Draft>();
  const problems: FileProblem[][] = [];
  for (const path of paths) {
    try {
      const isFolder = (await stat(path)).isDirectory();
      for (const draft of isFolder ? await casesIn(path, drafts) : [await drafts.of(path)]) cases.add(draft);
    } catch (error) {
      problems.push(problemsIn(error, path));
    }
  }
  const flows: Flow[] = [];
  for (const draft of cases) {
    const made = await flowOf(draft);
    if (made.flow) flows.push(made.flow);
    problems.push(made.problems);
  }
  return { flows, problems: distinct(problems.flat()), notes: distinct(flows.flatMap(({ notes }) => notes)) };
}

/** A folder's flows, without the files that they call or push. */
async function casesIn(folder: string, drafts: Drafts): Promise<Draft[]> {
  const found: Draft[] = [];
  for (const file of await filesUnder(folder)) found.push(await drafts.of(file));
  if (found.length === 0)
    throw new InputError([{ file: folder, message: 'It holds no .yaml, .yml or .json file' }]);
  const byIdentity = new Map<string, Draft>();
  for (const draft of found.flatMap((each) => each.family()))
    byIdentity.set(await identityOf(draft.file), draft);
  const uses = new Map<Draft, Draft[]>();
  for (const draft of byIdentity.values()) {
    const identities = await Promise.all([...draft.uses].map(identityOf));
    uses.set(
      draft,
      identities.flatMap((identity) => byIdentity.get(identity) ?? []),
    );
  }
  const used = new Set([...uses.values()].flat());
  const reached = new Set(found.filter((draft) => !used.has(draft)));
  for (const draft of reached) for (const other of uses.get(draft) ?? []) reached.add(other);
  // Flows that only call each other stay, or their problem would vanish with them.
  return found.filter((draft) => !used.has(draft) || !reached.has(draft));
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
