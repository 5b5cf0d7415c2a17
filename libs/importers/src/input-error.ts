import type { FileProblem } from '#contracts';

export type { FileProblem };
export type Place = Omit<FileProblem, 'message'>;

export function describeFileProblem({ file, line, column, message }: FileProblem): string {
  return `${[file, line, column].filter((part) => part !== undefined).join(':')}: ${message}`;
}

/** What a sub-flow has to say is said once, however many flows call it. */
export function distinct(problems: FileProblem[]): FileProblem[] {
  return [...new Map(problems.map((problem) => [describeFileProblem(problem), problem])).values()];
}

export class InputError extends Error {
  readonly problems: FileProblem[];

  constructor(problems: FileProblem[]) {
    super(problems.map(describeFileProblem).join('\n'));
    this.problems = problems;
  }
}

/** What went wrong in reading a file. Anything but bad input or a refusal of the system is thrown on. */
export function problemsIn(error: unknown, file: string): FileProblem[] {
  if (error instanceof InputError) return error.problems;
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === undefined) throw error;
  return [{ file, message: code === 'ENOENT' ? 'There is no such file or folder' : message }];
}
