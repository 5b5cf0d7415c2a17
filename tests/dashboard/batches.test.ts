import { afterAll, beforeAll, expect } from '@jest/globals';
import type { Page } from 'playwright-core';
import { Phone } from '#simulator';
import { batchDesk, failing, HOME, pause } from '../support/batch-desk.ts';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { download, inBrowser, numbers, pick, rewrite } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
beforeAll(async () => {
  await attach(
    sandbox,
    ['one', 'two'].map((serial) => new Phone({ serial, props: { 'ro.boot.qemu.avd_name': serial } })),
  );
  farm = await startEmbedded(sandbox);
  const cases = [
    pause('Sign in'),
    failing(`Pay ${MARKUP}`),
    pause('Search for a kettle'),
    pause('Slow', 1, { tags: ['slow'] }),
  ];
  for (const [at, each] of cases.entries())
    await farm.client.saveCase({ number: `TC-${at + 1}`, folder: 'Shop', ...each });
  await farm.idle(2);
});
afterAll(() => sandbox.close());

const button = (page: Page, name: string) =>
  page.getByRole('main').getByRole('button', { name, exact: true });
const batchOf = (page: Page, client = farm.client) =>
  client.batches.get(new URL(page.url()).searchParams.get('id')!);
async function act(page: Page, name: string) {
  await button(page, 'Actions').click();
  await page.getByRole('menuitem', { name }).click();
  return page.getByRole('dialog');
}

