import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { compilePattern, fill, type Query } from '#contracts';
import { survey } from '../../test/folder.ts';

const APP = 'com.example.shop';
const text = (matches: string, more: object = {}) => ({ matches, ...more, rules: 'maestro' });
const LOOKUP = { timeout_ms: 17_000 };
const OPTIONAL = { optional: true, timeout_ms: 7000 };
const LAUNCH = { permissions: { all: 'allow' }, app: APP, launch: APP, start: 'restart' };
const BACK = [{ key: 'back' }];

/** The command stands on line 3. */
const convert = (command: string) => survey({ 'f.yaml': `appId: ${APP}\n---\n- ${command}\n- back` });

describe('a Maestro command', () => {
  test.each<[string, ...object[]]>([
    ['launchApp', LAUNCH],
    ['launchApp: a.b', { ...LAUNCH, app: 'a.b', launch: 'a.b' }],
    ['launchApp: { clearState: true, label: Start }', { ...LAUNCH, clear: APP, name: 'Start' }],
    [
      'launchApp: { stopApp: "false", permissions: { camera: unset, a.B: allow }, arguments: { n: 3, s: "${S}" } }',
      {
        ...LAUNCH,
        start: 'keep',
        permissions: { camera: 'deny', 'a.B': 'allow' },
        extras: { n: 3, s: '${S}' },
      },
    ],
    [
      'setPermissions: { permissions: { medialibrary: allow } }',
      { app: APP, permissions: { media: 'allow', storage: 'allow' } },
    ],
    ['stopApp', { stop: APP }],
    ['clearState: a.b', { clear: 'a.b' }],
    ['openLink: shop://cart', { open: 'shop://cart' }],
    ['setOrientation: landscapeRight', { orientation: 'reverse_landscape' }],
    ['tapOn: 1.50', { tap: text('1.50'), ...LOOKUP }],
    [
      'tapOn: { id: row, index: -1, enabled: true, below: 7, childOf: { text: List }, containsDescendants: [A], optional: true }',
      {
        tap: {
          id_matches: 'row',
          index: -1,
          enabled: true,
          below: text('7'),
          inside: text('List'),
          has: [text('A')],
          rules: 'maestro',
        },
        ...OPTIONAL,
      },
    ],
    ['tapOn: { point: "50%, 8" }', { tap: ['50%', '8%'] }],
    [
      'tapOn: { text: A, point: "9,4", repeat: 3 }',
      { tap: text('A', { at: [9, 4] }), times: 3, delay_ms: 100, ...LOOKUP },
    ],
    ['tapOn: { point: "9,4", repeat: 11, delay: 5 }', { repeat: 11, steps: [{ tap: [9, 4], sleep: 5 }] }],
    ['doubleTapOn: A', { double_tap: text('A'), ...LOOKUP }],
    ['doubleTapOn: { text: A, delay: 900 }', { tap: text('A'), times: 2, delay_ms: 900, ...LOOKUP }],
    ['longPressOn: A', { long_press: text('A'), hold_ms: 3000, ...LOOKUP }],
    ['assertVisible: A', { expect: text('A'), ...LOOKUP }],
    ['assertNotVisible: { text: A, optional: true }', { wait_gone: text('A'), optional: true, ...LOOKUP }],
    [
      'extendedWaitUntil: { visible: A, notVisible: B, timeout: 30_000 }',
      { expect: text('A'), expect_gone: text('B'), timeout_ms: 30_000 },
    ],
    [
      'extendedWaitUntil: { visible: { text: A, optional: true } }',
      { wait_for: text('A'), optional: true, ...LOOKUP },
    ],
    ['waitForAnimationToEnd', { wait_idle: 300, timeout_ms: 15_000 }],
    ['inputText: 0145', { append: '0145' }],
    ["inputText: '${ A } \\${B} \\${1 + 1} $5'", { append: '${A} $${B} ${1 + 1} $5' }],
    ['eraseText', { erase: 50 }],
    ['eraseText: 3', { erase: 3 }],
    ['copyTextFrom: A', { read: { from: text('A'), into: 'MAESTRO_COPIED_TEXT' }, ...LOOKUP }],
    ['pasteText', { append: '${MAESTRO_COPIED_TEXT}' }],
    ['setClipboard: ${maestro.copiedText}!', { set: { MAESTRO_COPIED_TEXT: '${MAESTRO_COPIED_TEXT}!' } }],
    ['pressKey: volume up', { key: 'volume_up' }],
    ['action: hideKeyboard', { hide_keyboard: true }],
    ['scroll', { scroll: 'down' }],
    [
      'scrollUntilVisible: { element: A, direction: up }',
      { scroll_to: text('A'), direction: 'up', timeout_ms: 20_000 },
    ],
    ['swipe: { direction: LEFT }', { swipe: ['90%', '50%', '10%', '50%'], swipe_ms: 400 }],
    ['swipe: { start: "1, 2", end: "3, 4", duration: 90 }', { swipe: [1, 2, 3, 4], swipe_ms: 90 }],
    ['swipe: { direction: UP, from: A }', { swipe: 'up', in: text('A'), swipe_ms: 400, ...LOOKUP }],
    ['takeScreenshot: ./shots/a', { screenshot: 'shots/a.png', overwrite: true }],
    ['retry: { commands: [back], optional: true }', { retry: 1, optional: true, steps: BACK }],
    ['retry: { maxRetries: 0, commands: [back] }', { steps: BACK }],
    [
      'runFlow: { optional: true, commands: [assertVisible: A] }',
      { optional: true, steps: [{ wait_for: text('A'), ...LOOKUP }] },
    ],
    ['repeat: { times: 3, commands: [back] }', { repeat: 3, steps: BACK }],
    [
      'repeat: { times: 9, while: { notVisible: A }, commands: [back] }',
      { wait_gone: text('A'), ...OPTIONAL },
      { repeat: 9, until: text('A'), steps: [...BACK, { wait_gone: text('A'), ...OPTIONAL }] },
    ],
    [
      'runFlow: { when: { platform: android, visible: A }, commands: [back], label: Leave }',
      { wait_for: text('A'), ...OPTIONAL },
      { name: 'Leave', when: text('A'), steps: BACK },
    ],
    [
      'runFlow: { env: { N: 2 }, commands: [eraseText: "${N}"] }',
      { with: { N: '2' }, steps: [{ erase: 2 }] },
    ],
  ])('%s converts', async (command, ...steps) => {
    const { cases, problems, notes } = await convert(command);
    expect([...problems, ...notes]).toEqual([]);
    expect(cases[0]!.steps).toStrictEqual([...steps, ...BACK]);
  });

  test.each([
    ['tapOn: { text: A, retryTapIfNoChange: true }', '3:21: tapOn.retryTapIfNoChange: Not followed'],
    ['assertVisible: { text: A, repeat: 2 }', '3:29: assertVisible.repeat: This makes no difference'],
    [
      'scrollUntilVisible: { element: A, centerElement: true }',
      '3:37: scrollUntilVisible.centerElement: Not',
    ],
    ['launchApp: { permissions: { faceid: allow } }', '3:31: launchApp.permissions.faceid: Android has no'],
    ['launchApp: { permissions: { location: always } }', '3:31: launchApp.permissions.location: On Android'],
    ['clearKeychain', '3:3: clearKeychain: Android has no keychain'],
    ['killApp', '3:3: killApp: The app is forced to stop'],
    ['retry: { maxRetries: 9, commands: [back] }', '3:12: retry.maxRetries: There are at most 3'],
    [
      'runFlow: { when: { platform: iOS }, commands: [runScript: a.js] }',
      '3:22: runFlow.when.platform: Left out',
    ],
  ])('%s converts with a note', async (command, note) => {
    const { flows, problems, told } = await convert(command);
    expect(problems).toEqual([]);
    expect(flows[0]!.notes.map(told)).toEqual([expect.stringContaining(`f.yaml:${note}`)]);
  });

  test.each([
    ['runScript: { file: a.js }', '3:3: runScript: a.js is JavaScript'],
    ['assertTrue: ${A == 1}', '3:3: assertTrue: ${A == 1} is JavaScript'],
    ['inputText: Hi ${output.name}', '3:17: inputText.text: ${output.name} is JavaScript'],
    ['tapOn: { below: "${A || 1}" }', '3:20: tapOn.below.text: ${A || 1} is JavaScript'],
    ['repeat: { while: { true: "${A}" }, commands: [back] }', '3:22: repeat.while.true: ${A} is JavaScript'],
    ['repeat: { commands: [back] }', '3:3: repeat: This never ends'],
    ['setLocation: { latitude: 1, longitude: 2 }', '3:3: setLocation: This command has no equivalent'],
    ['tapOn: { text: A, traits: square }', '3:21: tapOn.traits: This has no equivalent'],
    ['pressKey: Power', '3:3: pressKey.key: "Power" has no equivalent'],
    ['tapon: A', '3:3: tapon: Unknown command "tapon". Did you mean "tapOn"?'],
    ['tapOn: { text: A, indx: 1 }', '3:21: tapOn.indx: Unknown key "indx". Did you mean "index"?'],
    ['tapOn: A\n  optional: true', '4:3: optional: Indent this under tapOn'],
    ['tapOn', '3:3: tapOn: Say what to look for'],
    ['tapOn: (?!A).*', '3:3: tapOn.text: This Java pattern cannot be run'],
    ['tapOn: "[a-z&&[^b]]"', '3:3: tapOn.text: This Java pattern cannot be run'],
    ['eraseText: ${N}', '3:3: eraseText.charactersToErase: This is needed before the flow runs'],
    ['takeScreenshot: ../a', "3:3: takeScreenshot: Use a name within the task's folder"],
    ['runFlow: none.yaml', '3:3: There is no file none.yaml'],
    ['constructor: A', '3:3: constructor: Unknown command'],
  ])('%s is a problem', async (command, problem) => {
    const { cases, problems } = await convert(command);
    expect([cases, problems]).toEqual([[], [expect.stringContaining(`f.yaml:${problem}`)]]);
  });
});

