import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { fingerprintSources } from './build.js';
import { matchesLock } from './dependencies.js';
import { nodeIsRecent } from './node-version.js';

/** Stands where the CLI would: reports what it was given, then ends or counts interrupts. */
const COMMAND = `
  const args = process.argv.slice(2);
  if (args[0] === 'stay') {
    let interrupts = 0;
    setInterval(() => {}, 1000);
    process.on('SIGINT', () => console.log(++interrupts));
    process.on('SIGTERM', () => process.exit(40 + interrupts));
  }
  process.exitCode = 3;
  console.log(JSON.stringify({ args, pid: process.pid }));`;

let root: string;

function write(file: string, content: string) {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), content);
}

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'tapfarm 启动 '));
});
afterEach(() => rmSync(root, { recursive: true }));

async function launch(version: string, args: string[]) {
  cpSync(fileURLToPath(new URL('.', import.meta.url)), join(root, 'tools/launcher'), { recursive: true });
  write('package.json', '{ "type": "module" }');
  write('dist/apps/cli/src/main.js', COMMAND);
  write('version.cjs', `Object.defineProperty(process.versions, 'node', { value: '${version}' });`);
  for (const cache of ['tapfarm', 'tapfarm/Cache']) {
    write(`cache/${cache}/node-24-${process.platform}-${process.arch}.path`, process.execPath);
  }
  const launcher = spawn(
    process.execPath,
    ['--require', './version.cjs', 'tools/launcher/tapfarm.js', ...args],
    {
      cwd: root,
      env: { ...process.env, XDG_CACHE_HOME: join(root, 'cache'), LOCALAPPDATA: join(root, 'cache') },
      detached: true,
    },
  );
  // The command shares the launcher's output, so this comes only when both have ended.
  const closed = once(launcher, 'close');
  const lines = createInterface(launcher.stdout);
  const [first] = await once(lines, 'line');
  return { launcher, closed, lines, seen: JSON.parse(first) as { args: string[]; pid: number } };
}

test.each([
  ['20.20.2', false],
  ['22.17.1', false],
  ['22.18.0', true],
  ['23.5.0', false],
  ['26.0.0', true],
])('Node %s is recent: %s', (version, recent) => {
  expect(nodeIsRecent(version)).toBe(recent);
});

test.each([
  ['24.0.0', true],
  ['20.0.0', false],
])('on Node %s, arguments and exit code pass through (same process: %s)', async (version, sameProcess) => {
  const { launcher, closed, seen } = await launch(version, ['run', '用例 one.yaml', '"']);
  expect(seen.args).toEqual(['run', '用例 one.yaml', '"']);
  expect(seen.pid === launcher.pid).toBe(sameProcess);
  expect(await closed).toEqual([3, null]);
});

describe('on an old Node', () => {
  test('the command ends with a launcher that is killed outright', async () => {
    const { launcher, closed } = await launch('20.0.0', ['stay']);
    launcher.kill('SIGKILL');
    expect(await closed).toEqual([null, 'SIGKILL']);
  });

  if (process.platform !== 'win32') {
    test('Ctrl-C reaches the command once, and SIGTERM reaches it too', async () => {
      const { launcher, closed, lines } = await launch('20.0.0', ['stay']);
      process.kill(-launcher.pid!, 'SIGINT');
      await once(lines, 'line');
      launcher.kill('SIGTERM');
      expect(await closed).toEqual([41, null]);
    });

    test('the launcher ends by the signal that ended the command', async () => {
      const { launcher, closed } = await launch('20.0.0', ['stay']);
      launcher.kill('SIGHUP');
      expect(await closed).toEqual([null, 'SIGHUP']);
    });
  }
});

test('an install is stale only when a package that the lock requires is absent or of another version', () => {
  const lock = (packages: object) => JSON.stringify({ packages });
  write('package-lock.json', lock({ '': {}, a: { version: '1' }, mac: { version: '1', optional: true } }));
  expect(matchesLock(root)).toBe(false);
  const installed = (packages: object) => {
    write('node_modules/.package-lock.json', lock(packages));
    return matchesLock(root);
  };
  expect(installed({ a: { version: '1' }, extra: { version: '1' } })).toBe(true);
  expect(installed({ a: { version: '2' } })).toBe(false);
  expect(installed({})).toBe(false);
});

test('a build is stale after a source is edited or removed, and not after a test or an output is', () => {
  const changedBy = (change: () => void) => {
    const before = fingerprintSources(root);
    change();
    return fingerprintSources(root) !== before;
  };
  expect(changedBy(() => write('libs/a/src/a.ts', 'one'))).toBe(true);
  expect(changedBy(() => write('libs/a/src/a.ts', 'three'))).toBe(true);
  expect(changedBy(() => write('tsconfig.base.json', '{}'))).toBe(true);
  expect(changedBy(() => write('libs/a/src/a.test.ts', ''))).toBe(false);
  expect(changedBy(() => write('apps/dashboard/.next/trace', ''))).toBe(false);
  expect(changedBy(() => rmSync(join(root, 'libs/a/src/a.ts')))).toBe(true);
});
