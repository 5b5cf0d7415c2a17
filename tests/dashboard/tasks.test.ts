import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { readFlowText } from '#importers/text';
import { Phone, shopApp } from '#simulator';
import { browserPath } from '../support/browser.ts';
import { SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { leaseOnceFree } from '../support/lease.ts';
import { POOL } from '../support/library-desk.ts';
import { allText, literalModel, roleOf, stepsDone } from '../support/literal-model.ts';
import { type Seen, startModelServer } from '../support/model-server/index.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { apkOf } from '../support/split-build.ts';
import { until } from '../support/until.ts';
import { button, download, numbers, press, rewrite, says } from './controls.ts';
import { chosen, openTab, steps, withPromptScreenshots } from './task-page.ts';
import { closeVisitors, visitor } from './visitor.ts';

const SEARCH = 'tap "Browse as guest"; tap "Search"; type "kettle" in "Search products"; expect "2 results"';
const HINT = 'expect "Blue kettle"';

const sandbox = new Sandbox();
let farm: TestFarm;
let useModel: () => Promise<unknown>;
/** While set, the pilot thinks for ever after its first step, unless it has been guided. */
let stalling = false;

function brain(seen: Seen) {
  const said = allText(seen);
  const stalls = stalling && roleOf(seen) === 'pilot' && stepsDone(said) === 1 && !said.includes(HINT);
  return stalls ? new Promise<never>(() => {}) : literalModel(seen);
}

const visit = (token?: string) => visitor(sandbox, farm, token);
const shownId = (page: Page) => new URL(page.url()).searchParams.get('id')!;
async function more(page: Page, name: string) {
  await press(page, 'More actions');
  await page.getByRole('menuitem', { name }).click();
}

(browserPath ? describe : describe.skip)('tasks in the dashboard', () => {
  beforeAll(async () => {
    const server = await startModelServer({ brain, key: 'a-key' });
    sandbox.defer(() => server.close());
    useModel = () => farm.client.model.set({ model: 'first', base_url: server.url, api_key: 'a-key' });
    await attach(sandbox, [new Phone({ serial: 'one' })]);
    farm = await startEmbedded(sandbox);
    await farm.idle(1);
  });
  afterEach(closeVisitors);
  afterAll(() => sandbox.close());

  test("a goal is started once a model is set, and passes with the model's reasons and prompts", async () => {
    const { page, faults } = await visit();
    await withPromptScreenshots(page);
    await page.goto('/run/');
    await page.getByRole('link', { name: 'Set a model' }).waitFor();
    await page.getByLabel('Lowest API level').fill('99');
    await page.getByText('No device fits').waitFor();
    expect(await faults('run-obstacles')).toEqual([]);

    await useModel();
    await page.reload();
    await page.getByRole('textbox', { name: 'Goal' }).fill(SEARCH);
    await page.getByLabel('App to restart first').fill(SHOP);
    // It starts nothing, or the button would be gone.
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Start' }).dblclick();
    await page.getByText('2 results is shown').first().waitFor();
    await page.getByRole('button', { name: 'Run again' }).waitFor();
    expect((await farm.client.tasks()).tasks.map(({ verdict }) => verdict)).toEqual(['passed']);
    expect(await faults('task-passed')).toEqual([]);

    await steps(page)
      .getByRole('option', { name: /2\.2.*decided by the model.*tokens/ })
      .click();
    await says(page.getByRole('group', { name: 'Why the model chose it' }), 'tap "Search"');
    await page.locator('[data-mark=touch]').waitFor();
    await steps(page).getByRole('option', { name: 'input "kettle"' }).click();
    await page
      .getByRole('figure', { name: /^After/ })
      .locator('[data-mark=target]')
      .waitFor();
    await page.keyboard.press('ArrowUp');
    await openTab(page, 'Model');
    await says(page.getByRole('group', { name: 'Reply', exact: true }), 'tap \\"Search\\"');
    await says(page.getByRole('group', { name: /^Prompt/ }), 'Step 2.1: done');
    expect(await faults('task-model')).toEqual([]);

    await more(page, 'Save as a case');
    await page.getByLabel('Name').fill('Search for a kettle');
    await press(page, 'Save');
    await page.waitForURL(/\/case\//);
    await page.goto('/run/?from=case');
    await page.getByRole('combobox', { name: 'Case' }).fill('kettle');
    await page.getByRole('option', { name: 'Search for a kettle' }).click();
    await page.waitForURL(/[?&]case=/);
    await page.reload();
    await page.getByRole('link', { name: 'Open the case' }).waitFor();
    expect(await faults('run-case')).toEqual([]);
    await press(page, 'Start');
    await steps(page)
      .getByRole('option', { name: /2\.1.*replayed/ })
      .waitFor();
    expect((await farm.ended({ id: shownId(page) })).verdict).toBe('passed');
  });

  test('a task is guided, paused, released and resumed, then reviewed, kept, run again and deleted', async () => {
    await useModel();
    stalling = true;
    const task = await farm.submit([{ do: SEARCH }], {
      name: 'Steered',
      app: SHOP,
      replay: { kept: 'none' },
    });
    const { page, faults } = await visit();
    await page.goto(`/task/?id=${task.id}`);
    await chosen(page).getByText('2.1').waitFor();
    await page.getByRole('img', { name: 'Live screen' }).waitFor();
    expect(await faults('task-running')).toEqual([]);
    await press(page, 'Pause');
    await press(page, 'Let the device go');
    await farm.client.release((await leaseOnceFree(farm.client, { device: POOL })).id);
    await page.getByLabel('Tell the model something').fill(HINT);
    await press(page, 'Send');
    await page.getByRole('region', { name: 'Guidance' }).getByText('waiting').waitFor();
    await press(page, 'Resume');
    await press(page, 'Resume anyway');
    await page.getByText('taken up', { exact: true }).waitFor();
    await page.getByRole('tab', { name: 'Attempt 2 passed' }).waitFor();
    await openTab(page, 'Attempt 1');
    await page.getByText('Paused, and released').first().waitFor();
    await page.goBack();

    await more(page, 'Review');
    await page.getByRole('radio', { name: 'failed' }).check();
    await page.getByLabel('Reason').fill('The price is wrong');
    await press(page, 'Save');
    await page
      .getByRole('alert')
      .filter({ hasText: /The price is wrong.*The run itself: passed/ })
      .waitFor();
    await page.reload();
    await page.getByText('Reviewed by admin').waitFor();
    expect(await faults('task-reviewed')).toEqual([]);

    await more(page, 'Save as a favourite');
    await press(page, 'Save');
    await page.getByText('Saved', { exact: true }).waitFor();
    expect((await farm.client.favourites.list()).favourites).toMatchObject([{ name: 'Steered' }]);

    await press(page, 'Run again');
    await press(page, 'Cancel task');
    await press(page, 'Stop it');
    await page.getByRole('button', { name: 'Run again' }).waitFor();
    const again = await farm.client.task(shownId(page));
    expect(again).toMatchObject({ name: 'Steered', status: 'cancelled', number: task.number + 1 });
    const build = await farm.client.builds.upload(
      new Blob([Buffer.from(apkOf({ app: shopApp, versionCode: 7 }))]),
    );
    await more(page, 'Run on another build');
    await page.getByRole('combobox', { name: 'Build' }).click();
    await page.getByRole('option', { name: /\(7\)/ }).click();
    expect(await faults('task-build')).toEqual([]);
    await press(page, 'Run it');
    await press(page, 'Cancel task');
    await press(page, 'Stop it');
    await page.getByRole('button', { name: 'Run again' }).waitFor();
    expect((await farm.client.task(shownId(page))).build_id).toBe(build.id);
    await page.goBack();
    await page.waitForURL((url) => url.search.includes(again.id));
    await page.reload();
    await more(page, 'Delete');
    await press(page, 'Delete');
    await page.waitForURL(/\/tasks\/$/);
    await expect(farm.client.task(again.id)).rejects.toMatchObject({ status: 404 });
    stalling = false;
  });

  test('an older version and steps written in place are run, fit a small window, and become a version on a branch', async () => {
    const named = (name: string) => ({
      number: 'OLD',
      case: {
        name,
        tags: [name],
        limits: { task_ms: name.length * 100_000 },
        steps: [{ key: 'back' as const }],
      },
    });
    await farm.client.saveCase(named('Earlier'));
    await farm.client.saveCase(named('Later'));
    const { page, faults } = await visit();
    await page.goto('/run/?case=OLD');
    await page.getByRole('combobox', { name: 'Version' }).click();
    await page.getByRole('option', { name: 'Version 1' }).click();
    await page.getByText('Version 1, 1 step').waitFor();
    await press(page, 'Queue and recording');
    expect(await faults('run-version')).toEqual([]);
    await press(page, 'Start');
    await page.getByRole('heading', { name: 'Earlier' }).waitFor();
    // Saved over its case, an older version's task brings back neither its name, its tags nor its settings.
    const { id: older } = await farm.ended({ id: shownId(page) });
    expect(await farm.client.saveTask(older, { number: 'OLD' })).toMatchObject({
      ...named('Later'),
      changed: false,
    });

    await page.goto('/run/?from=steps');
    await page.getByText('key: home').waitFor();
    const paths = ['a/note.txt', 'b/note.txt'];
    const pushes = paths.map((from, at) => ({ push: { from, to: `/sdcard/note-${at}.txt` } }));
    await rewrite(
      page.getByRole('textbox', { name: 'Case', exact: true }),
      JSON.stringify({ name: 'Notes', steps: [...pushes, { key: 'home' }] }),
    );
    for (const path of paths) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Attach a file')]);
      await chooser.setFiles({ name: 'note.txt', mimeType: 'text/plain', buffer: Buffer.from(path) });
      await page.getByRole('button', { name: `Remove ${path}` }).waitFor();
    }
    expect(await faults('run-steps')).toEqual([]);
    await press(page, 'Start');
    await page.getByRole('button', { name: 'Run again' }).waitFor();
    await page.setViewportSize({ width: 1366, height: 680 });
    await until('the picture to fit', async () => {
      const box = await page.getByRole('figure').last().boundingBox();
      return box && box.y + box.height <= 680;
    });

    const task = shownId(page);
    expect((await farm.ended({ id: task })).verdict).toBe('passed');
    await more(page, 'Save as a case');
    await page.getByText('A new version of a case').click();
    await page.getByRole('combobox', { name: 'Case' }).click();
    await page.getByRole('option', { name: 'OLD · Later' }).click();
    await page.getByRole('combobox', { name: 'Branch' }).fill('trial');
    await page.getByRole('textbox', { name: 'Note' }).fill('From the home screen');
    await page.getByText('It follows version 2, saved on main').waitFor();
    expect(await faults('task-save-version')).toEqual([]);
    await press(page, 'Save');
    await page.waitForURL(/\/case\/.*branch=trial.*to=3/);
    expect(await farm.client.case('OLD', { branch: 'trial' })).toMatchObject({
      case: {
        ...named('Later').case,
        steps: [...pushes, { key: 'home' }],
        files: { 'b/note.txt': expect.any(String) },
      },
      version: { number: 3, parent: 2, note: 'From the home screen', task_id: task },
    });
    expect((await farm.client.case('OLD')).version.number).toBe(2);
    // Exact steps include the teardown that they ran.
    const tidy = { name: 'Tidy', tags: ['smoke'], steps: [{ key: 'back' as const }] };
    await farm.client.saveCase({ number: 'TIDY', case: { ...tidy, teardown: [{ key: 'home' }] } });
    const taped = await farm.ended(
      await farm.client.submit({ saved_case: 'TIDY', tape: true, device: POOL }),
    );
    const { case: exact } = await farm.client.saveTask(taped.id, { number: 'TIDY', exact: true });
    expect(exact).toMatchObject({ ...tidy, steps: [{ key: 'back' }, { key: 'home' }] });
    expect(exact.teardown).toBeUndefined();
    // Each line gets a case of its own.
    await farm.client.saveTask(task, { branch: 'trial' });
    expect((await farm.client.saveTask(task)).version.branch).toBe('main');
  });

  test('a viewer searches the history, opens a task by its number, takes its case, and is offered no change', async () => {
    const { token } = await farm.client.createToken({ name: 'reader', role: 'viewer' });
    const blocked = await farm.submit([{ key: 'home' }], {
      name: 'Nowhere to run',
      device: { pool: 'tablets' },
    });
    const { page, faults } = await visit(token);
    await page.goto('/tasks/');
    await page.getByRole('link', { name: blocked.name }).waitFor();
    expect(await faults('tasks')).toEqual([]);
    await page.getByRole('searchbox').fill('nowhere');
    await page.waitForURL(/text=nowhere/);
    await press(page, 'Filters');
    await page.getByLabel('Healed').selectOption('true');
    await page.getByText('No task matches').waitFor();
    expect(await faults('tasks-filtered')).toEqual([]);
    await press(page, 'Remove the filter Healed');
    await page.getByRole('link', { name: blocked.name }).click();

    await page.getByRole('button', { name: 'Export' }).waitFor();
    expect(await page.getByRole('button', { name: /Run again|More actions/ }).count()).toBe(0);
    expect(await faults('task-blocked')).toEqual([]);
    await page.getByRole('link', { name: 'Tasks that ended the same way' }).click();
    await page.getByText(/^Cause: The pool "tablets"/).waitFor();
    await numbers(page.getByRole('row'), 2);

    await page.goto('/');
    await page.getByRole('searchbox').fill(`#${blocked.number}`);
    await page.keyboard.press('Enter');
    await press(page, 'Its steps and settings');
    await page.getByRole('dialog').getByText('pool: tablets').waitFor();
    expect(await faults('task-case')).toEqual([]);
    const file = await download(button(page, 'Download as a flow file'));
    expect(readFlowText(file.text, 'case').case).toEqual((await farm.client.trace(blocked.id)).case);
    await page.goto('/task/?id=9999');
    await page.getByText('There is no task 9999.', { exact: true }).waitFor();
  });
});
