import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, listens } from '../../../tests/support/phones.ts';
import type { PhoneLog } from './judge.ts';
import type { Conditions } from './phone-process.ts';

/** The longest that a run, or the start of a server, may take. */
export const PATIENCE_MS = 180_000;

export interface BenchPhone {
  serial: string;
  /** Stops the app, starts the latency draws afresh, and opens a new log. */
  begin(conditions: Conditions): Promise<unknown>;
  log(): Promise<PhoneLog>;
}

/** A tool at one setting, ready to run the journey on its phone. */
export interface Contender {
  tool: 'Tapfarm' | 'maestro-runner' | 'Appium';
  setting: string;
  /** A peer's open session is `warm`: it is shown, but leaves out part of a whole run. */
  kind: 'defaults' | 'tuned' | 'warm';
  phone: BenchPhone;
  /** Rejects, with the tool's reason, if the tool says that the journey failed. */
  run(): Promise<void>;
}

/** The processes of one benchmark, with a home folder and an adb server that are theirs alone. */
export class Lab {
  readonly folder = mkdtempSync(join(tmpdir(), 'tapfarm-bench-'));
  /** Made from nothing, so that none of the user's settings or keys reaches a tool. */
  readonly env: NodeJS.ProcessEnv;
  readonly #adb: string;
  readonly #logs: string;
  readonly #children = new Set<ChildProcess>();
  #closed = false;

  constructor(adb: string, logs: string) {
    this.#adb = adb;
    this.#logs = logs;
    this.env = {
      PATH: [dirname(process.execPath), dirname(adb), process.env.PATH].join(delimiter),
      HOME: this.folder,
      TMPDIR: this.folder,
      ANDROID_HOME: process.env.ANDROID_HOME ?? dirname(dirname(adb)),
      // The adb server leaves the user's own devices alone.
      ADB_USB: '0',
      ADB_EMU: '0',
      ADB_MDNS: '0',
      DO_NOT_TRACK: '1',
      NO_COLOR: '1',
    };
  }

  async startAdb(): Promise<void> {
    const port = await freePort();
    this.env.ANDROID_ADB_SERVER_PORT = String(port);
    // A client that came too early would start a second server, so the first is asked nothing until it listens.
    await this.serve(
      'adb',
      this.#adb,
      ['server', 'nodaemon'],
      async () => (await listens(port)) || undefined,
    );
  }

  /** Each tool gets a phone of its own, because each installs its own version of the on-device server. */
  async phone(): Promise<BenchPhone> {
    const args = [...process.execArgv, join(import.meta.dirname, 'phone-process.ts')];
    const child = this.#start('phones', process.execPath, args, true);
    const gone = new AbortController();
    child.once('exit', () => gone.abort());
    const answer = async <Answer>(): Promise<Answer> =>
      (await once(child, 'message', { signal: gone.signal }))[0] as Answer;
    const ask = (request: Conditions | 'log'): Promise<PhoneLog> => {
      // If the phone has gone, the answer says so.
      child.send(request, () => undefined);
      return answer();
    };
    const serial = `127.0.0.1:${await answer<number>()}`;
    await this.run('adb', this.#adb, ['connect', serial]);
    await this.run('adb', this.#adb, ['-s', serial, 'wait-for-device']);
    return { serial, begin: ask, log: () => ask('log') };
  }

  /** Starts a server, and asks until `ready` gives something. */
  async serve<Value>(
    name: string,
    program: string,
    args: string[],
    ready: () => Promise<Value | undefined>,
  ): Promise<Value> {
    const child = this.#start(name, program, args);
    for (const end = performance.now() + PATIENCE_MS; this.#children.has(child) && performance.now() < end;) {
      const value = await ready().catch(() => undefined);
      if (value !== undefined) return value;
      await sleep(100);
    }
    throw new Error(`${name} did not start`);
  }

  /** Runs a program to its end, and rejects if it fails. */
  async run(name: string, program: string, args: string[]): Promise<void> {
    const child = this.#start(name, program, args);
    const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
    await once(child, 'exit').finally(() => clearTimeout(timer));
    if (child.exitCode !== 0)
      throw new Error(`it ended with ${child.signalCode ?? `exit code ${child.exitCode}`}`);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const child of [...this.#children].reverse()) {
      if (child.kill()) await once(child, 'exit');
    }
    await rm(this.folder, { recursive: true, force: true });
  }

  #start(name: string, program: string, args: string[], ipc = false): ChildProcess {
    if (this.#closed) throw new Error('the benchmark was stopped');
    const log = openSync(join(this.#logs, `${name}.log`), 'a');
    const child = spawn(program, args, {
      cwd: this.folder,
      env: this.env,
      stdio: ['ignore', log, log, ipc ? 'ipc' : 'ignore'],
    });
    closeSync(log);
    this.#children.add(child);
    return child.once('exit', () => this.#children.delete(child));
  }
}
