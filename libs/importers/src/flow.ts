import { Case, type Problem, problemsOf } from '#contracts';
import type { Draft } from './draft.ts';
import type { FileSource } from './file-source.ts';
import { describeFileProblem, distinct, type FileProblem } from './input-error.ts';
import { builtInVariables } from './maestro/variables.ts';
import { locateIn } from './origins.ts';
import { pushedFiles } from './pushed-files.ts';

export interface Flow {
  file: string;
  case: Case;
  /** What the task's folder must hold at the start: each name with its absolute path on this machine. */
  files: Map<string, string>;
  /** What the file asks for that is not followed, or makes no difference. */
  notes: FileProblem[];
  /** Places a problem with the case in the file, or in the sub-flow, that it comes from. */
  locate(problem: Problem): FileProblem;
}

/** The case that a draft makes, or all that keeps it from being one. */
export async function flowOf(
  draft: Draft,
  source: FileSource,
): Promise<{ flow?: Flow; problems: FileProblem[] }> {
  const family = draft.family();
  const written = draft.asCase;
  if (!written || family.some(({ problems }) => problems.length > 0))
    return { problems: [...blockedCalls(draft), ...family.flatMap(({ problems }) => problems)] };

  const locate = (problem: Problem): FileProblem => locateIn(written, problem);
  const variables = { ...builtInVariables(written, draft.file), ...written.variables };
  const { data, error } = Case.safeParse(
    Object.keys(variables).length > 0 ? { ...written, variables } : written,
  );
  if (error) return { problems: problemsOf(error.issues).map(locate) };
  const { files, problems } = await pushedFiles(data, locate, [], source);
  if (problems.length > 0) return { problems };
  const notes = distinct(family.flatMap((member) => member.notes));
  return { flow: { file: draft.file, case: data, files, notes, locate }, problems };
}

/** A flow that is sound in itself still has to say why it makes no case. */
function blockedCalls(draft: Draft): FileProblem[] {
  if (draft.problems.length > 0) return [];
  return [...draft.subFlows].flatMap(([sub, place]) => {
    const [first] = sub.family().flatMap(({ problems }) => problems);
    return first
      ? [{ ...place, message: `This sub-flow has a problem, at ${describeFileProblem(first)}` }]
      : [];
  });
}
