import { paint, plain, printJson } from './terminal.ts';

export const EXIT = { passed: 0, failed: 1, usage: 2, undecided: 3 } as const;

/** A command cannot go on. The message says what to do next. */
export class Failure extends Error {
  readonly code: 'usage' | 'setup';

  constructor(code: 'usage' | 'setup', message: string) {
    super(message);
    this.code = code;
  }
}

/** Known errors are told apart by their shape, since their classes would have to be loaded for every command. */
interface Known {
  code?: unknown;
  status?: number;
  problems?: unknown[];
}

export function reportFailure(error: unknown, json: boolean): void {
  const { code, status, problems } = error as Known;
  const refused = status !== undefined && status >= 400 && status < 500;
  const badFile = status === undefined && problems !== undefined;
  process.exitCode = code === 'usage' || refused || badFile ? EXIT.usage : EXIT.undecided;

  const isBug = error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
  const hint = HINTS[String(code)];
  const message = (isBug ? String(error.stack) : (error as Error).message) + (hint ? `. ${hint}` : '');
  if (json) printJson({ error: { code: badFile ? 'invalid' : (code ?? 'setup'), message, problems } });
  console.error(`${paint('red', 'error:', process.stderr)} ${plain(message, true)}`);
}

const HINTS: Record<string, string> = {
  unreachable: 'Start it with "tapfarm up", or check TAPFARM_URL',
  unauthenticated: 'Check TAPFARM_TOKEN',
};
