import fs from 'node:fs';
import path from 'node:path';
import { LaunchError } from './failure.js';
import { npm } from './npm.js';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} LockedPackages */

/** The npm commands that run `prepare` while they are themselves filling node_modules. */
const INSTALL_COMMANDS = ['install', 'ci', 'install-test', 'install-ci-test', 'update', 'rebuild'];

/**
 * @param {string} root
 * @param {string} node
 * @returns {void}
 */
export function installIfStale(root, node) {
  const { npm_lifecycle_event: event, npm_command: command = '' } = process.env;
  if (event === 'prepare' && INSTALL_COMMANDS.includes(command)) return;
  if (matchesLock(root)) return;

  console.error('tapfarm: installing dependencies');
  if (!npm(node, root, ['ci', '--include=dev', '--include=optional'])) {
    throw new LaunchError('`npm ci` failed. Its own message, above, says why.');
  }
}

/**
 * Compares versions with npm's record of what it installed. File times would be upset by every
 * `npm install` and every change of branch.
 * @param {string} root
 * @returns {boolean}
 */
export function matchesLock(root) {
  const wanted = readLock(path.join(root, 'package-lock.json'));
  const installed = readLock(path.join(root, 'node_modules/.package-lock.json'));
  if (wanted === undefined || installed === undefined) return false;
  return Object.entries(wanted).every(([folder, { version, optional }]) => {
    const found = installed[folder];
    return folder === '' || (found === undefined ? optional === true : found.version === version);
  });
}

/**
 * @param {string} file
 * @returns {LockedPackages | undefined}
 */
function readLock(file) {
  try {
    /** @type {unknown} */
    const lock = JSON.parse(fs.readFileSync(file, 'utf8'));
    return /** @type {{ packages?: LockedPackages }} */ (lock).packages;
  } catch {
    return undefined;
  }
}
