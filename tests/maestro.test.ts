import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, jest, test } from '@jest/globals';
import { withLaunch } from '#contracts';
import { readFlows } from '#importers';
import { importFlows } from '../apps/cli/src/commands/import.ts';
import { folderOf } from '../libs/importers/test/folder.ts';
import { SHOP } from './support/farm.ts';
import { onPhone, type Workbench } from './support/workbench.ts';

const flow = (commands: string, header = '') => `appId: ${SHOP}\n${header}\n---\n${commands}`;

/** Runs the one case that these files make, with what `--var` would give. */
async function run(bench: Workbench, files: Record<string, string>, given = {}) {
  const flows = await readFlows([await folderOf(files)]);
  expect(flows).toHaveLength(1);
  const source = withLaunch(flows[0]!.case);
  const result = await bench.run(source.steps, source, {
    variables: { ...source.variables, ...given },
    secrets: {},
  });
  return { ...result, outcome: `${result.verdict}: ${result.reason}` };
}

const SIGN_IN = flow(`
- tapOn: sign in
- tapOn: { id: "e.ail" }
- inputText: \${USER}
- inputText: "@example.commm"
- eraseText: 2
- tapOn: Password
- inputText: correct-horse
- pressKey: Enter
- extendedWaitUntil: { visible: Free delivery.*, timeout: 20_000 }
`);

describe('a Maestro flow on the shop', () => {
  test(
    'buys two kettles, through hooks, a sub-flow and relative selectors',
    onPhone({}, async (bench) => {
      const buy = `
- runFlow: { file: parts/sign-in.yaml, env: { USER: ann } }
- scrollUntilVisible: { element: "\${PRODUCT}" }
- tapOn: \${PRODUCT}
- repeat: { times: 2, commands: [tapOn: Increase quantity] }
- tapOn: { id: ".*crease", leftOf: { id: quantity } }
- tapOn: Add to cart
- tapOn: { id: cart }
- assertVisible: { id: total, text: "$\${TOTAL}" }
- tapOn: Checkout
- tapOn: Full name
- inputText: 安 Shopper
- tapOn: Address
- inputText: 1 Example Street
- tapOn: Card number
- inputText: 4242424242424242
- hideKeyboard
- tapOn: { text: Place order, retryTapIfNoChange: true }
- waitForAnimationToEnd
- assertVisible: order PLACED
- assertNotVisible: Place order
`;
      const header = `env: { PRODUCT: Blue kettle }
onFlowStart: [launchApp: { clearState: true }]
onFlowComplete: [takeScreenshot: end]`;
      const files = { 'buy.yaml': flow(buy, header), 'parts/sign-in.yaml': SIGN_IN };
      // The flow's own env outranks what it is given, as in Maestro.
      const { outcome } = await run(bench, files, { TOTAL: '78.00', PRODUCT: 'Teapot' });
      expect(outcome).toMatch(/^passed/);
      expect(bench.phone.state(SHOP)).toMatchObject({ orders: 1, account: 'ann@example.com' });
      expect([...bench.files.keys()]).toEqual(['end.png']);
    }),
  );

  test(
    'copies and pastes, follows its conditions, and opens links',
    onPhone({}, async (bench) => {
      const { outcome } = await run(bench, {
        'f.yaml': flow(`
- launchApp: { permissions: { all: deny, camera: allow, location: allow } }
- runFlow: { when: { platform: iOS }, commands: [tapOn: Sign in] }
- runFlow: { when: { visible: Welcome.*, notVisible: Catalogue }, commands: [tapOn: Browse as guest] }
- scroll
- swipe: { direction: DOWN }
- scrollUntilVisible: { element: Blue kettle }
- copyTextFrom: blue k.*
- tapOn: { id: search }
- tapOn: Search products
- pasteText
- assertVisible: 1 result
- hideKeyboard
- tapOn: { text: "\${maestro.copiedText}", below: 1 result }
- repeat:
    while: { notVisible: { id: quantity, text: 3 } }
    commands: [tapOn: { id: increase }]
- tapOn: Add to cart
- pressKey: Home
- launchApp: { stopApp: false }
- openLink: shop://cart
- assertVisible: { id: total, text: '\\$117\\.00' }
`),
      });
      expect(outcome).toMatch(/^passed/);
      expect(bench.taps().filter((tap) => tap.includes('Increase'))).toHaveLength(2);
    }),
  );

  test(
    'passes whatever its optional commands meet',
    onPhone({}, async (bench) => {
      const { outcome } = await run(bench, {
        'f.yaml': flow(`
- launchApp
- launchApp: { appId: com.example.missing, optional: true }
- launchApp: { appId: com.example.missing, clearState: true, optional: true }
- extendedWaitUntil: { visible: Sale, timeout: 200, optional: true }
- runFlow:
    optional: true
    commands:
      - extendedWaitUntil: { visible: Sale, timeout: 200 }
      - tapOn: Sign in
- assertVisible: Welcome to Shop
`),
      });
      expect([outcome, bench.taps()]).toEqual([expect.stringMatching(/^passed/), []]);
    }),
  );

  test(
    'fails on part of a text, after its retries, and still runs onFlowComplete',
    onPhone({}, async (bench) => {
      const commands = `
- retry:
    maxRetries: 2
    commands:
      - launchApp
      - tapOn: Browse as guest
      - extendedWaitUntil: { visible: Free delivery, timeout: 300 }
`;
      const { outcome } = await run(bench, {
        'f.yaml': flow(commands, 'onFlowComplete: [tapOn: { id: account }]'),
      });
      expect(outcome).toMatch(/^failed.*Free delivery/);
      expect(bench.taps()).toEqual([
        ...Array<string>(3).fill('welcome:Browse as guest'),
        'catalogue:Account',
      ]);
    }),
  );

  test(
    'launches nothing unless it says so',
    onPhone({}, async (bench) => {
      const { outcome } = await run(bench, { 'f.yaml': flow('- assertNotVisible: Welcome to Shop') });
      expect(outcome).toMatch(/^passed/);
      expect(bench.phone.screen.package).not.toBe(SHOP);
    }),
  );
});

