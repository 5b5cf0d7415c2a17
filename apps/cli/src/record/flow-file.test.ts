import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { FlowFile } from './flow-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'tapfarm-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a private file that is recorded over stays private', () => {
  const path = join(folder, 'flow.yaml');
  writeFileSync(path, 'old', { mode: 0o600 });
  const { mode } = statSync(path);
  new FlowFile(path, true).write({ name: 'New', steps: [{ key: 'home' }] });
  expect([readFileSync(path, 'utf8'), statSync(path).mode]).toEqual([expect.stringContaining('home'), mode]);
});
