import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { Running, Sandbox } from './sandbox.ts';

test('a clean-up that fails is told of, and the others still run', async () => {
  const sandbox = new Sandbox();
  const ran: string[] = [];
  sandbox.defer(() => ran.push('first'));
  sandbox.defer(() => Promise.reject(new Error('It would not stop')));
  sandbox.defer(() => ran.push('last'));
  await expect(sandbox.close()).rejects.toThrow('It would not stop');
  expect([ran, existsSync(sandbox.home)]).toEqual([['last', 'first'], false]);
});

test('a wait for output ends with what was said, when a signal ends the process', async () => {
  const running = new Running(
    spawn(process.execPath, ['-e', 'console.log("Starting"); setInterval(() => {}, 1000)']),
  );
  await running.prints(/Starting/);
  running.child.kill('SIGKILL');
  await expect(running.prints(/Ready/)).rejects.toThrow('It ended early:\nStarting');
});
