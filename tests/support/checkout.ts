import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildApk } from '#simulator';
import { basket } from './library-desk.ts';
import { ownTemp, type Sandbox } from './sandbox.ts';

type Env = Record<string, string | undefined>;

/** A folder of the sandbox's user, in which git and tapfarm are run. */
export class Checkout {
  readonly path: string;
  readonly #sandbox: Sandbox;
  readonly #name: string;

  constructor(sandbox: Sandbox, name: string) {
    this.#sandbox = sandbox;
    this.#name = name;
    this.path = join(sandbox.home, name);
    mkdirSync(this.path, { recursive: true });
  }

  /** A new repository with these files committed on its main branch. */
  static of(sandbox: Sandbox, name: string, files: Record<string, string>, main = 'main') {
    const checkout = new Checkout(sandbox, name);
    for (const [file, content] of Object.entries(files)) checkout.write(file, content);
    checkout.git('init', '--initial-branch', main);
    checkout.git('add', '.');
    checkout.git('commit', '-m', 'First');
    return checkout;
  }

  git(...args: string[]) {
    const who = [
      '-c',
      'user.name=Tester',
      '-c',
      'user.email=tester@example.com',
      '-c',
      'core.autocrlf=false',
    ];
    return execFileSync('git', [...who, ...args], {
      cwd: this.path,
      env: this.#env(),
      stdio: 'pipe',
    }).toString();
  }

  write(file: string, content: string | object) {
    return this.#sandbox.write(join(this.#name, file), content);
  }

  read(file: string) {
    return readFileSync(join(this.path, file), 'utf8');
  }

  async run(args: string[], env: Env = {}) {
    const running = this.#sandbox.start(args, { ...this.#env(), ...env }, this.path);
    const code = await running.exited;
    return { code, stdout: running.stdout, stderr: running.stderr };
  }

  async json(args: string[], env: Env = {}) {
    const { code, stdout, stderr } = await this.run([...args, '--json'], env);
    return { code, stderr, ...JSON.parse(stdout) };
  }

  #env() {
    // Evidence goes with the sandbox.
    return { ...this.#sandbox.env, ...ownTemp(this.#sandbox.home), GIT_CONFIG_NOSYSTEM: '1' };
  }
}

/** The arguments that install a release of the basket app. */
export function withRelease(sandbox: Sandbox, release: Parameters<typeof basket>[0] = {}) {
  const name = `release-${Buffer.from(JSON.stringify(release)).toString('hex')}.apk`;
  return ['--apk', sandbox.write(name, Buffer.from(buildApk({ app: basket(release), versionCode: 1 })))];
}
