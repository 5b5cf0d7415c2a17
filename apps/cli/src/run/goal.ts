import { existsSync } from 'node:fs';
import { Case, caseOfGoal, describeProblem, problemsOf } from '#contracts';
import type { Flow } from '#importers';
import { Failure } from '../failure.ts';

/** A mistyped path must be an error, and never something that a model is set to do on a phone. */
export function isGoal(argument: string): boolean {
  const pathLike = /\.(?:ya?ml|json)$|[/\\]$|^(?:\.{0,2}[/\\]|~|[A-Za-z]:[/\\])|^\S*[/\\]\S*$/i.test(
    argument,
  );
  const isSentence = /[^./\\][.!?。！？]$/.test(argument);
  return (isSentence || !pathLike) && /\s\S|[^\x20-\x7E]/.test(argument.trim()) && !existsSync(argument);
}

export function flowOfGoal(goal: string, app: string | undefined): Flow {
  const { data, error } = Case.safeParse(caseOfGoal(goal, app));
  if (error) throw new Failure('usage', problemsOf(error.issues).map(describeProblem).join('. '));
  const file = 'the command line';
  return { file, case: data, files: new Map(), notes: [], locate: ({ message }) => ({ file, message }) };
}
