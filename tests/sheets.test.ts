import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { type Kept, wordsKey } from '#contracts';
import { csv, workbook } from '../libs/importers/test/workbook.ts';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from './support/farm.ts';
import { Sandbox } from './support/sandbox.ts';

const HEAD = ['Case ID', 'Module', 'Title', 'Steps', 'Expected'];
const PAY = ['TC-1', 'Shop/Cart', 'Pay', '1. Open the cart\n2. Pay in cash', '2. It is paid'];
const FIND = ['TC-2', 'Shop', 'Find', 'Find a kettle', 'One is listed'];
const sheet = (...rows: string[][]) => new Blob([csv([HEAD, ...rows])]);

describe('with no farm', () => {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.close());

  test('a dry run previews the cases, and lists the problems', async () => {
    sandbox.write(
      '用例.xlsx',
      Buffer.from(workbook([{ name: 'Cart', rows: [HEAD, PAY, ['TC-2', '', 'Find', '', 'x']] }])),
    );
    expect(await sandbox.json(['import', '用例.xlsx', '--dry-run', '--app', SHOP])).toMatchObject({
      code: 2,
      cases: [{ number: 'TC-1', folder: 'Shop/Cart', app: SHOP, steps: [{ do: 'Open the cart' }, {}, {}] }],
      problems: [{ file: '用例.xlsx', sheet: 'Cart', row: 3, column: 'D' }],
    });
    const { stderr } = await sandbox.run(['import', '用例.xlsx', '--out', 'none']);
    expect(stderr).toContain(
      '用例.xlsx: sheet "Cart", row 3, column D: This case has an expected result and no steps',
    );
    expect(existsSync(join(sandbox.home, 'none'))).toBe(false);
  });

  test('--out writes flow files, all within its folder', async () => {
    sandbox.write('cases.csv', csv([HEAD, PAY, ['../a:b', '../..', 'Odd', 'a']]));
    expect((await sandbox.run(['import', 'cases.csv', '--out', 'flows'])).code).toBe(0);
    const files = readdirSync(join(sandbox.home, 'flows'), { recursive: true, encoding: 'utf8' });
    expect(files.filter((name) => name.endsWith('.yaml')).sort()).toEqual([
      join('Shop/Cart/TC-1.yaml'),
      join('__/__/___a_b.yaml'),
    ]);
    expect(readFileSync(join(sandbox.home, 'flows/Shop/Cart/TC-1.yaml'), 'utf8')).toContain(
      '- do: Pay in cash',
    );
  });

  test('a template imports, and is not written over a file', async () => {
    await sandbox.run(['sheets', 'template', 'new.xlsx', '--language', 'zh']);
    const { stdout, stderr } = await sandbox.run(['import', 'new.xlsx', '--dry-run']);
    expect(stdout).toContain('Would import 2 cases');
    expect(stderr).not.toContain('left out');
    expect(await sandbox.run(['sheets', 'template', 'new.xlsx'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--overwrite'),
    });
  });
});

