import { destination, pino, stdTimeFunctions } from 'pino';
import type { Log } from '#api';
import { variable, type VariableName } from '../environment.ts';
import { Failure } from '../failure.ts';
import { logLine } from '../terminal.ts';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;
const SECRET_NAME = /KEY$|TOKEN$|SECRET$|PASSWORD$/;
/** Anything shorter would be found in ordinary words. */
const SHORTEST_SECRET = 8;
/** A token, a header's credentials, a signed link's ticket, and a URL's user and password. */
const SECRET_SHAPES =
  /\btf_[\w-]{16,}|(?<=\bBearer )[\w.~+/=-]{8,}|(?<=\/link\/)[\w.-]{22,}|(?<=:\/\/)[^\s/]+(?=@)/g;

interface ProcessLog extends Log {
  /** Adds these to every later line. */
  bind(about: object): void;
}

function choice<Value extends string>(name: VariableName, values: readonly Value[]): Value | undefined {
  const given = variable(name);
  const value = values.find((each) => each === given);
  if (value === given) return value;
  throw new Failure('usage', `${name} is "${given}". Use one of: ${values.join(', ')}`);
}

/** The log of a farm or a device agent, on standard error: words where a person reads it, and JSON lines anywhere else. */
export function openLog(forPerson: boolean = false): ProcessLog {
  const format =
    choice('TAPFARM_LOG_FORMAT', ['json', 'text']) ?? (forPerson || process.stderr.isTTY ? 'text' : 'json');
  const level = choice('TAPFARM_LOG_LEVEL', LEVELS) ?? (format === 'json' ? 'info' : 'warn');
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? [value] : [],
  );
  // No line is meant to hold a secret, but a library's error may quote one.
  const scrubbed = (message: string): string =>
    secrets.reduce((text, secret) => text.replaceAll(secret, '***'), message).replace(SECRET_SHAPES, '***');

  const logger = pino(
    { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    format === 'json' ? destination({ fd: 2, sync: true }) : { write: inWords },
  );
  const at =
    (name: keyof Log) =>
    (message: string, about: object = {}): void => {
      if (logger.isLevelEnabled(name)) logger[name](about, scrubbed(message));
    };
  return {
    debug: at('debug'),
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    bind: (about) => logger.setBindings(about),
  };
}

function inWords(line: string): void {
  const { msg, context, ...rest } = JSON.parse(line) as Record<string, string | undefined>;
  const about = Object.entries(rest).filter(
    ([name]) => !['level', 'time', 'pid', 'hostname', 'host'].includes(name),
  );
  const text = (context ? `${context}: ${msg}` : msg) + about.map((pair) => ` ${pair.join('=')}`).join('');
  for (const each of text.split('\n')) logLine(each);
}
