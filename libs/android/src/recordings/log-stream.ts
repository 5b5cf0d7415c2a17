import { addAbortSignal } from 'node:stream';
import { clip } from '#contracts';
import { type Link, linesOf, MAX_LINE } from '../adb/link.ts';
import { sh } from '../adb/quote.ts';
import { appIdOf, userApps } from '../commands/packages.ts';

/** `threadtime` with the writer's uid, which is blank where logcat does not know it. */
const ENTRY = /^([\d-]+ [\d:.]+) (?: *(\w+) |\s{6})( *\d+ +\d+ [A-Z] )(.*)$/s;
/** The on-device server logs every tree and text that it handles, adbd every command, and an old `input` every key. */
const SILENCED = ['appium:S', 'adbd:S', 'Input:S'];
/** How far back logcat starts, so as to find the mark that was written just before. */
const LOOK_BACK = 500;

export interface LogEntry {
  time: string;
  /** The time and the process. It is never masked, since a PIN may well look like a time. */
  head: string;
  message: string;
  /** Of its line, as logcat gave it. */
  length: number;
  /** An app that the user installed wrote it, and that app is not among the holder's own. */
  foreign: boolean;
}

/** Writes a mark into the device's log, and gives what is logged from a little before it, as it comes. */
export async function* logEntries(
  link: Link,
  mark: string,
  own: ReadonlySet<string>,
  signal: AbortSignal,
): AsyncGenerator<LogEntry[]> {
  const line = sh`log -t Tapfarm ${mark}; logcat -b main -b system -b crash -v threadtime -v uid -T ${LOOK_BACK} ${SILENCED}`;
  const [stream, uids] = await Promise.all([
    link.hold(line).then((opened) => addAbortSignal(signal, opened)),
    userApps(link),
  ]);
  const foreign = new Set(uids.values());
  for await (const lines of linesOf(stream)) {
    for (const app of own) foreign.delete(uids.get(app) ?? NaN);
    yield lines.flatMap((each) => entryOf(each, foreign) ?? []);
  }
}

function entryOf(line: string, foreign: Set<number>): LogEntry | undefined {
  const [, time, uid = '', process, message = ''] = ENTRY.exec(line) ?? [];
  if (time === undefined) return undefined;
  const { length } = line;
  return {
    time,
    head: `${time} ${process}`,
    message: clip(message, MAX_LINE),
    length,
    foreign: foreign.has(appIdOf(Number(uid))),
  };
}

/** What is logged from now on, but for the foreign entries. */
export async function* followLog(
  link: Link,
  own: ReadonlySet<string>,
  signal: AbortSignal,
): AsyncGenerator<LogEntry[]> {
  const mark = `Watch ${crypto.randomUUID()} begins`;
  let begun = false;
  for await (const entries of logEntries(link, mark, own, signal)) {
    yield entries.filter(({ message, foreign }) => {
      if (begun) return !foreign;
      begun = message.includes(mark);
      return false;
    });
  }
}
