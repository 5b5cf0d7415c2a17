import { expect } from '@jest/globals';
import { applyPatch } from 'diff';
import { keptIn } from '#contracts';
import { PAY, worded } from '../support/library-desk.ts';
import { libraryFarm } from '../support/library-farm.ts';
import { until } from '../support/until.ts';
import { button, download, inBrowser } from './controls.ts';
import { withPromptScreenshots } from './task-page.ts';
import { MARKUP, visitor } from './visitor.ts';

const { sandbox, desk, farm } = libraryFarm();

async function tester() {
  const own = await desk();
  const { token } = await own.client.createToken({ name: 'Mei', role: 'tester' });
  const { page, faults } = await visitor(sandbox, farm(), token);
  return { ...own, page, faults };
}

inBrowser(
  'the inbox leads to a patch, which is written into a file, rejected, reopened and accepted, and to kept steps',
  async () => {
    const { client, record, run, settled, origins, page, faults } = await tester();
    await client.saveCase({ number: 'TC-2', case: { ...(await record('TC-1')), name: MARKUP } });
    await run({ saved_case: 'TC-1' });
    await Promise.all(['TC-1', 'TC-2'].map((name) => run({ saved_case: name }, { pay: 'Pay now' })));
    await Promise.all([run({ case: worded(PAY) }), run({ saved_case: 'TC-1' }, { pay: null })]);
    await settled();

    await withPromptScreenshots(page);
    await page.goto('/inbox/');
    await page.getByRole('heading', { name: 'Stuck tasks (1)' }).waitFor();
    expect(await faults('inbox')).toEqual([]);
    await page.getByRole('link', { name: 'tap "Pay" → tap "Pay now"' }).click();
    await page.locator('[data-mark=target]').nth(1).waitFor();
    for (const name of ['The old screen', 'The new screen']) await page.getByRole('img', { name }).waitFor();
    expect(await page.locator('[data-change]').allTextContents()).toEqual([
      '  - tap: Pay',
      '  - tap: Pay now',
    ]);
    await page.getByRole('region', { name: 'Proof' }).getByText('proved', { exact: true }).waitFor();
    expect(await faults('patch')).toEqual([]);

    const flow = `# Ann's own words\n${await client.exportCase('TC-1')}`;
    const choose = (text: string) =>
      page
        .getByLabel('Flow file')
        .setInputFiles({ name: 'pay.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) });
    const saved = async (name: string) => (await download(button(page, name))).text;
    await button(page, 'Patch its file').click();
    await choose('- run: basket.yaml');
    await page.getByText('Choose that instead: basket.yaml').waitFor();
    await choose(flow);
    const patched = await saved('Download the file');
    expect(patched).toMatch(/^# Ann's own words\n[^]*tap: Pay now/);
    expect(applyPatch(flow, await saved('Download the diff'))).toBe(patched);
    expect(await faults('patch-file')).toEqual([]);
    await choose(patched);
    await page.getByText('has the change already').waitFor();
    await page.getByRole('dialog').getByText('Close').click();

    await button(page, 'Reject').click();
    await page.getByLabel('Note').fill('Ask the designer');
    await page.keyboard.press('Enter');
    await page.getByText('Rejected by Mei').waitFor();
    await button(page, 'Reopen').click();
    await button(page, 'Accept').click();
    await page.getByText('Accepted by Mei').waitFor();
    expect([await origins('TC-1'), await origins('TC-2')]).toEqual([
      ['recorded', 'patch'],
      ['written', 'patch'],
    ]);
    await page.goto('/patches/?state=accepted');
    await page.getByRole('link', { name: MARKUP }).waitFor();
    expect(await faults('patches')).toEqual([]);
    const branch = page.getByRole('textbox', { name: 'Branch' });
    await branch.fill('next');
    await page.getByText('No patch matches').waitFor();
    await branch.fill('main');
    await page.getByRole('link', { name: MARKUP }).waitFor();
    // These cases have no file.
    await page.getByLabel('Not in their files yet').click();
    await page.getByText('No patch matches').waitFor();
    expect(await faults('patches-filtered')).toEqual([]);
    await page.goto('/case/?id=TC-1&tab=runs');
    await page.getByText('healed', { exact: true }).waitFor();
    expect(await faults('case-runs')).toEqual([]);

    await page.goto('/inbox/');
    await page.getByRole('link', { name: 'TF-1 Checkout' }).click();
    const noted = async (verb: string, note: string) => {
      await page.getByRole('dialog').getByLabel('Note').fill(note);
      await page.getByRole('dialog').getByRole('button', { name: verb }).click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      expect((await client.case('TF-1')).version.note).toBe(note);
    };
    await button(page, 'Approve').click();
    await noted('Approve', 'It pays');
    await page.getByText('1 kept step').getByText('approved').click();
    expect(keptIn((await client.case('TF-1')).case)).toMatchObject([{ reviewed: true }]);
    await button(page, 'Forget these').click();
    await noted('Forget', 'The basket is new');
    await page.getByText('1 kept step').waitFor({ state: 'detached' });
    expect(await origins('TF-1')).toEqual(['written', 'kept', 'approved', 'forgotten']);
  },
);

const sheet = (step: string) => ({
  name: 'release.csv',
  mimeType: 'text/csv',
  buffer: Buffer.from(
    [
      'Case ID,Title,Module,What I do,Expected result,Owner',
      'TC-1,Pay for a kettle,Shop/Basket,{ tap: Pay },{ expect: Paid in full },Ann',
      `TC-2,"${MARKUP.replaceAll('"', '""')}",Shop/Help,${step},{ expect: Questions and answers },Bo`,
    ].join('\n'),
  ),
});

inBrowser('a sheet is mapped, mended, imported and run, and comes back with its results', async () => {
  const { client, run, page, faults } = await tester();
  await run({ case: worded(PAY, { steps: [{ expect: 'Blue kettle' }] }) });
  await page.goto('/import/');
  await page.getByText('Drop an Excel or CSV file').waitFor();
  expect(await faults('import')).toEqual([]);
  await page.locator('input[type=file]').setInputFiles(sheet('{ tapp: Help }'));
  await page.getByRole('table').getByText('No column is known to hold the steps').waitFor();
  await page.getByLabel('Column D').selectOption('Steps');
  expect(await page.locator('[data-faulty]').textContent()).toBe('{ tapp: Help }');
  expect(await button(page, 'Import 1 case').isDisabled()).toBe(true);
  expect(await faults('import-preview')).toEqual([]);
  await button(page, '中文').click();
  await page.getByRole('heading', { name: '选项' }).waitFor();
  expect(await faults('import-preview-zh')).toEqual([]);
  await button(page, 'English').click();

  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Choose the file again').click(),
  ]);
  await chooser.setFiles(sheet('{ tap: Help }'));
  await page.getByText('2 new').waitFor();
  await page.getByLabel('Branch').fill('next');
  expect((await client.cases()).cases).toEqual([]);
  await button(page, 'Import 2 cases').click();
  await page.getByText('Imported 2 cases on next').waitFor();
  expect(await faults('import-done')).toEqual([]);

  expect(await page.getByRole('link', { name: 'TC-1' }).getAttribute('href')).toContain('branch=next');

  await client.saveCase({ case: worded(PAY, { name: 'On the main line' }) });
  await page.getByRole('link', { name: 'Open the library' }).click();
  await page.getByLabel('Choose all shown').check();
  const run2 = page.getByRole('link', { name: 'Run 2 as a batch' });
  expect(await run2.getAttribute('href')).toContain('branch=next');
  expect(await faults('library-branch')).toEqual([]);
  await page.getByRole('textbox', { name: 'Branch' }).clear();
  await page.getByRole('link', { name: 'On the main line' }).waitFor();
  expect(await run2.count()).toBe(0);
  await page.goBack();

  await page.getByRole('link', { name: 'Run these cases' }).click();
  await page.getByText('Imported from release.csv').waitFor();
  for (const [field, option] of [
    ['Build', /^com\./],
    [/pool/i, /simulated/],
  ] as const) {
    await page.getByRole('combobox', { name: field }).first().click();
    await page.getByRole('option', { name: option }).first().click();
  }
  expect(await faults('import-run')).toEqual([]);
  await button(page, 'Start').click();
  await page.waitForURL(/\/batch\//);
  const id = new URL(page.url()).searchParams.get('id')!;
  const ended = await until('the batch to end', async () => {
    const batch = await client.batches.get(id, { wait_ms: 60_000 });
    return batch.final && batch;
  });
  expect(ended).toMatchObject({ verdict: 'passed', branch: 'next' });
  await button(page, 'Export').click();
  const exported = await download(page.getByRole('menuitem', { name: 'Your sheet, with results' }));
  const lines = exported.text.trim().split(/\r?\n/);
  expect(lines.slice(1)).toEqual([
    expect.stringMatching(/^TC-1,.*,Ann,passed,/i),
    expect.stringMatching(/^TC-2,.*,Bo,passed,/i),
  ]);
  await button(page, 'Actions').click();
  const original = await download(page.getByRole('menuitem', { name: 'Download the imported sheet' }));
  expect(original.bytes).toEqual(sheet('{ tap: Help }').buffer);
});

inBrowser('an accepted patch stays in the inbox while its file lacks it', async () => {
  const { client, record, run, settled, page, faults } = await tester();
  await run({ case: { ...(await record('TC-1')), id: 'flows/pay.yaml' } }, { pay: 'Pay now' });
  await client.patches.accept((await settled())[0]!.id);

  await page.goto('/inbox/');
  await page.getByRole('heading', { name: 'Patches to write into files (1)' }).waitFor();
  expect(await faults('inbox-unfiled')).toEqual([]);
  await page.getByRole('link', { name: 'tap "Pay" → tap "Pay now"' }).click();
  await button(page, 'Patch its file').waitFor();
});