describe("a selector's text", () => {
  async function finds(selector: string, label: string, values: Record<string, string> = {}) {
    const { cases } = await convert(`assertVisible: ${JSON.stringify(selector)}`);
    const all = { ...cases[0]!.variables, ...values };
    const pattern = fill((cases[0]!.steps[0]!.expect as Query).matches!, ({ name }) => all[name]!);
    return pattern === label || compilePattern(pattern).matches(label);
  }

  test.each(['(1 item', '*required', '+49 30', 'a)', 'C:\\users\\E', '{name}', '[x', '****', 'Hi :)'])(
    '%s, which Java refuses, stands for itself alone',
    async (label) => {
      expect([await finds(label, label), await finds(label, `${label}x`)]).toEqual([true, false]);
    },
  );

  test('can have a dollar sign before a variable', async () => {
    expect(await finds('$${P}', '$78.00', { P: '78.00' })).toBe(true);
    expect(await finds('Total.*\\$${P}', 'Total: $78', { P: '78' })).toBe(true);
  });

  test('always gives a pattern that runs, or a problem with its place', async () => {
    const unit = fc.constantFrom(...'a1()[]{}*+?|^.-\\QE'.split(''));
    await fc.assert(
      fc.asyncProperty(fc.string({ unit, maxLength: 8 }), async (selector) => {
        const { cases, problems } = await convert(`tapOn: ${JSON.stringify(selector)}`);
        const refusal = expect.stringContaining('f.yaml:3:3: tapOn.text: This Java pattern cannot be run');
        expect(problems).toEqual(cases.length === 1 ? [] : [refusal]);
      }),
      { seed: 7, numRuns: 150 },
    );
  });
});
