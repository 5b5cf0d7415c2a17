// A reader's shell. Exports and functions last from one line to the next.
import { spawn } from 'node:child_process';
import { appendFileSync, chmodSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProgram } from '../support/programs.ts';
import { ownTemp, Running, type Sandbox } from '../support/sandbox.ts';

// Nothing else is on its PATH, so that a new example cannot install anything or change this machine.
const PROGRAMS = Object.entries({
  curl: findProgram('curl'),
  git: findProgram('git'),
  tar: findProgram('tar'),
});
const bash = findProgram('bash');
export const hasShell = bash !== undefined && PROGRAMS.every(([, path]) => path);

const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

export class Terminal {
  readonly #sandbox: Sandbox;
  readonly #state: string;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    this.#state = sandbox.write('.shell/state', 'npx() { [ "$1" = tapfarm ] && "$@"; }\n');
    const launch = `#!/bin/sh\nexec ${quoted(process.execPath)} ${quoted(sandbox.bin)} "$@"\n`;
    chmodSync(sandbox.write('.shell/tapfarm', launch), 0o755);
    const folder = dirname(this.#state);
    for (const [name, path] of PROGRAMS) symlinkSync(path!, join(folder, name));
    // By itself, curl exits 0 when a request is refused.
    sandbox.write('.shell/.curlrc', 'fail-with-body\n');
    this.export({
      PATH: folder,
      CURL_HOME: folder,
      ...ownTemp(sandbox.home),
      NO_COLOR: '1',
    });
  }

  export(variables: Record<string, string | undefined>) {
    for (const [name, value] of Object.entries(variables))
      appendFileSync(
        this.#state,
        value === undefined ? `unset ${name}\n` : `export ${name}=${quoted(value)}\n`,
      );
  }

  start(line: string) {
    const script = `set -o pipefail; . "$0"; trap '{ export -p; declare -f; } > "$0"' EXIT\n${line}`;
    const options = { cwd: this.#sandbox.home, env: {}, detached: true };
    const running = new Running(spawn(bash!, ['--norc', '-c', script, this.#state], options));
    // A line may end before it is given input that it does not want.
    running.child.stdin!.on('error', () => {});
    this.#sandbox.defer(() => {
      const { pid, exitCode, signalCode } = running.child;
      // The whole group, since bash passes no signal on.
      if (exitCode === null && signalCode === null) process.kill(-pid!);
      return running.exited;
    });
    return running;
  }
}
