import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { TETHER_VARIABLE } from './tether.js';

/** @type {NodeJS.Signals[]} */
const POSIX_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGCONT', 'SIGWINCH'];

/** npm passes on a Ctrl-C that the terminal has already delivered to us. A person is never this quick. */
const ECHO_MS = 150;

/**
 * Runs Node in this process's stead: the same streams, the same signals and the same end.
 * @param {string} node
 * @param {string[]} args A script that calls `holdTether`, and its arguments.
 * @returns {void}
 */
export function relay(node, args) {
  const onWindows = process.platform === 'win32';
  // Before the child exists, since a signal that ended this process would kill it outright.
  if (onWindows) {
    // The console tells the child itself, and `kill` would end it with no chance to clean up.
    process.on('SIGINT', () => {}).on('SIGBREAK', () => {});
  } else {
    forwardSignals((signal) => child.kill(signal));
  }

  const child = spawn(node, args, {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, [TETHER_VARIABLE]: '1' },
    // Outside the terminal's process group, the child hears of a Ctrl-C from us alone, and so only once.
    detached: !onWindows,
  });

  child.on('error', (error) => {
    console.error(`tapfarm: could not run ${node}: ${error.message}`);
    process.exit(1);
  });
  child.on('exit', (code, signal) => {
    if (signal === null) process.exit(code);
    process.exitCode = 128 + constants.signals[signal];
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

/**
 * @param {(signal: NodeJS.Signals) => void} send
 * @returns {void}
 */
function forwardSignals(send) {
  for (const signal of POSIX_SIGNALS) {
    let lastAt = -Infinity;
    process.on(signal, () => {
      if (performance.now() - lastAt < ECHO_MS) return;
      lastAt = performance.now();
      send(signal);
    });
  }
  process.on('SIGTSTP', () => {
    send('SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
  });
}
