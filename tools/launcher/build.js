import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { LaunchError } from './failure.js';
import { runTool } from './tool.js';

const NX = 'node_modules/nx/dist/bin/nx.js';
const STAMP = 'dist/.sources';
const SOURCE_FOLDERS = ['apps', 'libs', 'prisma', 'tools/build'];
const NOT_SOURCE = /^(node_modules|\.next|generated|next-env\.d\.ts)$|\.test\.ts$|\.tsbuildinfo$/;
const OUTPUTS = ['dist/apps', 'dist/libs', 'dist/dashboard', 'apps/api/src/database/generated'];

/**
 * Nx decides what to redo, but takes a second to start. So it is asked only if some file has been touched.
 * @param {string} root
 * @param {string} node
 * @returns {Promise<void>}
 */
export async function buildIfStale(root, node) {
  const stamp = path.join(root, STAMP);
  // Taken before the build, so that an edit made during it is seen next time.
  const sources = fingerprintSources(root);
  const state = () =>
    [sources, ...OUTPUTS.filter((output) => fs.existsSync(path.join(root, output)))].join('\n');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === state()) return;

  await runTargets(root, node, ['compile', 'export']);
  fs.writeFileSync(stamp, state());
}

/**
 * @param {string} root
 * @param {string} node
 * @param {string[]} targets
 * @returns {Promise<void>}
 */
export async function runTargets(root, node, targets) {
  if (!fs.existsSync(path.join(root, NX))) {
    throw new LaunchError(
      'building needs the development dependencies. In a clone, run `npm install --include=dev`. ' +
        'For a global install, run `npm pack` and install the tarball.',
    );
  }
  console.error('tapfarm: building');
  fs.rmSync(path.join(root, STAMP), { force: true });
  const args = [NX, 'run-many', `--targets=${targets.join(',')}`, '--output-style=static', '--nx-bail'];
  // Stdout is left to what follows: `npm pack --json`, for one, is read by programs.
  if ((await runTool(root, node, args, ['ignore', 2, 2])) !== 0) throw new LaunchError('the build failed.');
}

/**
 * Changes whenever a file that the build could read is added, removed or written.
 * @param {string} root
 * @returns {string}
 */
export function fingerprintSources(root) {
  const hash = createHash('sha256');
  /** @param {string} entry */
  const visit = (entry) => {
    const stats = fs.statSync(path.join(root, entry), { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${entry}\0${stats.size}\0${stats.mtimeMs}\0`);
    if (!stats?.isDirectory()) return;
    for (const name of fs.readdirSync(path.join(root, entry)).sort()) {
      if (!NOT_SOURCE.test(name)) visit(`${entry}/${name}`);
    }
  };
  const settings = fs.readdirSync(root).filter((name) => name.endsWith('.json'));
  for (const entry of [...settings.sort(), ...SOURCE_FOLDERS]) visit(entry);
  return hash.digest('hex');
}
