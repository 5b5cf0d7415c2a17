import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { startUp } from './support/farm.ts';
import { ROOT, Sandbox } from './support/sandbox.ts';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

function npm(cwd: string, ...args: string[]) {
  // What `npm test` tells its children of itself would steer this npm too.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_local)/i.test(name)),
  );
  return promisify(execFile)('npm', args, { cwd, env, maxBuffer: 1 << 26 });
}

async function installAndRun(source: string) {
  const project = join(sandbox.write('project/package.json', { private: true }), '..');
  await npm(project, 'install', '--no-audit', '--no-fund', source);
  const installed = join(project, 'node_modules/tapfarm');
  sandbox.bin = join(project, 'node_modules/.bin/tapfarm');
  const farm = await startUp(sandbox, ['--demo', '--no-adb']);
  const [, script] = /<script src="([^"]+)"/.exec(await (await fetch(farm.url)).text())!;
  expect((await fetch(farm.url + script!)).headers.get('cache-control')).toContain('immutable');
  return sandbox.json(['run', join(installed, 'examples')]);
}

// These take minutes and need the package registry.
(process.env.TAPFARM_TEST_ALL === '1' ? describe : describe.skip)('installed outside the checkout', () => {
  test('the packed tarball runs the examples', async () => {
    await npm(ROOT, 'pack', '--ignore-scripts', '--pack-destination', sandbox.home);
    const tarball = readdirSync(sandbox.home).find((name) => name.endsWith('.tgz'))!;
    expect(await installAndRun(join(sandbox.home, tarball))).toMatchObject({ code: 0, verdict: 'passed' });
  }, 600_000);

  test('the last commit, from a git URL, runs the examples', async () => {
    expect(await installAndRun(`git+${pathToFileURL(ROOT).href}`)).toMatchObject({
      code: 0,
      verdict: 'passed',
    });
  }, 900_000);
});
