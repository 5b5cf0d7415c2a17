import { afterEach, beforeEach, expect } from '@jest/globals';
import type { Page } from 'playwright-core';
import { Phone } from '#simulator';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { inBrowser } from './controls.ts';
import { visitor } from './visitor.ts';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

/** Opens the link that `up` printed, and counts every click from there on. */
async function firstVisit(farm: TestFarm) {
  const visit = await visitor(sandbox, farm, null);
  let clicks = 0;
  await visit.page.exposeFunction('clicked', () => clicks++);
  await visit.page.addInitScript("addEventListener('pointerdown', () => clicked(), true)");
  await visit.page.goto((await farm.process.prints(/Sign in to the dashboard: (\S+)/))[1]!);
  return { ...visit, clicks: () => clicks };
}

async function shownTask(page: Page, farm: TestFarm) {
  await page.waitForURL(/\/task\/\?id=/);
  const trace = await farm.ended({ id: new URL(page.url()).searchParams.get('id')! });
  await page.getByText(trace.verdict!, { exact: true }).first().waitFor();
  return trace;
}

inBrowser(
  'a first visit enrols the one emulator and passes a task on it, with no model and no app',
  async () => {
    const phone = new Phone({
      serial: 'emulator-5554',
      apps: [],
      props: { 'debug.tapfarm.pool': 'default' },
    });
    await attach(sandbox, [phone]);
    const farm = await startEmbedded(sandbox, []);
    await until('the device', async () => (await farm.client.devices()).devices[0]?.state === 'not_enrolled');

    const viewer = await visitor(
      sandbox,
      farm,
      (await farm.client.createToken({ name: 'v', role: 'viewer' })).token,
    );
    await viewer.page.goto('/');
    await viewer.page.getByText('Ask a tester').waitFor();
    const tester = await visitor(
      sandbox,
      farm,
      (await farm.client.createToken({ name: 't', role: 'tester' })).token,
    );
    await tester.page.goto('/');
    await tester.page.getByText('Ask a farm admin to enrol it').waitFor();
    await Promise.all([viewer.close(), tester.close()]);

    const { page, faults, clicks } = await firstVisit(farm);
    const run = page.getByRole('button', { name: 'Enrol it and run a first task' });
    await run.waitFor();
    expect(await faults('welcome')).toEqual([]);
    await run.click();
    const { verdict, reason, attempts } = await shownTask(page, farm);
    expect([verdict, reason]).toEqual(['passed', '3 steps done']);
    expect(attempts[0]!.steps.at(-1)!.screenshot_url).not.toBeNull();
    expect(clicks()).toBe(1);
  },
);

inBrowser('the demo has run its examples, and still offers a first task, once', async () => {
  const farm = await startEmbedded(sandbox, ['--demo', '--no-adb']);
  const { page, faults, clicks } = await firstVisit(farm);
  await page
    .getByRole('img', { name: /^Pass rate/ })
    .locator('svg')
    .first()
    .waitFor();
  expect(await faults('overview-demo')).toEqual([]);
  await page.getByRole('button', { name: 'Run a first task' }).dblclick();
  expect((await shownTask(page, farm)).verdict).toBe('passed');
  expect(clicks()).toBeLessThanOrEqual(3);
  expect((await farm.client.tasks({ text: 'First task' })).tasks).toHaveLength(1);
  await page.goto('/');
  await page.getByText(/devices in use/).waitFor();
  expect(await page.getByText('New here?').count()).toBe(0);
  await page.getByRole('combobox', { name: 'Folder' }).click();
  await page.getByRole('option', { name: 'Examples' }).click();
  // The first task is no case of that folder.
  await page.getByRole('link', { name: '4 passed' }).click();
  await page.waitForURL(/folder=Examples/);
  await page.goto('/cases/?folder=Examples');
  await page.getByRole('link', { name: 'Buy two kettles' }).click();
  await page.getByRole('tab', { name: 'Runs' }).click();
  await page.getByRole('table').getByText('passed').waitFor();
});

inBrowser('with no device, it says how to get one', async () => {
  const { page, faults } = await firstVisit(await startEmbedded(sandbox, ['--no-adb']));
  await page.getByText('tapfarm up --demo').waitFor();
  expect(await page.getByRole('button', { name: /first task/ }).count()).toBe(0);
  expect(await faults('welcome-no-device')).toEqual([]);
});
