import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import type { Step, Trace } from '#contracts';
import { buildApk, Phone } from '#simulator';
import { call, startOffice, writeConfig } from '../plugins/plugin-farm.ts';
import { browserPath } from '../support/browser.ts';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { basket, POOL } from '../support/library-desk.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { APP, app, button, text } from '../support/workbench.ts';
import { download, press, says } from './controls.ts';
import { chosen, openTab, steps, withPromptScreenshots } from './task-page.ts';
import { closeVisitors, MARKUP, visitor } from './visitor.ts';

const TILL = app({
  basket: {
    title: 'Basket',
    body: [text('Blue kettle'), button('Pay', { log: 'card declined: 402', go: 'declined' }, { id: 'pay' })],
  },
  declined: { title: 'Sorry 😞', body: [text(MARKUP, { id: 'message' })] },
});

interface Player {
  currentTime: number;
  readyState: number;
}

const sandbox = new Sandbox();
let farm: TestFarm;
let office: string;
const visit = () => visitor(sandbox, farm);
const buildOf = async (built: typeof TILL) =>
  (await farm.client.builds.upload(new Blob([new Uint8Array(buildApk({ app: built, versionCode: 1 }))]))).id;

(browserPath ? describe : describe.skip)('a trace in the dashboard', () => {
  beforeAll(async () => {
    office = (await startOffice(sandbox, () => 1)).origin;
    await attach(sandbox, [new Phone({ serial: 'one' })]);
    farm = await startEmbedded(sandbox, [
      '--enrol-emulators',
      '--plugins',
      writeConfig(sandbox, office).file,
    ]);
    await farm.idle(1);
  });
  afterEach(closeVisitors);
  afterAll(() => sandbox.close());

  let declined: Promise<Trace> | undefined;
  const failedTask = async () => {
    const flow: Step[] = [
      { sleep: 1000 },
      { tap: 'Pay' },
      { expect: 'Paid in full', timeout_ms: 1500 },
      { key: 'back' },
    ];
    const build = await buildOf(TILL);
    return (declined ??= farm
      .submit(flow, { name: MARKUP, app: APP, video: true }, { build_id: build })
      .then((task) => farm.ended(task)));
  };

  test('a failure opens at its step, with its cause, its screens and its tree, all as text', async () => {
    await failedTask();
    const { page, faults } = await visit();
    await withPromptScreenshots(page);
    await page.goto('/tasks/?verdict=failed');
    await page.getByRole('link', { name: MARKUP }).click();

    await page.getByRole('heading', { name: MARKUP }).waitFor();
    await page.getByRole('alert').filter({ hasText: 'Step 4 (expect "Paid in full")' }).waitFor();
    await says(chosen(page), 'expect "Paid in full"');
    await says(page.getByRole('group', { name: 'On the screen' }), MARKUP);
    expect(await faults('task-failed')).toEqual([]);

    await openTab(page, 'UI tree');
    await page.getByRole('option', { name: 'Sorry 😞' }).waitFor();
    await page.getByRole('option', { name: MARKUP }).click();
    const outline = (await page.locator('[data-mark=element]').first().boundingBox())!;
    await page.getByRole('option', { name: 'Sorry 😞' }).click();
    await page.mouse.click(outline.x + outline.width / 2, outline.y + outline.height / 2);
    await says(page.getByRole('group', { name: 'Attributes' }), `text=${MARKUP}`);
    expect(await faults('task-tree')).toEqual([]);
    expect([await page.locator('img[src=x]').count(), await page.title()]).toEqual([
      0,
      `${MARKUP} · Tapfarm`,
    ]);

    await openTab(page, 'Step');
    await page.keyboard.press('ArrowUp');
    await page
      .getByRole('figure', { name: /^Before/ })
      .locator('[data-mark=touch]')
      .waitFor();
    await page
      .getByRole('figure', { name: /^After/ })
      .getByAltText('Screenshot of step 4')
      .waitFor();
    await press(page, '中文');
    await page.getByRole('button', { name: '跳到失败处' }).waitFor();
    expect(await faults('task-chinese')).toEqual([]);
  });

  test('the log and the video are tied to the step, and can be downloaded', async () => {
    const task = await failedTask();
    const { page, faults } = await visit();
    await page.goto(`/task/?id=${task.id}&step=4&view=logcat`);
    await page.getByText('No lines here').waitFor();
    await page.getByText('Whole attempt').click();
    await page.getByText('card declined: 402').waitFor();
    await page.getByText('This step').click();
    await steps(page).getByRole('option', { name: 'tap "Pay"' }).click();
    await page.getByText('card declined: 402').waitFor();
    expect(await faults('task-logcat')).toEqual([]);

    await openTab(page, 'Video');
    await press(page, 'Go to the failure');
    const [, sleep, , failure] = task.attempts[0]!.cuts;
    const video = page.getByLabel('Video of the attempt');
    const windsTo = (ms: number) =>
      until('the video', () =>
        video.evaluate(
          ({ currentTime, readyState }: Player, to) =>
            readyState > 1 && Math.abs(currentTime * 1000 - to) < 10,
          ms,
        ),
      );
    await windsTo(failure!.start_ms);
    expect(await faults('task-video')).toEqual([]);
    await video.evaluate((player: Player, ms) => void (player.currentTime = ms / 1000), sleep!.end_ms - 100);
    await chosen(page).getByText('sleep 1000').waitFor();

    await openTab(page, 'Files');
    const log = await download(page.getByRole('link', { name: 'logcat.txt', exact: true }));
    expect(log.text).toContain('card declined: 402');
    expect(await faults('task-files')).toEqual([]);
    await page.getByRole('link', { name: /^step-.*\.webm$/ }).waitFor();
    await press(page, 'Share a link: logcat.txt');
    await press(page, 'Make the link');
    const link = await page.getByRole('dialog').locator('pre').innerText();
    expect(await (await fetch(link)).text()).toContain('card declined: 402');
    await press(page, 'Close');
  });

  test('a healed step shows its change, and links to its patch', async () => {
    const flow = [{ launch: APP }, { tap: 'Pay' }, { expect: 'Paid in full' }];
    const first = await farm.ended(
      await farm.submit(flow, { name: 'Pay' }, { tape: true, build_id: await buildOf(basket()) }),
    );
    await farm.client.saveTask(first.id, { exact: true, number: 'TC-1' });
    const task = await farm.ended(
      await farm.client.submit({
        saved_case: 'TC-1',
        device: POOL,
        build_id: await buildOf(basket({ pay: 'Pay now' })),
      }),
    );
    const { page, faults } = await visit();
    await page.goto(`/task/?id=${task.id}`);
    await steps(page).getByRole('option', { name: 'healed' }).click();
    await says(page.getByRole('group', { name: 'How it was healed' }), '+ tap "Pay now"');
    await page.getByRole('link', { name: /^Patch \d/ }).waitFor();
    await page.getByRole('link', { name: 'Case TC-1, version 1' }).waitFor();
    expect(await faults('task-healed')).toEqual([]);

    const rerun = () => farm.client.rerun(task.id, { request_id: 'twice' });
    const [again, repeat] = [await rerun(), await rerun()];
    expect(again).toMatchObject({
      id: repeat.id,
      saved_case: task.saved_case,
      build_id: task.build_id,
      pool: 'simulated',
    });
    expect(again.id).not.toBe(task.id);
  });

  test('a case runs on the computer alone, and its output is labelled by source', async () => {
    const flow = [
      call('computer.open', { url: `${office}/orders` }),
      call('computer.observe'),
      call('http.get', { url: `${office}/api/orders` }),
    ];
    await farm.client.saveCase({
      number: 'TC-2',
      case: { name: 'Back office', plugins: { computer: {}, http: {} }, steps: flow },
    });
    const { page, faults } = await visit();
    await page.goto('/run/?case=TC-2');
    await page.getByText('The computer alone').click();
    await press(page, 'Start');
    await page.getByRole('button', { name: 'Run again' }).waitFor();
    await says(page.getByRole('group', { name: /Output from .* the plugin http/ }), 'paid');
    await steps(page).getByRole('option', { name: 'computer.observe' }).click();
    await page.getByRole('group', { name: /Output from .* the plugin computer/ }).waitFor();
    expect(await faults('task-computer')).toEqual([]);
  });
});
