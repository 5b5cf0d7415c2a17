import { spawn } from 'node:child_process';
import path from 'node:path';

/** No tool reports home, asks a question or leaves a process behind. */
const TOOL_SETTINGS = {
  CHECKPOINT_DISABLE: '1',
  DO_NOT_TRACK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NX_DAEMON: 'false',
  NX_ISOLATE_PLUGINS: 'false',
  NX_LOAD_DOT_ENV_FILES: 'false',
  NX_NATIVE_COMMAND_RUNNER: 'false',
  NX_NO_CLOUD: 'true',
  NX_TUI: 'false',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
  SCARF_ANALYTICS: 'false',
};

/**
 * Runs a development tool to its end, with `node` first on the PATH for whatever the tool starts.
 * @param {string} root
 * @param {string} node
 * @param {string[]} args
 * @param {import('node:child_process').StdioOptions} [stdio]
 * @returns {Promise<number>} Its exit code.
 */
export function runTool(root, node, args, stdio = 'inherit') {
  // Windows spells it `Path`, and a second spelling would be ignored.
  const pathKey = Object.keys(process.env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  const folders = [path.dirname(node), path.join(root, 'node_modules/.bin'), process.env.PATH];
  const env = { ...process.env, ...TOOL_SETTINGS, [pathKey]: folders.join(path.delimiter) };

  return new Promise((resolve, reject) => {
    const child = spawn(node, args, { cwd: root, env, stdio });
    const terminate = () => child.kill('SIGTERM');
    process.on('SIGTERM', terminate);
    child.on('error', reject).on('exit', (code) => {
      process.off('SIGTERM', terminate);
      resolve(code ?? 1);
    });
  });
}
