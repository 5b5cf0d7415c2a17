import { join } from 'node:path';
import { afterAll, beforeAll, expect } from '@jest/globals';
import type { Page } from 'playwright-core';
import { type Case, wordsKey } from '#contracts';
import { SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { libraryDesk } from '../support/library-desk.ts';
import { Sandbox } from '../support/sandbox.ts';
import { button, download, inBrowser, rewrite } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
beforeAll(async () => void (farm = await startEmbedded(sandbox, ['--no-adb'])));
afterAll(() => sandbox.close());

/** Someone in a project of their own. */
async function member(role: 'tester' | 'viewer' = 'tester') {
  const { client } = await libraryDesk(farm);
  const { token } = await client.createToken({ name: 'Mei', role });
  return { client, ...(await visitor(sandbox, farm, token)) };
}

const seen = { screen: { app: SHOP, size: [1080, 1920] as [number, number], title: 'Basket' } };
const CHECKOUT: Case = {
  name: 'Checkout',
  app: SHOP,
  tags: ['smoke'],
  steps: [
    { tap: 'Basket', seen },
    {
      do: 'Pay by card',
      kept: [
        {
          for: wordsKey('do', 'Pay by card', SHOP),
          reviewed: false,
          steps: [{ tap: 'Pay', seen }],
          postcondition: [{ expect: 'Paid' }],
        },
      ],
    },
    { expect: 'Thank you' },
  ],
};

const editor = (page: Page) => page.getByRole('textbox', { name: 'Case', exact: true });
async function retype(page: Page, line: string, text: string) {
  await editor(page).locator('.cm-line', { hasText: line }).click();
  await page.keyboard.press('End');
  await page.keyboard.press('Shift+Home');
  await page.keyboard.insertText(text);
}
async function choose(page: Page, name: string) {
  await button(page, 'Actions').click();
  await page.getByRole('menuitem', { name }).click();
}

inBrowser('the library is filtered, exported and run, and markup in a name shows as text', async () => {
  const { client, page, faults } = await member();
  const rows = [
    [MARKUP, 'Shop/Basket'],
    ['Checkout with a saved card', 'Shop/Checkout'],
    ['Browse offers', 'Shop 2'],
    ['Sign in', 'Account'],
  ] as const;
  for (const [name, folder] of rows)
    await client.saveCase({
      folder,
      case: { ...CHECKOUT, name, tags: folder === 'Account' ? ['nightly'] : ['smoke', 'payments'] },
    });
  expect((await client.caseIndex()).folders.map(({ name, cases }) => `${name}: ${cases}`)).toEqual([
    'Account: 1',
    'Shop: 2',
    'Shop/Basket: 1',
    'Shop/Checkout: 1',
    'Shop 2: 1',
  ]);
  await page.goto('/cases/');
  await page.getByRole('checkbox', { name: 'Choose TF-4' }).check();
  expect(await faults('library')).toEqual([]);
  await page.getByTitle('Shop', { exact: true }).click();
  await page.getByRole('link', { name: 'Sign in' }).waitFor({ state: 'detached' });
  await button(page, 'Export').click();
  const exported = await download(page.getByRole('menuitem', { name: 'All cases of Shop: CSV' }));
  expect(exported.text.match(/^TF-\d/gm)).toEqual(['TF-1', 'TF-2']);

  await page.getByRole('searchbox').fill('saved card');
  await page.getByRole('link', { name: MARKUP }).waitFor({ state: 'detached' });
  await page.getByRole('checkbox', { name: 'Choose TF-2' }).check();
  await page.getByRole('link', { name: 'Run 2 as a batch' }).click();
  await page.getByText('TF-4 Sign in').first().waitFor();
  await page.goBack();
  await page.getByRole('searchbox').clear();
  await page.getByRole('link', { name: MARKUP }).click();
  await page.getByRole('heading', { name: MARKUP }).waitFor();
  expect(await page.locator('main img').count()).toBe(0);
  expect(await faults('case')).toEqual([]);
});

inBrowser(
  'an edit shows its error at its line, outlasts a reload, and makes a version with all that was kept',
  async () => {
    const { client, page, faults } = await member();
    const { id } = await client.saveCase({ case: CHECKOUT });
    await page.goto(`/case/?id=${id}&tab=edit`);
    await retype(page, 'Thank you', '- expekt: Order placed');
    await page.getByRole('button', { name: /^Line \d+$/ }).waitFor();
    await page.locator('.cm-lintRange-error', { hasText: 'expekt' }).waitFor();
    expect(await button(page, 'Save').isDisabled()).toBe(true);
    expect(await faults('case-edit')).toEqual([]);

    await page.reload();
    await retype(page, 'expekt', '- ');
    await page.keyboard.type('expect_g');
    await page
      .getByRole('option')
      .first()
      .filter({ hasText: /^expect_gone[A-Z]/ })
      .waitFor();
    await page.getByRole('option').first().click();
    await page.keyboard.type('Declined');
    await page.getByRole('button', { name: /^Line \d+$/ }).waitFor({ state: 'detached' });
    await page.keyboard.press('Tab');
    await page.keyboard.type('No thanks any more');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Version 2 · written' }).waitFor();
    await page.getByRole('group', { name: 'Changes' }).waitFor();
    expect(await page.locator('[data-change]').allTextContents()).toEqual([
      '  - expect: Thank you',
      '  - expect_gone: Declined',
    ]);
    expect(await faults('case-versions')).toEqual([]);
    expect(await client.case(id)).toMatchObject({
      version: { note: 'No thanks any more' },
      case: { ...CHECKOUT, steps: CHECKOUT.steps.with(2, { expect_gone: 'Declined' }) },
    });

    await page.getByRole('button', { name: /^Version 1/ }).click();
    await button(page, 'Restore this version').click();
    await page.getByRole('dialog').getByLabel('Note').fill('The thanks are back');
    expect(await faults('case-restore')).toEqual([]);
    await button(page, 'Restore').click();
    await page.getByRole('heading', { name: 'Version 3 · restored' }).waitFor();
    const { case: restored, version } = await client.case(id);
    expect([restored, version.note]).toEqual([CHECKOUT, 'The thanks are back']);
  },
);

inBrowser("an edit is not saved over another person's, and the two are merged", async () => {
  const { client, page, faults } = await member();
  const { id, number } = await client.saveCase({ case: CHECKOUT });
  await page.goto(`/case/?id=${id}&tab=edit`);
  await retype(page, 'Thank you', '- expect: Order placed');
  await client.saveCase({ number, case: { ...CHECKOUT, tags: ['smoke', 'payments'] } });
  await button(page, 'Save').click();
  await page.getByText('made version 2 while you were editing').waitFor();
  expect(await faults('case-conflict')).toEqual([]);
  await button(page, 'Add these changes to my text').click();
  await button(page, 'Save').click();
  await page.getByRole('heading', { name: 'Version 3 · written' }).waitFor();
  expect((await client.case(id)).case).toEqual({
    ...CHECKOUT,
    tags: ['smoke', 'payments'],
    steps: CHECKOUT.steps.with(2, { expect: 'Order placed' }),
  });

  await choose(page, 'Edit on a branch');
  await page.getByRole('dialog').getByRole('textbox').fill('new-receipt');
  await button(page, 'Open').click();
  await retype(page, 'Order placed', '- expect: All done');
  await button(page, 'Save').click();
  await page.getByRole('heading', { name: 'Version 4 · written · new-receipt' }).waitFor();
  expect((await client.case(id)).version.number).toBe(3);
});

inBrowser(
  'a new case takes no number that is in use, and is quarantined, made a favourite and archived',
  async () => {
    const { client, page, faults } = await member();
    await client.saveCase({ number: 'TC-1', case: CHECKOUT });
    await page.goto('/case/?folder=Shop');
    await rewrite(editor(page), 'name: Home\nsteps: [{ key: home }]');
    await page.getByLabel('Number').fill('TC-1');
    await button(page, 'Save').click();
    await page.getByText('The number TC-1 is that of another case').waitFor();
    expect(await faults('case-new')).toEqual([]);
    await page.getByLabel('Number').fill('TC-2');
    await button(page, 'Save').click();

    await choose(page, 'Quarantine');
    await page.getByLabel('Reason').fill('The launcher is slow');
    await button(page, 'Quarantine').click();
    await page.getByText('Quarantined by Mei').waitFor();
    await choose(page, 'Add to favourites');
    await button(page, 'Add').click();
    await page.getByRole('link', { name: 'Home' }).waitFor();
    expect(await faults('favourites')).toEqual([]);
    await page.getByRole('link', { name: 'Home' }).click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill('Go home');
    expect(await faults('favourite')).toEqual([]);
    await client.favourites.save('Home', { task: { saved_case: 'TC-1', priority: 7 }, overwrite: true });
    await button(page, 'Save').click();
    await page.getByRole('group', { name: 'What has changed' }).getByText('priority: 7').waitFor();
    expect(await faults('favourite-conflict')).toEqual([]);
    expect((await client.favourites.get('Home')).task?.priority).toBe(7);
    await button(page, 'Go on with mine, without these changes').click();
    await button(page, 'Save').click();
    await button(page, 'Actions: Go home').click();
    await page.getByRole('menuitem', { name: 'Run with changes' }).click();
    await page.getByRole('dialog').getByLabel('Branch').fill('next');
    expect(await faults('favourite-run')).toEqual([]);
    await page.getByRole('dialog').getByRole('button', { name: 'Run', exact: true }).click();
    await page.getByText('Branch next').waitFor();
    await page.goBack();
    await button(page, 'Run Go home').click();
    await page.waitForURL(/\/task\//);
    expect((await client.tasks()).tasks).toMatchObject([
      { saved_case: { number: 'TC-2' } },
      { branch: 'next' },
    ]);
    await page.goBack();
    await button(page, 'Actions: Go home').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button(page, 'Delete').click();
    await page.getByText('No favourites yet').waitFor();

    await page.goto('/case/?id=TC-2');
    await choose(page, 'Archive');
    await page.getByText('archived', { exact: true }).waitFor();
    expect(await client.case('TC-2')).toMatchObject({ folder: 'Shop', archived: true });
    expect((await client.case('TC-1')).case).toEqual(CHECKOUT);
  },
);

inBrowser('the editor offers what fits at the cursor, and warns before kept steps go', async () => {
  const { client, page } = await member();
  await client.saveCase({ case: CHECKOUT });
  await page.goto('/case/?id=TF-1&tab=edit');
  await retype(page, 'Pay by card', '- do: Pay in cash');
  await page.getByText('1 step in words loses its kept steps').waitFor();
  for (const [text, typed, offered] of [
    ['name: A\n', 'tear', 'teardown'],
    ['limits:\n  ', 'task', 'task_ms'],
    ['steps:\n- key: ', 'bac', 'back'],
    ['steps:\n  - tap: { text: A, ', 'belo', 'below'],
    ['steps:\n  - repeat: 2\n    steps:\n      - tap: A\n        ', 'optio', 'optional'],
  ] as const) {
    await editor(page).press('ControlOrMeta+a');
    await page.keyboard.insertText(text);
    await page.keyboard.type(typed);
    await page.getByRole('option').first().getByText(offered, { exact: true }).waitFor();
  }
});

inBrowser('the template is previewed sheet by sheet, and a file that is no sheet says so', async () => {
  const { page, faults } = await member();
  await page.goto('/import/');
  await button(page, 'Template').click();
  const exported = await download(page.getByRole('menuitem', { name: 'Excel' }));
  const file = page.locator('input[type=file]');
  await file.setInputFiles({
    name: 'a.xlsx',
    mimeType: 'text/plain',
    buffer: Buffer.from('PK\x03\x04 cut short'),
  });
  await page.getByText('1 problem keeps this file').waitFor();
  await file.setInputFiles({
    name: exported.name,
    mimeType: 'text/plain',
    buffer: exported.bytes,
  });
  await page.getByRole('tab').nth(1).hover();
  expect(await faults('import-workbook')).toEqual([]);
  await page.getByLabel('Column A').selectOption('Leave out');
  await page.getByRole('cell', { name: /^S-/ }).first().waitFor();
});

inBrowser('a dropped folder of Maestro flows shows what is lost before it is imported', async () => {
  const { client, page, faults } = await member();
  const flow = (commands: string) => `appId: ${SHOP}\n---\n${commands}`;
  sandbox.write('.maestro/pay.yaml', flow('- runFlow: parts/sign-in.yaml\n- killApp'));
  sandbox.write('.maestro/parts/sign-in.yaml', flow('- tapOn: Sign in'));
  sandbox.write('.maestro/code.yaml', flow('- runScript: code.js'));
  sandbox.write('.maestro/code.js', 'output.code = 1');
  await page.goto('/import/');
  const { x, y } = (await page.getByText('or Maestro flows').boundingBox())!;
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(sandbox.home, '.maestro')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x, y, data });

  await page.getByText('.maestro/code.yaml:3 runScript: code.js is JavaScript').waitFor();
  await page.getByText('.maestro/pay.yaml:4 killApp').waitFor();
  expect(await faults('import-flows')).toEqual([]);
  expect((await client.cases()).cases).toEqual([]);
  await button(page, '中文').click();
  await button(page, '导入 1 个用例').click();
  await page.getByRole('link', { name: 'TF-1' }).waitFor();
  expect(await faults('import-flows-done-zh')).toEqual([]);
  expect((await client.cases()).cases).toMatchObject([{ name: 'pay', identity: '.maestro/pay.yaml' }]);
});

