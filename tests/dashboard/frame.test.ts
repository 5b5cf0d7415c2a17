import { afterAll, beforeAll, expect } from '@jest/globals';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { freePort } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { inBrowser } from './controls.ts';
import { visitor } from './visitor.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
let port: number;
beforeAll(async () => void (farm = await startEmbedded(sandbox, ['--no-adb'], (port = await freePort()))));
afterAll(() => sandbox.close());

inBrowser('the language and the theme are chosen by keyboard, and remembered', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  await page.goto('/tasks/');
  await page.getByRole('link', { name: 'Devices' }).waitFor();
  expect(await faults('frame')).toEqual([]);
  await page.getByRole('button', { name: 'Use the dark theme' }).press('Enter');
  await page.getByRole('button', { name: '中文' }).press('Enter');
  await page.reload();
  await page.getByRole('link', { name: '设备', exact: true }).waitFor();
  expect(
    await page.evaluate(
      '[document.documentElement.lang, document.documentElement.dataset.mantineColorScheme]',
    ),
  ).toEqual(['zh-CN', 'dark']);
});

inBrowser('a page says that the farm is away, and catches up by itself', async () => {
  const { page } = await visitor(sandbox, farm);
  await page.goto('/tasks/');
  await page.getByRole('link', { name: 'Devices' }).waitFor();
  await farm.process.stop('SIGKILL');
  await page.getByText('Reconnecting').waitFor();
  // The page is kept from the farm until the task is there, so no event tells of it.
  await page.route('**/api/**', (route) => route.abort());
  farm = await startEmbedded(sandbox, ['--no-adb'], port);
  await farm.client.submit({ case: { name: 'Made meanwhile', steps: [{ key: 'home' }] } });
  await page.unrouteAll();
  await page.getByRole('link', { name: 'Made meanwhile' }).waitFor();
  // The list's own retry may get through before the event stream's.
  await page.getByText('Reconnecting').waitFor({ state: 'detached' });
  expect(await page.getByRole('link', { name: 'Made meanwhile' }).count()).toBe(1);
});