inBrowser('a batch is made, watched to its end, looked into, downloaded, shared and run again', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  const found: string[] = [];
  await page.goto('/batches/new/?folder=Shop');
  await page.getByText('4 cases').waitFor();
  await page.getByLabel('Name', { exact: true }).fill('Release 4.2');
  await page.getByRole('combobox', { name: 'Without these tags' }).fill('slow');
  await page.keyboard.press('Enter');
  await page.getByText('3 cases').waitFor();
  await page.keyboard.press('Escape');
  await button(page, 'Every device').click();
  await page.getByLabel('Retries').fill('1');
  await page.getByLabel('Cap on model spending').pressSequentially('0.05');
  await button(page, 'Time-outs').click();
  await page.getByLabel('An attempt, in seconds').pressSequentially('90.5');
  await button(page, 'Variables and plugins').click();
  await button(page, 'Add a variable').click();
  await page.getByLabel('Variable name').fill('USER');
  await page.getByLabel('Value', { exact: true }).fill('ann');
  found.push(...(await faults('new-batch')));
  await button(page, 'Start').dblclick();

  await page.getByText('6 of 6 ended').waitFor();
  await button(page, 'Rerun the failures').waitFor();
  const batch = await batchOf(page);
  expect((await farm.client.batches.list()).batches).toHaveLength(1);
  expect(batch.options).toMatchObject({
    max_cost: 0.05,
    settings: { retries: 1, limits: { task_ms: 90_500 }, variables: { USER: 'ann' } },
  });
  await page.locator('tbody').getByText('pending').first().waitFor({ state: 'detached' });
  found.push(...(await faults('batch')));

  await button(page, '2 failed').click();
  await page.getByText('Sign in').first().waitFor({ state: 'detached' });
  await numbers(page.getByRole('link', { name: `TC-2 Pay ${MARKUP}` }), 2);
  await page.goBack();
  await page.getByRole('tab', { name: 'Grid' }).click();
  const row = page.getByRole('table', { name: 'Cases by device' }).getByRole('row', { name: /TC-2/ });
  await row
    .getByRole('button', { name: /^failed/ })
    .nth(1)
    .waitFor();
  found.push(...(await faults('batch-grid')));
  await row.getByRole('button').first().click();
  await page
    .getByRole('dialog')
    .getByRole('link', { name: /^Retry #/ })
    .waitFor();
  found.push(...(await faults('batch-item')));
  await page.keyboard.press('Escape');
  await row.locator('button:focus').waitFor();
  await page.getByText('By device').click();
  await page.getByRole('columnheader', { name: '2 of 4 passed' }).nth(1).waitFor();
  await numbers(row.getByRole('link'), 4);
  found.push(...(await faults('batch-devices')));
  await page.getByRole('tab', { name: 'Causes' }).click();
  await page.getByRole('listitem').filter({ hasText: '"Nowhere"' }).getByText('2 times').waitFor();
  found.push(...(await faults('batch-causes')));
  await page.getByRole('tab', { name: 'Settings' }).click();
  await page.getByText('variables.USER = "ann"').waitFor();

  await page.getByRole('tab', { name: 'Items' }).click();
  await page.getByRole('button', { name: '中文' }).click();
  await button(page, '重跑未通过项').waitFor();
  found.push(...(await faults('batch-chinese')));
  await page.getByRole('button', { name: 'English' }).click();

  await button(page, 'Export').click();
  const exported = await download(page.getByRole('menuitem', { name: 'JUnit' }));
  expect(exported.text).toMatch(/tests="6"[^]*Search for a kettle/);

  await button(page, 'Export').click();
  await page.getByRole('menuitem', { name: 'Share or delete' }).click();
  const actions = button(page, `Actions: ${exported.name}`);
  await actions.waitFor();
  found.push(...(await faults('reports')));
  await actions.click();
  await page.getByRole('menuitem', { name: 'Share a link' }).click();
  await page.getByLabel('It lasts').selectOption('7 days');
  found.push(...(await faults('report-share')));
  await page.getByRole('button', { name: 'Make the link' }).click();
  const link = await page.getByRole('dialog').locator('pre').innerText();
  expect(await (await fetch(link)).text()).toContain('tests="6"');
  found.push(...(await faults('report-link')));
  await page.getByRole('button', { name: 'Close' }).click();
  await actions.click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No reports').waitFor();
  expect((await fetch(link)).status).toBe(404);
  await page.goBack();

  await button(page, 'Rerun the failures').click();
  await page.getByText('2 of 2 ended').waitFor();
  expect(await batchOf(page)).toMatchObject({ copy_of: batch.id, totals: { failed: 2 } });
  await page.getByRole('main').getByRole('link', { name: 'Batches' }).click();
  await page.getByText('4 / 6 passed').waitFor();
  found.push(...(await faults('batches')));
  expect(found).toEqual([]);
});

inBrowser(
  'a draft is changed, started, paused, continued with a cap, cancelled, kept as a favourite and deleted',
  async () => {
    const { page, faults } = await visitor(sandbox, farm);
    const found: string[] = [];
    const [first, second] = (await farm.client.cases()).cases;
    // The batch waits for this phone, and so stays running.
    const { id: phone, serial } = (await farm.idle(2))[0]!;
    const lease = await farm.client.lease({ device: { id: phone } });
    await page.goto(`/batches/new/?cases=${first!.id},${second!.id}`);
    await page.getByText('TC-1 Sign in').waitFor();
    await page.getByRole('combobox', { name: 'Device or pool' }).click();
    await page.getByRole('option', { name: serial }).click();
    await button(page, 'Save as a draft').click();
    await page.getByRole('button', { name: /^Take out TC-2/ }).click();
    await button(page, '1 in all').waitFor();
    await button(page, 'Add cases').click();
    await page.getByRole('dialog').getByRole('combobox', { name: 'Cases' }).fill('kettle');
    await page.getByRole('option', { name: 'TC-3' }).click();
    await page.getByRole('dialog').getByRole('heading').click();
    await page.getByRole('button', { name: 'Add', exact: true }).click();
    await button(page, '2 in all').waitFor();
    await button(page, 'Add cases').click();
    await page.getByRole('button', { name: 'Set-ups to send along' }).click();
    await page.getByRole('button', { name: 'Write a set-up' }).click();
    await page.getByText('id: my-set-up').waitFor();
    found.push(...(await faults('batch-add-set-up')));
    await page.getByRole('button', { name: 'Add', exact: true }).click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    const needy = { name: 'Needs it', setup: 'my-set-up', steps: [{ key: 'back' as const }] };
    await farm.client.batches.add((await batchOf(page)).id, { cases: [{ case: needy }] });

    await button(page, 'Start').click();
    await page.getByText('Waiting for a device').waitFor();
    expect((await farm.client.case('my-set-up')).case.steps).toEqual([{ key: 'home' }]);
    await (await act(page, 'Change the cap')).getByLabel('Cap on model spending').fill('5');
    await page.keyboard.press('Enter');
    await button(page, 'Pause').click();
    await button(page, 'Continue').click();
    await page.getByRole('dialog').getByLabel('Cap on model spending').fill('20');
    found.push(...(await faults('batch-continue')));
    await page.getByRole('dialog').getByRole('button', { name: 'Continue' }).click();
    await button(page, 'Pause').waitFor();
    expect(await batchOf(page)).toMatchObject({ status: 'running', options: { max_cost: 20 } });
    await (await act(page, 'Cancel the batch')).getByRole('button', { name: 'Cancel the batch' }).click();
    await button(page, '3 not run').waitFor();
    await button(page, 'Rerun the failures').waitFor();
    await farm.client.release(lease.id);

    await (await act(page, 'Save as a favourite')).getByLabel('Name').fill('Smoke');
    await page.keyboard.press('Enter');
    await page.getByText('Saved', { exact: true }).waitFor();
    expect((await farm.client.favourites.get('Smoke')).batch?.cases).toHaveLength(3);
    const { id } = await batchOf(page);
    const question = await act(page, 'Delete');
    await question.getByText('items (3)').waitFor();
    await question.getByRole('button', { name: 'Delete' }).click();
    await page.waitForURL('**/batches/');
    await expect(farm.client.batches.get(id)).rejects.toMatchObject({ status: 404 });
    expect(found).toEqual([]);
  },
);

inBrowser(
  'one case of a batch gets its own version and settings, and another is written in place, with its set-up',
  async () => {
    const { page, faults } = await visitor(sandbox, farm);
    const { id } = await farm.client.saveCase({ number: 'OWN', ...pause('Earlier') });
    await farm.client.saveCase({ number: 'OWN', ...pause('Later') });
    await page.goto(`/batches/new/?cases=${id}`);
    await button(page, 'One case at a time').click();
    await pick(page, 'Case to set', 'OWN');
    await pick(page, 'Version', 'Version 1');
    const own = page.getByRole('region', { name: /^One case at a time/ });
    await own.getByLabel('Retries').fill('2');
    await own.getByRole('button', { name: 'Model roles and tuning' }).click();
    await own.getByLabel('The checker, in seconds').fill('20');
    await own.getByRole('group', { name: 'Checker' }).getByLabel('Model name').fill('careful');
    expect(await faults('batch-own-settings')).toEqual([]);

    await button(page, 'Write a case').click();
    const text = page.getByRole('textbox', { name: 'Its steps' });
    await rewrite(text, '{ name: Here, steps: [{ tpa: Pay }] }');
    await page.getByText('Mend the text of').waitFor();
    expect(await button(page, 'Start').isDisabled()).toBe(true);
    await rewrite(text, '{ name: Here, setup: first, steps: [{ tap: Pay }] }');
    await button(page, 'Set-ups to send along').click();
    const [chooser] = await Promise.all([
      page.waitForEvent('filechooser'),
      button(page, 'Choose flow files').click(),
    ]);
    await chooser.setFiles(sandbox.write('first.yaml', '{ name: First, steps: [{ key: home }] }'));
    await page.getByText('Give set-up 1 an “id”').waitFor();
    expect(await button(page, 'Start').isDisabled()).toBe(true);
    await rewrite(
      page.getByRole('textbox', { name: 'Set-up 1' }),
      '{ id: first, name: First, steps: [{ key: home }] }',
    );
    expect(await faults('batch-set-ups')).toEqual([]);
    const sent = page.waitForRequest(
      (request) => request.method() === 'POST' && request.url().endsWith('/batches'),
    );
    await button(page, 'Save as a draft').click();
    const autopilot = { check_ms: 20_000, roles: { checker: { model: 'careful' } } };
    const { cases, setups } = (await sent).postDataJSON();
    expect(setups).toEqual([{ id: 'first', name: 'First', steps: [{ key: 'home' }] }]);
    expect(cases).toEqual([
      { saved_case: id, version: 1, settings: { retries: 2, autopilot } },
      { case: { name: 'Here', setup: 'first', steps: [{ tap: 'Pay' }] } },
    ]);
    await page.getByText('Earlier').first().waitFor();
  },
);

inBrowser('a viewer scrolls and searches a long batch by its number, and is offered no change', async () => {
  const { number } = await farm.client.batches.create({
    cases: Array.from({ length: 400 }, (_, at) => pause(`Order ${at + 1}.`)),
  });
  const { page } = await visitor(
    sandbox,
    farm,
    (await farm.client.createToken({ name: 'reader', role: 'viewer' })).token,
  );
  await page.goto(`/batch/?id=${number}`);
  await page.waitForURL(/id=[\da-f-]{36}/);
  await button(page, 'Order 1.').waitFor();
  await page.getByRole('group', { name: 'Items' }).press('End');
  await button(page, 'Order 400.').waitFor();
  expect(await page.getByRole('row').count()).toBeLessThan(40);
  await page.getByRole('main').getByRole('link', { name: 'Batches' }).click();
  await page.waitForURL('**/batches/');
  await page.goBack();
  await button(page, 'Order 400.').waitFor();
  await page.getByRole('searchbox').fill('order 217');
  await button(page, 'Order 217.').waitFor();
  expect(await page.getByRole('button', { name: /^(Start|Actions|Take out)/ }).count()).toBe(0);
});

inBrowser('the flaky and what triage labelled are filters, and a rerun takes another build', async () => {
  const { client, app, clubBuild, runBatch, phones } = await batchDesk(farm);
  const [good, bad] = [await clubBuild(), await clubBuild({ greeting: 'Hello' })];
  await client.saveCase({
    number: 'TC-1',
    case: { name: 'Greets', app, steps: [HOME, { expect: 'Welcome', timeout_ms: 50 }] },
  });
  await runBatch({ select: {}, build_id: good });
  const steps = [HOME, { tap: 'Visit' }, { expect: 'Visits: 2', timeout_ms: 1000 }];
  const settings = { retries: 1, device: { id: (await phones())[0]!.id } };
  const { id } = await runBatch({
    select: {},
    cases: [{ case: { name: 'Second visit', app, steps }, settings }],
    build_id: bad,
    triage: true,
  });

  const { page, faults } = await visitor(
    sandbox,
    farm,
    (await client.createToken({ name: 'ann', role: 'tester' })).token,
  );
  await page.goto(`/batch/?id=${id}`);
  await page.getByRole('row', { name: /Greets.*app regression/ }).waitFor();
  const found = await faults('batch-triage');
  for (const [count, kept, gone] of [
    ['1 flaky', 'Second visit', 'Greets'],
    ['1 app regression', 'Greets', 'Second visit'],
  ] as const) {
    await button(page, count).click();
    await page.getByRole('rowheader', { name: gone }).waitFor({ state: 'detached' });
    await page.getByRole('rowheader', { name: kept }).waitFor();
  }
  const dialog = await act(page, 'Run again');
  await dialog.getByRole('checkbox', { name: 'passed (1)' }).uncheck();
  await dialog.getByRole('combobox', { name: 'Build' }).click();
  await page.getByRole('option', { name: app }).last().click();
  await dialog.getByLabel('Name').fill('On the good build');
  found.push(...(await faults('batch-rerun')));
  await dialog.getByRole('button', { name: 'Run again' }).click();
  await page.getByText('1 of 1 ended').waitFor();
  expect(await batchOf(page, client)).toMatchObject({
    name: 'On the good build',
    build_id: good,
    totals: { passed: 1 },
  });
  expect(found).toEqual([]);
});