inBrowser('many cases are moved and archived at once, and a case is given a file', async () => {
  const { client, page, faults } = await member();
  const pushing = { name: 'Pushes', steps: [{ push: { from: 'in/note.txt', to: '/sdcard/note.txt' } }] };
  const saved = [];
  for (const each of [CHECKOUT, { ...CHECKOUT, name: 'Again' }, pushing])
    saved.push(await client.saveCase({ case: each }));
  const ids = saved.map(({ id }) => id);
  const foreign = await farm.client.saveCase({ case: CHECKOUT });
  await expect(client.updateCases({ ids: [...ids, foreign.id], archived: true })).rejects.toMatchObject({
    status: 404,
  });
  const forBoth = async (action: string) => {
    for (const number of ['TF-1', 'TF-2'])
      await page.getByRole('checkbox', { name: `Choose ${number}` }).check();
    await button(page, 'More for the chosen cases').click();
    await page.getByRole('menuitem', { name: action }).click();
  };
  await page.goto('/cases/');
  await forBoth('Move to a folder');
  await page.getByRole('dialog').getByLabel('Folder').fill('Shop/Old');
  expect(await faults('library-move')).toEqual([]);
  await button(page, 'Move').click();
  await page.getByText('Choose all shown').waitFor();
  await forBoth('Archive');
  await button(page, 'Archive').click();
  await page.getByRole('link', { name: 'Again' }).waitFor({ state: 'detached' });

  // The rows of the earlier filter are marked as such until the answer comes.
  const held = Promise.withResolvers<void>();
  await page.route(/cases\?.*archived=true/, (route) => held.promise.then(() => route.continue()));
  await page.getByRole('combobox', { name: 'State' }).click();
  await page.getByRole('option', { name: 'Archived' }).click();
  await page.locator('[aria-busy=true]').getByRole('link', { name: 'Pushes' }).waitFor();
  held.resolve();
  await forBoth('Bring them back');
  await page.getByText('No case matches').waitFor();
  expect((await client.cases()).cases.map(({ folder }) => folder)).toEqual(['Shop/Old', 'Shop/Old', '']);

  await page.goto('/case/?id=TF-3&tab=edit');
  const file = { name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from('a note') };
  await page.locator('input[type=file]').setInputFiles(file);
  await button(page, 'Remove in/note.txt').waitFor();
  expect(await faults('case-files')).toEqual([]);
  await button(page, 'Save').click();
  await page.getByText('Saved as version 2').waitFor();
  const { sha256 } = await client.uploadFile(new Blob(['a note']));
  expect((await client.case('TF-3')).case.files).toEqual({ 'in/note.txt': sha256 });
});

inBrowser('a viewer is offered no change', async () => {
  const { client, page } = await member('viewer');
  await client.saveCase({ case: CHECKOUT });
  await page.goto('/case/?id=TF-1&tab=edit');
  await page.getByText('Pay by card').waitFor();
  expect(await page.getByRole('tab').allTextContents()).toEqual(['Steps', 'Versions', 'Runs', 'Patches']);
  expect(await page.getByRole('button', { name: /Approve|Forget/ }).count()).toBe(0);
});
