import {
  canonical,
  type Case,
  type Change,
  describeProblem,
  standingIn,
  stepsIn,
  withChange,
} from '#contracts';
import { InputError } from './input-error.ts';
import { misread, type Rewrite, rewritten, UNNAMED } from './rewrite-text.ts';
import { placeIn, writtenCase } from './written-case.ts';
import { parseYaml } from './yaml-text.ts';

export interface PatchedText extends Rewrite {
  /** The text changes only if it is due. */
  standing: ReturnType<typeof standingIn>;
  /** The files that it calls, any of which could have the step instead. */
  subFlows: string[];
}

/** `planRewrite` for one file whose sub-flows are out of reach. It too throws unless the new text reads back right. */
export function patchText(file: string, before: string, change: Change): PatchedText {
  const own = ownCase(file, before);
  const subFlows = new Set([...stepsIn(own)].flatMap(({ step }) => (step.steps ? [] : (step.run ?? []))));
  const facts = { file, before, standing: standingIn(own, change), subFlows: [...subFlows] };
  if (facts.standing !== 'due') return { ...facts, after: before };

  const revise = (source: Case): Case => withChange(source, change) ?? source;
  const after = rewritten(file, before, revise);
  try {
    if (canonical(ownCase(file, after)) === canonical(revise(own))) return { ...facts, after };
  } catch (error) {
    throw error instanceof InputError ? misread(file, error.problems[0]?.message) : error;
  }
  throw misread(file, undefined);
}

function ownCase(file: string, text: string): Case {
  const [document, second] = parseYaml(file, text);
  if (!document) throw new InputError([{ file, message: 'It is empty' }]);
  if (second) {
    const message = 'A second document starts here. If it is a Maestro flow, "tapfarm import" converts it';
    throw new InputError([{ ...second.place([]), message }]);
  }
  const { data, problems } = writtenCase(document, UNNAMED);
  if (data) return data;
  throw new InputError(
    problems.slice(0, 5).map((problem) => ({
      ...placeIn(document, problem.path),
      message: describeProblem(problem),
    })),
  );
}