describe('tapfarm import', () => {
  const FILES = {
    'shop/a.yml': flow('- runFlow: ../parts/sign-in.yaml\n- killApp'),
    'parts/sign-in.yaml': SIGN_IN,
    'own.json': '[{ "push": { "from": "data/a.txt", "to": "/sdcard/a.txt" } }]',
    'data/a.txt': 'text',
  };

  async function imported(folder: string, options: { dryRun?: boolean; out: string }) {
    const log = jest.spyOn(console, 'log').mockImplementation(() => {});
    try {
      await importFlows([folder], { ...options, json: true });
      return { exit: process.exitCode ?? 0, ...JSON.parse(log.mock.calls[0]![0] as string) };
    } finally {
      log.mockRestore();
      process.exitCode = undefined;
    }
  }

  test('lists the good flows beside the problems, and writes nothing on a dry run', async () => {
    const folder = await folderOf({ ...FILES, 'bad.yaml': flow('- evalScript: ${1}'), 'empty.yaml': '' });
    const { exit, cases, problems, notes } = await imported(folder, {
      dryRun: true,
      out: join(folder, 'out'),
    });
    expect([exit, cases.map(({ name }: { name: string }) => name)]).toEqual([2, ['own', 'a']]);
    expect(problems).toEqual([
      { file: join(folder, 'bad.yaml'), line: 4, column: 3, message: expect.stringContaining('JavaScript') },
      { file: join(folder, 'empty.yaml'), line: 1, column: 1, message: expect.stringContaining('empty') },
    ]);
    expect(notes).toMatchObject([{ file: join(folder, 'shop', 'a.yml'), line: 5 }]);
    expect(await readdir(folder)).not.toContain('out');
  });

  test('mirrors the folder in files that read back, and never overwrites one that differs', async () => {
    const folder = await folderOf(FILES);
    const out = join(folder, 'out');
    const first = await imported(folder, { out });
    expect(first.exit).toBe(0);
    expect((await readFlows([out])).map((each) => each.case)).toEqual(first.cases);
    expect(await imported(folder, { out })).toEqual(first);

    const edited = join(out, 'shop', 'a.yaml');
    await writeFile(edited, '- tap: Mine');
    expect(await imported(folder, { out })).toMatchObject({
      exit: 2,
      problems: [{ message: expect.stringContaining('a file that differs') }],
    });
    expect(await readFile(edited, 'utf8')).toBe('- tap: Mine');
  });
});
