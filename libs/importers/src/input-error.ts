/** Something wrong with a file that a user brought. Lines and columns count from 1. */
export interface FileProblem {
  file: string;
  line?: number;
  column?: number;
  message: string;
}

export function describeFileProblem({ file, line, column, message }: FileProblem): string {
  return `${[file, line, column].filter((part) => part !== undefined).join(':')}: ${message}`;
}

export class InputError extends Error {
  readonly problems: FileProblem[];

  constructor(problems: FileProblem[]) {
    super(problems.map(describeFileProblem).join('\n'));
    this.problems = problems;
  }
}
