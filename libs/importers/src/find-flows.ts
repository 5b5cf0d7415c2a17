import type { Draft } from './draft.ts';
import { Drafts } from './drafts.ts';
import { DISK, type FileSource } from './file-source.ts';
import { type Flow, flowOf } from './flow.ts';
import { readFolder } from './folder.ts';
import { distinct, type FileProblem, InputError, problemsIn } from './input-error.ts';
import { NOT_A_FLOW } from './maestro/workspace.ts';

interface Survey {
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
export async function surveyFlows(paths: string[], source: FileSource = DISK): Promise<Survey> {
  const drafts = new Drafts(source);
  const cases = new Set<Draft>();
  const configs: Draft[] = [];
  const named: FileProblem[] = [];
  const problems: FileProblem[][] = [];
  for (const path of paths) {
    try {
      if ((await source.stat(path)).isDirectory()) {
        const folder = await readFolder(path, drafts);
        for (const draft of folder.cases) cases.add(draft);
        configs.push(...folder.configs);
        continue;
      }
      const draft = await drafts.of(path);
      if (!drafts.workspaces.has(draft)) cases.add(draft);
      else named.push({ file: path, message: `This is ${NOT_A_FLOW}. It counts when its folder is named` });
    } catch (error) {
      problems.push(problemsIn(error, path));
    }
  }
  // A shell's `*.yaml` brings the configuration along, which is a mistake only when it comes alone.
  if (cases.size === 0) problems.push(named);
  problems.push(...configs.map((config) => config.problems));
  const general = [...configs.flatMap(({ notes }) => notes), ...(cases.size > 0 ? named : [])];

  const flows: Flow[] = [];
  for (const draft of cases) {
    const made = await flowOf(draft, source);
    // Those who only run flows hear of the configurations through the first.
    if (made.flow)
      flows.push(flows.length > 0 ? made.flow : { ...made.flow, notes: [...general, ...made.flow.notes] });
    problems.push(made.problems);
  }
  const notes = [...general, ...flows.flatMap((flow) => flow.notes)];
  return { flows, problems: distinct(problems.flat()), notes: distinct(notes) };
}
