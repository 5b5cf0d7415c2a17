// Backs the npm scripts, so that each works in a bare clone: it fetches, installs and builds what it needs.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildIfStale, runTargets } from './build.js';
import { installIfStale } from './dependencies.js';
import { LaunchError, reportFailure } from './failure.js';
import { recentNode } from './recent-node.js';
import { relay } from './relay.js';
import { runTool } from './tool.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

const JEST = [
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  'node_modules/jest/bin/jest.js',
];
const FORMATTER = 'node_modules/oxfmt/bin/oxfmt';
const LINTER = 'node_modules/oxlint/bin/oxlint';
const COMPILER = 'node_modules/ts7/bin/tsc';
const TYPE_CHECKED = ['tsconfig.source.json', 'apps/dashboard/tsconfig.json'];

/** @type {Record<string, (node: string, args: string[]) => Promise<void>>} */
const SCRIPTS = {
  async start(node, args) {
    await buildIfStale(root, node);
    relay(node, [path.join(root, 'tools/launcher/tapfarm.js'), 'up', '--demo', ...args]);
    stopWithParent();
  },

  async test(node, args) {
    await buildIfStale(root, node);
    process.exitCode = await runTool(root, node, [...JEST, ...args]);
  },

  build: (node) => buildIfStale(root, node),

  compile: (node) => runTargets(root, node, ['compile']),

  async check(node) {
    await buildIfStale(root, node);
    const checks = [
      [FORMATTER, '--check'],
      [LINTER, '--type-aware'],
      ...TYPE_CHECKED.map((project) => [COMPILER, '--noEmit', '--project', project]),
    ];
    const failed = [];
    for (const check of checks) {
      if ((await runTool(root, node, check)) !== 0) failed.push(path.basename(check[0] ?? ''));
    }
    if (failed.length > 0) throw new LaunchError(`these checks failed: ${failed.join(', ')}.`);
  },

  async format(node, args) {
    process.exitCode = await runTool(root, node, [FORMATTER, ...args]);
  },

  async bench(node, args) {
    await buildIfStale(root, node);
    process.exitCode = await runTool(root, node, ['tools/bench/main.ts', ...args]);
  },

  async chaos(node, args) {
    await buildIfStale(root, node);
    process.exitCode = await runTool(root, node, ['tools/chaos/main.ts', ...args]);
  },

  async eval(node, args) {
    await buildIfStale(root, node);
    process.exitCode = await runTool(root, node, ['tools/eval/main.ts', ...args]);
  },

  async docs(node, args) {
    process.exitCode = await runTool(root, node, ['-C', 'tapfarm-source', 'tools/docs/main.ts', ...args]);
  },

  async migration(node, args) {
    process.exitCode = await runTool(root, node, ['tools/migration/main.ts', ...args]);
  },
};

/**
 * npm hands a signal to the shell that runs its script, and some shells then die without passing it on.
 * @returns {void}
 */
function stopWithParent() {
  if (process.env.npm_lifecycle_event !== 'start') return;
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, 500).unref();
  // A farm that is already stopping must not be told a second time.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => clearInterval(watch));
}

try {
  const [name = '', ...args] = process.argv.slice(2);
  const script = Object.hasOwn(SCRIPTS, name) ? SCRIPTS[name] : undefined;
  if (script === undefined) throw new LaunchError(`name a script: ${Object.keys(SCRIPTS).join(', ')}.`, 2);
  const node = recentNode();
  installIfStale(root, node);
  await script(node, args);
} catch (error) {
  reportFailure(error);
}
