import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';

/** Settings of an outer npm command reach us through the environment, and these must not apply. */
const OWN_SETTINGS = ['--global=false', '--dry-run=false', '--json=false'];
const QUIET = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'];

/**
 * Runs npm without install scripts, its output on stderr.
 * @param {string} node The Node to run it on, which decides the optional packages that it picks.
 * @param {string} folder
 * @param {string[]} args
 * @returns {boolean} Whether it succeeded.
 */
export function npm(node, folder, args) {
  const all = [...args, '--prefix', folder, '--ignore-scripts', ...OWN_SETTINGS, ...QUIET];
  const script = npmScript();
  const { status } = spawnSync(script ? node : 'npm', script ? [script, ...all] : all, {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  });
  return status === 0;
}

/**
 * On Windows `npm` is a batch file, which needs a shell and its quoting; npm's own script needs neither.
 * @returns {string | undefined}
 */
function npmScript() {
  const nodeFolder = path.dirname(process.execPath);
  const installs = [
    nodeFolder,
    path.join(nodeFolder, '../lib'),
    ...(process.env.PATH ?? '').split(path.delimiter),
  ];
  return [
    process.env.npm_execpath ?? '',
    ...installs.filter(Boolean).map((folder) => path.join(folder, 'node_modules/npm/bin/npm-cli.js')),
  ].find((file) => file.endsWith('npm-cli.js') && existsSync(file));
}
