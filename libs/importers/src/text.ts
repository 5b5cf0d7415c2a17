// Flows as text, with no file system behind them. This entry loads in a browser too.
import { type Case, describeProblem, type Problem, type Step, unrunnable, isMapping } from '#contracts';
import { type FileProblem, InputError } from './input-error.ts';
import { writeFlow } from './write-flow.ts';
import { placeIn, writtenCase } from './written-case.ts';
import { TABLES, type YamlDocument } from './yaml-document.ts';
import { parseYaml } from './yaml-text.ts';

export { type PatchedText, patchText } from './patch-text.ts';
export { diffOf } from './rewrite-text.ts';
export { chosenText } from './yaml-text.ts';
export { writeFlow };

export type TextProblem = Omit<FileProblem, 'file'>;

export interface ReadText {
  /** Given if there is no problem. Of steps alone, only `steps` means anything. */
  case?: Case;
  problems: TextProblem[];
}

/** A whole case, or steps alone: a list, or `steps` above the tables of what they saw. */
export function readFlowText(text: string, kind: 'case' | 'steps'): ReadText {
  try {
    const [document, second] = parseYaml('', text);
    if (!document) return { problems: [{ message: 'It is empty. Give at least one step' }] };
    if (second) return { problems: [{ ...second.place([]), message: 'A second document starts here' }] };
    const { data, problems } = writtenCase(document, kind === 'steps' ? 'steps' : undefined);
    const all = [...misshapen(document, kind), ...problems, ...(data ? unrunnable(data) : [])];
    const placed = all.map((problem) => ({
      ...placeIn(document, problem.path),
      message: describeProblem(problem),
    }));
    return { case: all.length > 0 ? undefined : data, problems: placed };
  } catch (error) {
    if (error instanceof InputError) return { problems: error.problems };
    throw error;
  }
}

function misshapen({ value }: YamlDocument, kind: 'case' | 'steps'): Problem[] {
  if (kind === 'case')
    return Array.isArray(value)
      ? [{ path: [], message: 'Give the case a "name", and put these under "steps"' }]
      : [];
  const allowed: string[] = ['steps', ...TABLES];
  return Object.keys(isMapping(value) ? value : {})
    .filter((key) => !allowed.includes(key))
    .map((key) => ({ path: [key], message: 'Only steps go here, each starting with a dash' }));
}

/** The text that reads back as these steps. */
export function writeSteps(steps: Step[]): string {
  if (steps.length === 0) return '';
  const text = writeFlow({ steps } as Case);
  // With no tables at its foot, the list can stand alone.
  return /^seen:/m.test(text) ? text : text.replace(/^steps:\n/, '').replace(/(^|\n) {2}/g, '$1');
}
