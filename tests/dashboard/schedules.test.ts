import { afterAll, beforeAll, expect } from '@jest/globals';
import { Phone } from '#simulator';
import { pause } from '../support/batch-desk.ts';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { inBrowser, press } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
const device = { pool: 'simulated' };
let farm: TestFarm;
beforeAll(async () => {
  await attach(sandbox, [new Phone({ serial: 'one' })]);
  farm = await startEmbedded(sandbox);
  await farm.client.saveCase({ number: 'TC-1', folder: 'Shop', ...pause('Sign in', 1, { device }) });
  await farm.idle(1);
  // Whatever is submitted waits.
  await farm.client.lease({ device, idle_ms: 1_800_000 });
});
afterAll(() => sandbox.close());

inBrowser('the queue says why each task waits, in both languages', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  const found: string[] = [];
  await page.goto('/queue/');
  await page.getByText('Nothing runs or waits').waitFor();
  const first = await farm.client.submit({ ...pause(MARKUP), device });
  await farm.client.submit({ ...pause('Checkout'), device });
  const batch = await farm.client.batches.create({
    name: 'Release',
    start: true,
    settings: { device },
    cases: ['A', 'B', 'C', 'D', 'E'].map((name) => pause(`Search ${name}`)),
  });
  const why = (name: string, text: string) =>
    page.getByRole('row').filter({ hasText: name }).getByRole('cell', { name: text, exact: true }).waitFor();
  await why(MARKUP, 'It is next, and every device that fits is busy');
  await why('Checkout', '1 ahead of it for the devices that fit');
  await why('Search A', '2 ahead of it for the devices that fit');
  await farm.client.batches.pause(batch.id);
  await why('Search A', 'Its batch is paused or stopping');
  await why('Release', '2');
  found.push(...(await faults('queue')));

  await page.getByRole('button', { name: `Cancel task #${first.number}` }).click();
  await page.getByRole('button', { name: 'Cancel the task' }).click();
  await page.getByRole('button', { name: '中文' }).click();
  await why('Checkout', '排在首位，但符合条件的设备都在使用中');
  expect((await farm.client.task(first.id)).status).toBe('cancelled');
  expect(found).toEqual([]);
});

inBrowser('a schedule is made with its next firings in view, run, paused, changed and deleted', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  const found: string[] = [];
  const name = `Nightly ${MARKUP}`;
  const main = page.getByRole('main');
  const choose = async (label: string, option: string) => {
    await page.getByRole('combobox', { name: label }).click();
    await page.getByRole('option', { name: option, exact: true }).click();
  };
  const firings = page.getByRole('list', { name: 'Next firings' }).locator('time');
  await page.goto('/schedules/');
  await page.getByRole('link', { name: 'New schedule' }).last().click();
  await main.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
  // The default pool is empty, so as it stands every firing would be blocked.
  await page.getByRole('button', { name: 'Use the pool simulated' }).waitFor();
  const cron = page.getByRole('textbox', { name: 'Cron' });
  await cron.fill('* * * * *');
  await page.getByText('It fires too often').waitFor();
  expect(await firings.count()).toBe(0);
  await choose('Repeat', 'Every week');
  await page.getByLabel('At', { exact: true }).fill('03:30');
  await choose('Time zone', 'Asia/Shanghai');
  await choose('If its last batch', 'Skip this firing');
  expect(await cron.inputValue()).toBe('30 3 * * 1');
  await page.locator('time[datetime$="T19:30:00.000Z"]').nth(4).waitFor();
  expect(await firings.first().textContent()).toMatch(/^Mon.*03:30$/);
  found.push(...(await faults('schedule-form')));
  await press(main, 'Save');

  await page.getByText('Every Monday at 03:30 · Asia/Shanghai').waitFor();
  const { next } = await farm.client.schedules.get(name);
  expect(await Promise.all((await firings.all()).map((each) => each.getAttribute('datetime')))).toEqual(next);
  await press(main, 'Run now');
  await page.getByText('0 of 1 ended').waitFor();
  await main.getByRole('link', { name: `Schedule: ${name}` }).click();
  await press(main, 'Run now');
  await page.getByRole('table', { name: 'Past firings' }).getByText('skipped', { exact: true }).waitFor();
  await page.getByText('That did not work').waitFor();
  await page.getByRole('alert').getByRole('button', { name: 'Close' }).click();
  found.push(...(await faults('schedule')));
  await press(main, 'Pause');
  await page.getByText('None while it is paused').waitFor();

  // What is not edited stays as it was.
  const batch = { name: 'Its own', cases: [{ saved_case: 'TC-1', settings: { retries: 2 } }] };
  await farm.client.schedules.change(name, { batch });
  await main.getByRole('link', { name: 'Edit' }).click();
  await cron.fill('0 */6 * * *');
  await choose('If the farm was down', '1 hour');
  // Someone else changes the same setting, and another.
  await farm.client.schedules.change(name, { cron: '0 1 * * *', overlap: 'allow' });
  // Unless the page has heard of it by now.
  await main.getByRole('button', { name: 'Save' }).dispatchEvent('click');
  await page.getByRole('group', { name: 'What has changed' }).getByText('0 1 * * *').waitFor();
  found.push(...(await faults('schedule-conflict')));
  expect((await farm.client.schedules.get(name)).cron).toBe('0 1 * * *');
  await press(main, 'Go on with mine, without these changes');
  await press(main, 'Save');
  await page.getByText('0 */6 * * * · Asia/Shanghai').waitFor();
  expect(await farm.client.schedules.get(name)).toMatchObject({
    batch,
    overlap: 'allow',
    paused: true,
    catch_up_ms: 3_600_000,
  });

  await main.getByRole('link', { name: 'Schedules' }).click();
  await page.getByRole('table', { name: 'Schedules' }).waitFor();
  found.push(...(await faults('schedules')));
  await press(main, `Actions for ${name}`);
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No schedules yet').waitFor();
  expect(found).toEqual([]);
});
