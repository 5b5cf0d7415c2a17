import {
  type Case,
  caseOfTape,
  referencesIn,
  type Script,
  stepsIn,
  type Taped,
  withSettings,
} from '#contracts';
import type { Task } from '../database/generated/client.ts';
import { ApiError } from '../http/api-error.ts';

const CONDITIONS = ['if', 'when', 'unless_visible', 'while', 'until', 'optional'] as const;

/** The steps keep their variables and files, and were seen from the case's own start. */
export function tapedCase({ number, name, verdict, taped, case: ran }: Task, source: Case): Case {
  if (verdict !== 'passed')
    throw new ApiError(
      409,
      'wrong_state',
      `Task ${number} did not pass, so its exact steps are not worth keeping`,
    );
  if (!(taped as Taped | null)?.steps.length)
    throw new ApiError(
      409,
      'no_tape',
      `Task ${number} has no tape. A goal has one, as has a task that was asked to keep its exact steps ("tape": true, or "tapfarm run --tape"), unless it let its device go in a pause. Save it as it was written`,
    );
  const tape = caseOfTape(name, taped as Taped);
  // As it ran, since the tape holds its set-up too.
  const whole = { ...(ran as Case), data: source.data };
  const lost = lostColumn(whole, tape);
  if (lost !== undefined)
    throw new ApiError(
      409,
      'wrong_state',
      `The exact steps of task ${number} may hold this row's value in place of \${${lost}}, and every data row would then get it. Save it as it was written`,
    );
  if ((source.data?.length ?? 0) > 1 && hasCondition(whole))
    throw new ApiError(
      409,
      'wrong_state',
      `The exact steps of task ${number} follow one way through its conditions, or its set-up's, and another data row may need another. Save it as it was written`,
    );
  const { tags, device, start, repeatable, data } = source;
  const { variables, files, plugins, execution_target: target } = ran as Case;
  const needs = {
    ...(tags && { tags }),
    ...(device && { device }),
    ...(start && { start }),
    ...(repeatable === false && { repeatable }),
    ...(variables && { variables }),
    ...(data && { data }),
    ...(files && { files }),
  };
  return withSettings({ ...needs, ...tape }, { plugins, execution_target: target });
}

function hasCondition(source: Case): boolean {
  return [...stepsIn(source)].some(({ step }) => CONDITIONS.some((key) => step[key]));
}

/** A variable that differs by row, and that the tape lacks or a `do` uses: a model types only the value. */
function lostColumn(source: Case, tape: Case): string | undefined {
  const varies = (name: string): boolean => new Set(source.data?.map((row) => row[name])).size > 1;
  const taped = namesIn(tape);
  return [...namesInWords(source), ...namesIn(source).filter((name) => !taped.includes(name))].find(varies);
}

function namesIn(script: Script): string[] {
  return referencesIn(script).flatMap(({ name, secret }) => (secret ? [] : name));
}

/** The variables that a `do` uses, and those that their values are made of. */
function namesInWords(source: Case): Set<string> {
  const steps = [...stepsIn(source)].map(({ step }) => step);
  const given = [source.variables, ...steps.flatMap((step) => [step.set, step.with])];
  const names = new Set(namesIn({ steps: steps.map((step) => ({ do: step.do })) }));
  // The loop also comes to the names that it adds.
  for (const name of names)
    for (const inner of namesIn({ steps: given.map((values) => ({ do: String(values?.[name]) })) }))
      names.add(inner);
  return names;
}
