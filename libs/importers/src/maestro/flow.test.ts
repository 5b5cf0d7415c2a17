import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { referencesIn, withLaunch } from '#contracts';
import { survey } from '../../test/folder.ts';
import { writeFlow } from '../index.ts';

const flow = (commands: string, header = '') => `appId: a.b\n${header}\n---\n${commands}`;

describe('a Maestro flow', () => {
  test('brings its name, tags, env and hooks, and notes the rest of its header', async () => {
    const header = `name: Buy
tags: [smoke, 2024]
env: { PIN: 007 }
onFlowStart: [launchApp]
onFlowComplete: [stopApp]
properties: { owner: ann }`;
    const { cases, notes } = await survey({ 'f.yaml': flow('- inputText: ${MAESTRO_FILENAME}', header) });
    expect(cases).toMatchObject([
      {
        name: 'Buy',
        app: 'a.b',
        tags: ['smoke', '2024'],
        variables: { MAESTRO_FILENAME: 'f' },
        steps: [{ set: { PIN: '007' } }, { launch: 'a.b' }, { append: '${MAESTRO_FILENAME}' }],
        teardown: [{ stop: 'a.b' }],
      },
    ]);
    expect(notes).toEqual([expect.stringContaining('f.yaml:7:1: properties: Not followed')]);
  });

  test('gets no launch that it did not ask for, and leaves its links to Android', async () => {
    const { cases } = await survey({
      'a.yaml': flow('- back'),
      'b.yaml': flow('- launchApp\n- openLink: tel:1'),
    });
    expect(withLaunch(cases[0]!)).toEqual({ name: 'a', steps: [{ key: 'back' }] });
    expect(cases[1]!.app).toBeUndefined();
  });

  test('calls, and is called by, a flow of ours, and each problem stays in its file', async () => {
    const { flows, cases, told } = await survey({
      'a.yaml': '- { run: sub/b.yaml, with: { N: caller } }',
      'sub/b.yaml': flow('- inputText: ${X}\n- runFlow: { file: c.yaml, env: { M: 1 } }', 'env: { N: own }'),
      'sub/c.yaml': 'variables: { M: 0, K: 2 }\nsteps:\n  - tap: ${Y}',
    });
    const inner = [{ append: '${X}' }, { run: 'c.yaml', with: { M: '1', K: '2' }, steps: [{ tap: '${Y}' }] }];
    expect(cases.map(({ steps }) => steps)).toEqual([
      [{ run: 'sub/b.yaml', with: { N: 'caller' }, steps: [{ with: { N: 'own' }, steps: inner }] }],
    ]);
    expect(
      referencesIn(cases[0]!).map(({ path, name }) => told(flows[0]!.locate({ path, message: name }))),
    ).toEqual(['sub/b.yaml:4:3: inputText: X', 'sub/c.yaml:3:5: steps[0].tap: Y']);
  });

  test('has all its problems listed, and its sub-flows for iOS are no cases', async () => {
    const { cases, problems } = await survey({
      'a.yaml': flow(
        '- travel: {}\n- repeat: { tmes: 2, times: 2, commands: [evalScript: a] }\n- runFlow: { when: { platform: iOS }, file: ios.yaml }',
        'env: { A: "${A || 1}" }',
      ),
      'ios.yaml': flow('- back'),
    });
    expect([cases, problems.map((problem) => problem.split(': ', 2).join(' '))]).toEqual([
      [],
      ['a.yaml:2:12 env.A', 'a.yaml:4:3 travel', 'a.yaml:5:13 repeat.tmes', 'a.yaml:5:43 evalScript'],
    ]);
  });

  test.each([
    ['- launchApp\n- tapOn: A', '1:1: A Maestro flow starts with "appId: …"'],
    ['appId: a.b\n', '1:1: A Maestro flow goes on with a line of "---"'],
    ['name: A\n---\n- back', '1:1: A Maestro flow needs an appId'],
    ['url: https://example.com\n---\n- back', '1:1: url: A web flow cannot run on Android'],
    [flow('- clearKeychain'), '4:1: It has nothing to do on Android'],
    [flow('- back\n'.repeat(2001)), '2004:3: Use at most 2,000 commands'],
  ])('that is not whole is refused (%#)', async (source, problem) => {
    expect((await survey({ 'f.yaml': source })).problems).toEqual([
      expect.stringContaining(`f.yaml:${problem}`),
    ]);
  });
});

describe('a workspace', () => {
  const FILES = {
    'a.yaml': flow('- back', 'tags: [slow]'),
    'b.yml': flow('- back', 'tags: [smoke]'),
    'data.json': '{}',
    'deep/c.yaml': flow('- back', 'tags: [smoke]'),
    'deep/er/d.yaml': flow('- back'),
  };

  test.each([
    ['# nothing yet', 'ab'],
    ['flows: "**"', 'abcd'],
    ['flows: ["**/*", "!deep/er/**"]', 'c'],
    ['flows: ["{a,b}.y*", "*/[!x].yaml"]\nexcludeTags: slow', 'bc'],
    ['flows: "**.yaml"\nincludeTags: [smoke, slow]\nexecutionOrder: { flowsOrder: [c] }', 'ca'],
  ])('chooses flows by %j', async (config, names) => {
    const { cases, problems } = await survey({ ...FILES, 'config.yaml': config });
    expect([cases.map(({ name }) => name).join(''), problems]).toEqual([names, []]);
  });

  test('says what it leaves out, and is no flow itself', async () => {
    const { folder, flows, told } = await survey({ ...FILES, 'config.yaml': 'testOutputDir: out' });
    expect(flows[0]!.notes.map(told)).toEqual([
      'config.yaml:1:1: testOutputDir: Not followed',
      'config.yaml:1:1: It selects 2 of the 5 files here',
    ]);
    expect((await survey(folder, ['config.yaml', 'a.yaml'])).problems).toEqual([]);
    expect((await survey(folder, ['config.yaml'])).problems).toEqual([expect.stringContaining('not a flow')]);
    expect((await survey({ ...FILES, 'config.yaml': 'includeTags: none' })).problems).toEqual([
      'config.yaml:1:1: It selects no flow',
    ]);
  });
});

const captures = process.env.TAPFARM_CAPTURES;

(captures ? test : test.skip)(
  'each captured flow converts and reads back, or names its JavaScript',
  async () => {
    const folder = join(captures!, 'maestro');
    const names = (await readdir(folder, { recursive: true })).filter((name) => /\.ya?ml$/.test(name));
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      const { cases, problems } = await survey(folder, [name]);
      expect(cases).toHaveLength(problems.length === 0 ? 1 : 0);
      for (const problem of problems)
        expect(problem).toMatch(/^\S+:\d+:\d+: .*(?:is JavaScript|There is no file)/);
      for (const source of cases)
        expect((await survey({ 'f.yaml': writeFlow(source) })).cases).toEqual([source]);
    }
  },
);
