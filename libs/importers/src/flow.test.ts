import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { folderOf, survey } from '../test/folder.ts';
import { readFlows } from './index.ts';

const file = async (name: string, content: string | Buffer) =>
  join(await folderOf({ [name]: content }), name);

describe('a flow file', () => {
  test('gives the same case in YAML, in JSON, as Windows saves it, and as a bare list', async () => {
    const expected = { name: 'login', steps: [{ tap: '登录', key: 'enter' }] };
    const paths = await Promise.all([
      file('a/login.yaml', 'steps:\n  - tap: 登录\n    key: enter\n'),
      file('b/login.json', '{\n\t"steps": [{ "tap": "登录", "key": "enter" }]\n}'),
      file('c/login.YML', '\uFEFF---\r\nsteps:\r\n\r\n  - tap: 登录\r\n    key: Enter\r\n---\r\n'),
      file('d/login.yaml', '# pasted\r- { tap: 登录, key: ENTER }\r'),
      file('e/login.yaml', Buffer.from('\uFEFF- { tap: 登录, key: enter }\r\n', 'utf16le')),
    ]);
    expect((await readFlows(paths)).map((flow) => flow.case)).toEqual(paths.map(() => expected));
  });

  test('keeps text as it was typed where YAML would read a number or a boolean', async () => {
    const source =
      'variables: { PIN: 0042 }\nsteps: [{ input: 007 }, { expect: 1.50 }, { tap: { text: True, index: 1 } }, { sleep: 5 }]';
    expect((await survey({ 'f.yaml': source })).cases[0]).toMatchObject({
      variables: { PIN: '0042' },
      steps: [{ input: '007' }, { expect: '1.50' }, { tap: { text: 'True', index: 1 } }, { sleep: 5 }],
    });
  });

  test.each([
    ['expect: { value: 007 }', { expect: { value: '007' } }],
    ['expect: { value: 1.50 }', { expect: { value: '1.50' } }],
    ['expect: { value: 7 }', { expect: { value: 7 } }],
    ['slide: { target: 1e3, to: 10:30 }', { slide: { target: '1e3', to: '10:30' } }],
    [
      '{ input: null, expect: ~, sleep: 0500, pinch: 2.0 }',
      { input: 'null', expect: '~', sleep: 500, pinch: 2 },
    ],
    ['expect_equal: [4242424242424242424, +49]', { expect_equal: ['4242424242424242424', '+49'] }],
    [
      '{ launch: a.b, extras: { pin: 007, ratio: 1.50, on: true } }',
      { launch: 'a.b', extras: { pin: '007', ratio: 1.5, on: true } },
    ],
    ['{ input: &n 1.0, pinch: *n, <<: { expect: 2.50 } }', { input: '1.0', pinch: 1, expect: '2.50' }],
  ])('reads %s', async (step, expected) => {
    const { cases, problems } = await survey({ 'f.yaml': `$schema: flow.json\nsteps:\n  - ${step}` });
    expect([cases, problems]).toEqual([[{ name: 'f', steps: [expected] }], []]);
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
    ['files: {}\nsteps: [{ tap: A }]', 'f.yaml:1:1: files: Unknown key "files"'],
    ['&all [{ steps: *all }]', 'f.yaml:1:6: It can be nested at most 100 levels deep'],
    ['```yaml\nsteps:\n  - tap: A\n```', 'f.yaml:1:1: Remove the ``` lines'],
    ['name:\u00a0A\nsteps:\n  - tap: A', 'f.yaml:1:1: This line has a no-break or wide space'],
    ['# nothing\n', 'f.yaml: It is empty'],
  ])('%j is refused with its place', async (source, message) => {
    await expect(readFlows([await file('f.yaml', source)])).rejects.toThrow(message);
  });

  test("does not take JSON's null for a word", async () => {
    expect((await survey({ 'f.json': '[{"input": null}]' })).problems).toEqual([
      'f.json:1:3: steps[0].input: Expected string, received null',
    ]);
  });

  test('is refused when it is too large, too deep, or not UTF-8', async () => {
    await expect(readFlows([await file('big.yaml', '#'.repeat(4 << 20))])).rejects.toThrow('at most 3 MiB');
    await expect(readFlows([await file('deep.json', '['.repeat(100_000))])).rejects.toThrow('deep.json');
    await expect(readFlows([await file('old.yaml', Buffer.from('- tap: Café', 'latin1'))])).rejects.toThrow(
      'Save it as UTF-8',
    );
  });
});

describe('a folder', () => {
  test('gives its flows in natural order, each once, and leaves other files alone', async () => {
    const flow = '[{"key": "home"}]';
    const { cases, problems } = await survey(
      {
        '10.yaml': flow,
        '2.yaml': flow,
        'more/1.json': flow,
        'notes.md': 'no flow',
        '.github/ci.yaml': 'no flow',
      },
      ['.', '2.yaml'],
    );
    expect([cases.map(({ name }) => name), problems]).toEqual([['2', '10', '1'], []]);
  });

  test('is refused whole, with the problems of every file', async () => {
    const folder = await folderOf({ 'a.yaml': '- tapp: A', 'b.yaml': '- tap: A', 'c.yaml': '- keey: back' });
    await expect(readFlows([folder, join(folder, 'none')])).rejects.toThrow(
      /none: There is no such[^]*a\.yaml:1[^]*c\.yaml:1/,
    );
  });
});
