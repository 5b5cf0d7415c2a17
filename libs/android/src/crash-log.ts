import type { Duplex } from 'node:stream';
import { type Crash, DeviceFault } from '#engine';
import { type Link, linesOf } from './adb/link.ts';
import { sh } from './adb/quote.ts';

/** Android 7.0 takes no list of buffers. */
export const CRASH_LOG = sh`logcat -b events -b crash -v threadtime -T 1`;
export const ENTRY = /^[\d-]+ [\d:.]+ +\d+ +\d+ [A-Z] (\S+?) *: (.*)$/;
/** After two numbers come the process, its flags, and the exception or the reason. */
const EVENT = /^\[\d+,\d+,([\w.]+)[^,]*,-?\d+,(.*?)\]?$/;
const TRACE_TAGS = new Set(['AndroidRuntime', 'DEBUG', 'libc']);
const TRACE_START = /^(?:FATAL EXCEPTION|Fatal signal)/;
const TRACE_LINES = 150;

/** Finds crashes and ANRs in the lines of `CRASH_LOG`. */
class CrashParser {
  #trace: string[] = [];

  read(line: string): Crash | undefined {
    const [, tag = '', message = ''] = ENTRY.exec(line) ?? [];
    if (TRACE_TAGS.has(tag)) {
      if (TRACE_START.test(message)) this.#trace = [];
      if (this.#trace.length < TRACE_LINES) this.#trace.push(line);
    }
    const [, app, detail = ''] = (tag === 'am_crash' || tag === 'am_anr' ? EVENT.exec(message) : null) ?? [];
    if (app === undefined) return undefined;
    if (tag === 'am_anr') return { kind: 'anr', app, cause: detail, log: line };

    // The stack comes first, from the dying process, and the event after it, from the system.
    const trace = this.#trace.some((traced) => traced.includes(app)) ? this.#trace.splice(0) : [];
    // The exception and its message, without the file, the line and the flag that follow them.
    const cause = detail.replace(/,[^,]*,-?\d+(?:,[01])?$/, '').replace(',', ': ');
    return { kind: 'crash', app, cause, log: [...trace, line].join('\n') };
  }
}

/** One logcat stream for each device, kept open between holders. */
export class CrashLog {
  readonly #link: Link;
  readonly #listeners = new Set<(news: Crash | DeviceFault) => void>();
  #stream: Duplex | undefined;
  #era = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  async start(): Promise<void> {
    if (this.#stream) return;
    const era = this.#era;
    const stream = await this.#link.hold(CRASH_LOG);
    // It may have been closed, or opened by another caller, meanwhile.
    if (era !== this.#era || this.#stream) return void stream.destroy();
    this.#stream = stream;
    void this.#read(stream);
  }

  watch(listener: (news: Crash | DeviceFault) => void): () => void {
    this.#listeners.add(listener);
    // It may have ended between two calls of one holder.
    this.start().catch((fault: DeviceFault) => listener(fault));
    return () => this.#listeners.delete(listener);
  }

  async #read(stream: Duplex): Promise<void> {
    const parser = new CrashParser();
    let replayed = false;
    for await (const lines of linesOf(stream)) {
      for (const line of lines) {
        // The first entry is an old one, which `-T 1` replays.
        const crash = replayed ? parser.read(line) : undefined;
        replayed ||= ENTRY.test(line);
        if (crash) for (const listener of this.#listeners) listener(crash);
      }
    }
    if (this.#stream !== stream) return;
    this.#stream = undefined;
    // A pass would no longer mean that the app had not crashed.
    const lost = new DeviceFault(
      'unreachable',
      `The connection to ${this.#link.serial} broke, and its log with it`,
    );
    for (const listener of this.#listeners) listener(lost);
  }

  close(): void {
    this.#era++;
    this.#stream?.destroy();
    this.#stream = undefined;
  }
}
