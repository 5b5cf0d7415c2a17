import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { parseFlow, readApk, readFlows } from './index.ts';

const folder = await mkdtemp(join(tmpdir(), 'tapfarm 用例 '));
afterAll(() => rm(folder, { recursive: true }));

async function file(name: string, content: string | Buffer) {
  await mkdir(join(folder, name, '..'), { recursive: true });
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

describe('a flow file', () => {
  test('gives the same case in YAML, in JSON, as Windows saves it, and as a bare list', async () => {
    const expected = { name: 'login', steps: [{ tap: '登录', key: 'enter' }] };
    const paths = await Promise.all([
      file('a/login.yaml', 'steps:\n  - tap: 登录\n    key: enter\n'),
      file('b/login.json', '{\n\t"steps": [{ "tap": "登录", "key": "enter" }]\n}'),
      file('c/login.YML', '\uFEFF---\r\nsteps:\r\n\r\n  - tap: 登录\r\n    key: Enter\r\n---\r\n'),
      file('d/login.yaml', '- { tap: 登录, key: ENTER }'),
    ]);
    expect((await readFlows(paths)).map((flow) => flow.case)).toEqual([
      expected,
      expected,
      expected,
      expected,
    ]);
  });

  test('keeps text as it was typed where YAML would read a number or a boolean', () => {
    const source =
      'variables: { PIN: 0042 }\nsteps: [{ input: 007 }, { expect: 1.50 }, { tap: { text: True, index: 1 } }, { sleep: 5 }]';
    expect(parseFlow(source, 'f.yaml').case).toMatchObject({
      variables: { PIN: '0042' },
      steps: [{ input: '007' }, { expect: '1.50' }, { tap: { text: 'True', index: 1 } }, { sleep: 5 }],
    });
  });

  test.each([
    [
      'steps:\n  - tap: A\n  - wait_fro: B',
      'f.yaml:3:5: steps[1].wait_fro: Unknown key "wait_fro". Did you mean "wait_for"?',
    ],
    [
      'steps:\n  - tap:\n      txt: A',
      'f.yaml:3:7: steps[0].tap.txt: Unknown key "txt". Did you mean "text"?',
    ],
    ['step:\n  - tap: A', 'f.yaml:1:1: step: Unknown key "step". Did you mean "steps"?'],
    [
      '- tap: A\n- { tap: B, timeout: 5 }',
      'f.yaml:2:13: steps[1].timeout: Unknown key "timeout". Did you mean "timeout_ms"?',
    ],
    ['steps:\n  - tap: #1', 'f.yaml:2:5: steps[0].tap: Use text, [x, y], or an object'],
    ['steps:\n  - tap: [1]', 'f.yaml:2:5: steps[0].tap: A point is [x, y]'],
    ['steps:\n  - key: bak', 'f.yaml:2:5: steps[0].key: Use one of: back, home'],
    ['steps:\n  - optional: true', 'f.yaml:2:5: steps[0]: A step needs something to do'],
    ['steps:\n  - launch: "a; reboot"', 'f.yaml:2:5: steps[0].launch: Use the package name'],
    ['steps:\n  - tap: A\n    tap: B', 'f.yaml:3:5: Map keys must be unique'],
    ['steps: []', 'f.yaml:1:1: steps: Give at least one step'],
    ['# nothing\n', 'f.yaml: It is empty'],
  ])('%j is refused with its place', (source, message) => {
    expect(() => parseFlow(source, 'f.yaml')).toThrow(message);
  });

  test('is refused when it is too large, too deep, or not UTF-8', async () => {
    await expect(readFlows([await file('big.yaml', '#'.repeat(2 << 20))])).rejects.toThrow('at most 1 MiB');
    await expect(readFlows([await file('deep.json', '['.repeat(100_000))])).rejects.toThrow('deep.json');
    await expect(
      readFlows([await file('wide.yaml', Buffer.from('\uFEFFsteps: []', 'utf16le'))]),
    ).rejects.toThrow('Save it as UTF-8');
  });
});

describe('a folder', () => {
  test('gives its flows in natural order, each once, and leaves other files alone', async () => {
    await Promise.all(
      ['suite/10.yaml', 'suite/2.yaml', 'suite/more/1.json'].map((name) => file(name, '[{"key": "home"}]')),
    );
    await Promise.all(['suite/notes.md', 'suite/.github/ci.yaml'].map((name) => file(name, 'no flow')));
    const flows = await readFlows([join(folder, 'suite'), join(folder, 'suite/2.yaml')]);
    expect(flows.map((flow) => flow.case.name)).toEqual(['2', '10', '1']);
  });

  test('is refused whole, with the problems of every file', async () => {
    await Promise.all([
      file('mixed/a.yaml', '- tapp: A'),
      file('mixed/b.yaml', '- tap: A'),
      file('mixed/c.yaml', '- keey: back'),
    ]);
    await expect(readFlows([join(folder, 'mixed'), join(folder, 'none')])).rejects.toThrow(
      /none: There is no such[^]*a\.yaml:1[^]*c\.yaml:1/,
    );
  });
});

test('an APK tells its package and version, and anything else is refused', async () => {
  const { SERVER_APK_PATH, version } = await import('appium-uiautomator2-server');
  expect(await readApk(SERVER_APK_PATH)).toMatchObject({
    app: 'io.appium.uiautomator2.server',
    versionName: version,
  });
  await expect(readApk(await file('fake.apk', 'PK'))).rejects.toThrow('It is not an APK');
});
