import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { until } from './until.ts';

export const ROOT = join(import.meta.dirname, '../..');
export const EXAMPLES = join(ROOT, 'examples');

/** A temporary folder for one command, which leaves Node's compile cache where the other commands have filled it. */
export const ownTemp = (folder: string) => ({
  TMPDIR: folder,
  NODE_COMPILE_CACHE: join(tmpdir(), 'node-compile-cache'),
});

type Env = Record<string, string | undefined>;

/** A `tapfarm` command that has been started. */
export class Running {
  stdout = '';
  stderr = '';
  readonly child: ChildProcess;
  readonly exited: Promise<number | null>;
  #closed = false;

  constructor(child: ChildProcess) {
    this.child = child;
    child.stdout?.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    child.stderr?.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    // "close" waits for every process that shares the output, so it also shows that none was left behind.
    this.exited = once(child, 'close').then(([code]) => ((this.#closed = true), code));
  }

  prints(pattern: RegExp) {
    return until(`the output ${pattern}`, () => {
      const found = pattern.exec(this.stdout + this.stderr);
      if (!found && this.#closed) throw new Error(`It ended early:\n${this.stdout}${this.stderr}`);
      return found;
    });
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal);
    return this.exited;
  }
}

/** A user of their own: a home folder with an awkward name, and none of this machine's settings. */
export class Sandbox {
  readonly home = mkdtempSync(join(tmpdir(), 'tapfarm 测试 '));
  readonly env: Env;
  bin = join(ROOT, 'tools/launcher/tapfarm.js');
  readonly #cleanups: (() => unknown)[] = [];

  constructor() {
    // The tests may themselves run in CI, or in a git hook.
    const theirs =
      /^(?:TAPFARM_|OPENAI_|ANDROID_|XDG_|S3_|DATABASE_URL|REDIS_URL|FORCE_COLOR|CI$|CI_|GITHUB_|GITLAB_|JENKINS_|GIT_|CHANGE_|BRANCH_|TAG_)/;
    const kept = Object.entries(process.env).filter(([name]) => !theirs.test(name));
    const homes = ['HOME', 'USERPROFILE', 'APPDATA', 'LOCALAPPDATA'].map((name) => [name, this.home]);
    this.env = { ...Object.fromEntries([...kept, ...homes]), NO_COLOR: '1', TAPFARM_LOG_FORMAT: 'text' };
    // A farm with no phones of its own would enrol the developer's emulators.
    this.env.ANDROID_ADB_SERVER_PORT = process.env.TAPFARM_TEST_ADB_PORT;
  }

  defer(cleanup: () => unknown) {
    this.#cleanups.unshift(cleanup);
  }

  write(name: string, content: string | object) {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
    return path;
  }

  start(args: string[], env: Env = {}, cwd = this.home) {
    const running = new Running(
      spawn(process.execPath, [this.bin, ...args], { cwd, env: { ...this.env, ...env } }),
    );
    this.defer(() => running.stop());
    return running;
  }

  async run(args: string[], env: Env = {}, stdin = '') {
    const running = this.start(args, env);
    running.child.stdin?.end(stdin);
    const code = await running.exited;
    return { code, stdout: running.stdout, stderr: running.stderr };
  }

  async json(args: string[], env: Env = {}) {
    const { code, stdout } = await this.run([...args, '--json'], env);
    return { code, ...JSON.parse(stdout) };
  }

  /** A clean-up that fails does not keep the rest from stopping their processes. */
  async close() {
    const failures: unknown[] = [];
    for (const cleanup of this.#cleanups)
      await (async () => cleanup())().catch((error) => failures.push(error));
    rmSync(this.home, { recursive: true, force: true, maxRetries: 3 });
    if (failures.length > 0) throw failures[0];
  }
}