describe('on a farm', () => {
  const sandbox = new Sandbox();
  let farm: TestFarm;
  let projects = 0;
  const fresh = async () =>
    farm.as(ADMIN_TOKEN, (await farm.client.createProject(`p${++projects}`, { pools: ['*'] })).name);
  beforeAll(async () => {
    farm = await startEmbedded(sandbox, []);
  });
  afterAll(() => sandbox.close());

  test('importing again updates by number, and keeps what was kept for words that stand', async () => {
    const client = await fresh();
    expect((await client.sheets.import(sheet(PAY, FIND), { app: SHOP })).counts).toEqual({
      created: 2,
      updated: 0,
      unchanged: 0,
    });
    const kept = (words: string): Kept[] => [
      { for: wordsKey('do', words, SHOP), reviewed: true, steps: [{ tap: words }] },
    ];
    const { case: first } = await client.case('TC-1');
    const steps = first.steps.map((step) => (step.do ? { ...step, kept: kept(step.do) } : step));
    const interruptions = [{ when: 'Rate us', steps: [{ tap: 'Later' }] }];
    await client.saveCase({ number: 'TC-1', case: { ...first, steps, interruptions } });
    expect((await client.sheets.import(sheet(FIND, PAY))).counts).toEqual({
      created: 0,
      updated: 0,
      unchanged: 2,
    });

    const edited = sheet(PAY.with(3, '1. Open the cart\n2. Pay by card'), FIND.with(1, 'Search'));
    expect((await client.sheets.import(edited, { dry_run: true })).counts.updated).toBe(2);
    expect((await client.case('TC-1')).version.number).toBe(2);
    await client.sheets.import(edited, { name: 'cases.csv' });
    const pay = await client.case('TC-1');
    expect(pay.case).toEqual({
      ...first,
      interruptions,
      steps: [steps[0], { do: 'Pay by card' }, { check: 'It is paid' }],
    });
    expect(pay.version).toMatchObject({ number: 3, note: 'Imported from cases.csv' });
    expect(await client.case('TC-2')).toMatchObject({ folder: 'Search', version: { number: 1 } });
  });

  test('a case saved in bulk is as one saved by itself', async () => {
    const [bulk, single] = [await fresh(), await fresh()];
    for (const row of [PAY, PAY.with(2, 'Pay "now"').with(4, '已支付')]) {
      const [each] = (
        await bulk.sheets.import(
          new Blob([
            csv([
              [...HEAD, 'Tags'],
              [...row, 'a "b", {c}'],
            ]),
          ]),
        )
      ).cases;
      await single.saveCase({
        number: 'TC-1',
        folder: 'Shop/Cart',
        case: each!.case,
        note: 'Imported from a spreadsheet',
      });
      const [one, other] = await Promise.all([bulk.case('TC-1'), single.case('TC-1')]);
      const timeless = (value: object) =>
        JSON.parse(JSON.stringify(value, (key, inner) => (/^id$|_at$/.test(key) ? undefined : inner)));
      expect(timeless(one)).toEqual(timeless(other));
    }
    expect((await bulk.cases({ text: '已支付' })).cases).toHaveLength(1);
  });

  test("two imports at once make each case once, in the sheet's order", async () => {
    const client = await fresh();
    const rows = Array.from({ length: 600 }, (_, at) => FIND.with(0, `N${600 - at}`));
    const [one, other] = await Promise.all([1, 2].map(() => client.sheets.import(sheet(...rows))));
    expect(one!.counts.created + other!.counts.created).toBe(600);
    expect(one!.id).toBe(other!.id);
    expect((await client.cases({ limit: 200 })).cases.map(({ number }) => number)).toEqual(
      rows.slice(0, 200).map(([number]) => number),
    );
  });

  test('a sheet with a problem saves nothing', async () => {
    const client = await fresh();
    await expect(client.sheets.import(sheet(PAY, FIND.with(3, '')))).rejects.toMatchObject({
      status: 422,
      problems: [{ path: [3, 'D'] }],
    });
    const orphan = new Blob([
      csv([
        [...HEAD, 'Set-up case'],
        [...PAY, 'TC-9'],
      ]),
    ]);
    await expect(client.sheets.import(orphan)).rejects.toThrow(
      '"TC-9" is neither in this file nor on the farm',
    );
    expect((await client.cases()).cases).toEqual([]);
  });

  test("another file's case with the same number is not overwritten unasked", async () => {
    const client = await fresh();
    await client.sheets.import(sheet(PAY), { name: 'cart.csv' });
    const other = sheet(FIND.with(0, 'TC-1'));
    await expect(client.sheets.import(other, { name: 'search.csv' })).rejects.toThrow(
      'is another one: "Pay"',
    );
    expect((await client.sheets.import(other, { name: 'search.csv', prefix: 'S-' })).counts.created).toBe(1);
    expect((await client.sheets.import(other, { name: 'search.csv', replace: true })).counts.updated).toBe(1);
  });

  test('on a branch, a file is compared with what that branch has', async () => {
    const client = await fresh();
    const [cart, free] = [{ name: 'cart.csv', branch: 'next' }, sheet(PAY.with(4, '2. It is free'))];
    const change = async (file: Blob) =>
      (await client.sheets.import(file, { ...cart, dry_run: true })).cases[0]?.change;
    await client.sheets.import(free, cart);
    await expect(
      client.sheets.import(sheet(FIND.with(0, 'TC-1')), { ...cart, name: 'search.csv' }),
    ).rejects.toThrow('is another one: "Pay"');
    await client.sheets.import(sheet(PAY));
    expect([await change(free), await change(sheet(PAY))]).toEqual(['unchanged', 'updated']);
  });

  test("a branch may go back to an export of the main line's present version", async () => {
    const client = await fresh();
    await client.sheets.import(sheet(PAY));
    const exported = await client.sheets.export();
    await client.sheets.import(sheet(PAY.with(4, '2. It is free')), { branch: 'next' });
    expect((await client.sheets.import(exported, { branch: 'next' })).counts.updated).toBe(1);
  });

  test('an export or a sheet of results puts back no older version unasked', async () => {
    const client = await fresh();
    await client.sheets.import(sheet(PAY));
    const exported = await client.sheets.export();
    await client.sheets.import(sheet(PAY.with(4, '2. It is free')));
    const results = new Blob([
      csv([
        [...HEAD, 'Tapfarm verdict'],
        [...PAY, 'Passed'],
      ]),
    ]);
    for (const old of [exported, results])
      await expect(client.sheets.import(old)).rejects.toThrow(
        'version 1 of case TC-1, which has changed since',
      );
    expect((await client.sheets.import(results, { replace: true })).counts.updated).toBe(1);
  });

  test('a missing set-up is told with the other problems, and one that has a problem is not missing', async () => {
    const rows = [
      [...HEAD, 'Set-up case'],
      [...PAY, 'TC-9'],
      FIND.with(3, ''),
      [...PAY.with(0, 'TC-3'), 'TC-2'],
    ];
    const { problems } = await (await fresh()).sheets.import(new Blob([csv(rows)]), { dry_run: true });
    expect(problems.map(({ row }) => row)).toEqual([3, 2]);
  });

  test('the original, its mapping and its cases can be had by the id, in its project alone', async () => {
    const client = await fresh();
    const text = csv([
      ['Nr', 'Wie, genau'],
      ['1', 'a'],
    ]);
    const map = ['Nr=number', 'Wie, genau=steps'];
    const { id, cases } = await client.sheets.import(new Blob([text]), { map, name: 'de.csv' });
    const stored = await client.sheets.stored(id!);
    expect(stored).toMatchObject({
      name: 'de.csv',
      options: { map },
      cases: [{ id: (await client.case('1')).id, number: '1' }],
    });
    expect(cases[0]?.id).toBe(stored.cases[0]?.id);
    expect(await (await client.downloadFile(stored.file)).text()).toBe(text);
    await expect(farm.client.sheets.stored(id!)).rejects.toMatchObject({ status: 404 });
  });

  test('the command line imports and exports, and an export is the same cases anywhere', async () => {
    sandbox.write('cases.csv', csv([HEAD, PAY, FIND]));
    expect((await sandbox.run(['import', 'cases.csv'])).stdout).toContain(
      'Imported 2 cases: 2 created, 0 updated, 0 unchanged',
    );
    sandbox.write('cases.csv', csv([HEAD, PAY, FIND.with(4, 'Two are listed')]));
    expect((await sandbox.run(['import', 'cases.csv'])).stdout).toContain('Updated TC-2: Find');
    const kept = [{ for: wordsKey('do', 'Look', undefined), reviewed: false, steps: [{ tap: 'Eye' }] }];
    await farm.client.saveCase({
      folder: 'Shop/Cart',
      case: { id: 'flows/a.yaml', name: 'Exact', steps: [{ tap: 'OK' }, { do: 'Look', kept }] },
    });
    await sandbox.run(['sheets', 'export', 'cart.xlsx', '--folder', 'Shop/Cart']);
    expect((await sandbox.json(['import', 'cart.xlsx'])).counts).toEqual({
      created: 0,
      updated: 0,
      unchanged: 2,
    });

    const elsewhere = await fresh();
    await elsewhere.sheets.import(new Blob([readFileSync(join(sandbox.home, 'cart.xlsx'))]));
    for (const number of ['TC-1', 'TF-1'])
      expect((await elsewhere.case(number)).case).toEqual((await farm.client.case(number)).case);
  });

  describe('flow files', () => {
    const flow = (commands: string, app = SHOP) => `appId: ${app}\n---\n- launchApp\n${commands}`;
    const sent = (files: Record<string, string>) => ({
      files: Object.entries(files).map(([path, text]) => ({ path, text })),
    });
    const FILES = {
      '.maestro/pay.yaml': flow('- runFlow: parts/sign-in.yaml\n- killApp'),
      '.maestro/parts/sign-in.yaml': flow('- tapOn: Sign in'),
      '.maestro/code.yaml': flow('- evalScript: ${1}'),
    };

    test('are previewed, saved but for those with a problem, and updated by their paths', async () => {
      const client = await fresh();
      expect(await client.previewFlows(sent(FILES))).toMatchObject({
        cases: [{ file: '.maestro/pay.yaml', id: null, change: 'created' }],
        problems: [{ file: '.maestro/code.yaml', line: 4, message: expect.stringContaining('JavaScript') }],
        notes: [{ file: '.maestro/pay.yaml', line: 5 }],
      });
      expect((await client.cases()).cases).toEqual([]);

      await client.importFlows(sent(FILES));
      expect(await client.case('.maestro/pay.yaml')).toMatchObject({
        number: 'TF-1',
        case: { steps: [{ launch: SHOP }, { steps: [{}, { tap: { matches: 'Sign in' } }] }, { stop: SHOP }] },
      });
      const again = async (pay: string) => client.importFlows(sent({ ...FILES, '.maestro/pay.yaml': pay }));
      const edited = flow('- runFlow: parts/sign-in.yaml');
      expect((await again(edited)).cases).toMatchObject([{ number: 'TF-1', change: 'updated' }]);
      expect((await again(edited)).cases).toMatchObject([{ number: 'TF-1', change: 'unchanged' }]);
      expect(
        (await again(edited.replace(SHOP, 'com.example.bank') + '\n- back')).problems[1]?.message,
      ).toContain(`Case TF-1, which tests ${SHOP}`);
      expect((await client.cases()).cases).toMatchObject([{ lines: [{ version: 2 }] }]);
    });

    test("reach no file on the farm's disk", async () => {
      sandbox.write('on-disk.yaml', flow('- tapOn: Private'));
      const path = join(sandbox.home, 'on-disk.yaml');
      const names = [path, '../'.repeat(30) + path, 'on-disk.yaml'];
      const { cases, problems } = await farm.client.previewFlows(
        sent({
          'a.yaml': flow(names.map((name) => `- runFlow: ${name}\n`).join('')),
          'b.yaml': `- run: ${path}`,
          'c.yaml': '- push: { from: on-disk.yaml, to: /sdcard/a }',
        }),
      );
      expect(cases).toEqual([]);
      expect(problems.map(({ message }) => message)).toEqual([
        ...Array(4).fill(expect.stringMatching(/There is no file .* among those sent/)),
        expect.stringContaining('There is no file'),
      ]);
    });

    test('are refused past their limits', async () => {
      const preview = (files: Record<string, string>) => farm.client.previewFlows(sent(files));
      const callers = (count: number) =>
        Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.yaml`, '- run: long.yaml']));
      await expect(preview({ '../a.yaml': '' })).rejects.toMatchObject({ status: 400 });
      await expect(preview({ 'a.yaml': '#'.repeat(2 << 20) })).rejects.toMatchObject({ status: 413 });
      await expect(preview(callers(501))).rejects.toThrow('at most 500 files');
      const long = `- input: ${'x'.repeat(10_000)}\n`.repeat(150);
      const { problems } = await preview({ ...callers(14), 'long.yaml': long });
      expect(problems).toEqual([{ file: '13.yaml', message: expect.stringContaining('20 MiB') }]);
    });

    test('may lie as deep as their paths allow', async () => {
      const paths = Array.from({ length: 500 }, (_, at) => `${at}/${'a/'.repeat(90)}flow.yaml`);
      const { cases } = await farm.client.previewFlows({
        files: paths.map((path) => ({ path, text: '- key: back' })),
      });
      expect(cases.map(({ file }) => file)).toEqual(paths);
    });
  });

  test('an upload that is too large, malformed or not allowed is refused', async () => {
    const { sheets } = farm.client;
    await expect(sheets.import(new Blob([Buffer.alloc(21 << 20)]))).rejects.toMatchObject({ status: 413 });
    await expect(sheets.import(new Blob(['PK\x03\x04 and no more']))).rejects.toThrow('damaged or cut short');
    await expect(sheets.import(sheet(PAY), { map: ['Steps=stepz'] })).rejects.toThrow('HEADER=ROLE');
    const { token } = await farm.client.createToken({ name: 'viewer', role: 'viewer' });
    await expect(farm.as(token).sheets.import(sheet(PAY))).rejects.toMatchObject({ status: 403 });
  });
});
