import { afterAll, beforeAll, expect } from '@jest/globals';
import type { Page } from 'playwright-core';
import { type Case, type Device, wordsKey } from '#contracts';
import { parseApp, Phone, serveAdbServer, shopApp } from '#simulator';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { literalModel } from '../support/literal-model.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { Sandbox } from '../support/sandbox.ts';
import { apkOf } from '../support/split-build.ts';
import { until } from '../support/until.ts';
import { APP } from '../support/workbench.ts';
import { button, download, inBrowser, numbers, pick, turnTab } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
const BOARD = 'com.example.board';
const board = parseApp({
  package: BOARD,
  label: 'Board',
  start: 'main',
  screens: { main: { body: [{ type: 'button', text: MARKUP, on_tap: [{ log: MARKUP }] }] } },
});
const phones = {
  shop: new Phone({ serial: 'shop', model: 'Pixel 8' }),
  board: new Phone({ serial: 'board', model: 'Galaxy A54', apiLevel: 33, apps: [board] }),
  real: new Phone({ serial: 'real', model: 'Redmi Note 12', apiLevel: 31, emulator: false }),
  locked: new Phone({ serial: 'locked', emulator: false }),
};
let farm: TestFarm;
let thinking: Promise<void> | undefined;

beforeAll(async () => {
  phones.locked.inject({ kind: 'unauthorized' });
  const adb = await serveAdbServer(Object.values(phones));
  const model = await startModelServer({
    brain: async (seen) => {
      await thinking;
      return literalModel(seen);
    },
  });
  for (const each of [adb, model, ...Object.values(phones)]) sandbox.defer(() => each.close());
  sandbox.env.ANDROID_ADB_SERVER_PORT = String(adb.port);
  const plugins = { http: { settings: { allowed_origins: [new URL(model.url).origin] } } };
  const config = sandbox.write('plugins.json', { plugins });
  farm = await startEmbedded(sandbox, ['--enrol-emulators', '--plugins', config]);
  await farm.client.model.set({ model: 'literal', base_url: model.url, api_key: 'a-key' });
  await farm.idle(2);
});
afterAll(() => sandbox.close());

const deviceOf = async (name: string) =>
  (await farm.client.devices()).devices.find(({ serial }) => serial === name)!;
const item = (page: Page, name: string) => page.getByRole('menuitem', { name, exact: true });
const steps = (page: Page) => page.getByRole('list', { name: 'Recorded steps' }).getByRole('listitem');

async function reserve(page: Page, { id }: Device, app: string) {
  await page.goto(`/device/?id=${id}`);
  await button(page, 'Reserve').click();
  await button(page, 'Launch an app').click();
  await item(page, app).click();
  await steps(page).getByText(app).waitFor();
  return (await farm.client.leases()).leases.find(({ device }) => device.id === id)!.id;
}

/** Moves the pointer to what says this on the phone, until the page names that very element. */
async function pointAt(page: Page, leaseId: string, words: string, selector: string = words) {
  await until(`the selector of ${words}`, async () => {
    const { width, height, elements } = await farm.client.live.elements(leaseId);
    const { bounds } = elements.findLast(({ text, hint }) => (text ?? hint) === words) ?? {};
    const box = await page.getByRole('application').boundingBox();
    if (!bounds || !box) return false;
    const [x, y] = [(bounds[0] + bounds[2]) / 2 / width, (bounds[1] + bounds[3]) / 2 / height];
    await page.mouse.move(box.x + x * box.width - 1, box.y + y * box.height);
    await page.mouse.move(box.x + x * box.width, box.y + y * box.height);
    return page.locator('code').filter({ hasText: selector }).first().isVisible();
  });
}

async function click(page: Page, options?: { button: 'right' }) {
  await Promise.all([page.mouse.down(options), page.mouse.up(options)]);
}

inBrowser(
  'a tester records by clicking, asserts, edits, replays and saves, and finds the exploration later',
  async () => {
    const { page, faults } = await visitor(sandbox, farm);
    const lease = await reserve(page, await deviceOf('shop'), SHOP);
    await pointAt(page, lease, 'Sign in');
    await click(page);
    await pointAt(page, lease, 'Email', 'email');
    await click(page);
    await page.keyboard.type('tester@example.com');
    await until('the text', () => phones.shop.state(SHOP).email === 'tester@example.com');
    await pointAt(page, lease, 'tester@example.com', 'email');
    await click(page, { button: 'right' });
    await item(page, 'Expect its value').click();
    await steps(page).getByText('expect { id: "email", value: "tester@example.com" }').waitFor();
    await button(page, 'Home').click();
    await steps(page).getByText('key "home"').waitFor();
    await button(page, `Delete step ${await steps(page).count()}`).click();

    const from = phones.shop.inputs.length;
    await button(page, 'Replay').click();
    await page.getByText('Replay passed').waitFor();
    expect(phones.shop.inputs.slice(from).find(({ kind }) => kind === 'tap')?.label).toBe('Sign in');
    expect(await faults('device')).toEqual([]);

    await button(page, 'Edit').click();
    await page.getByRole('dialog').getByText('tester@example.com').first().waitFor();
    await button(page, 'Apply').click();
    await button(page, 'Save as a case').click();
    await page.getByRole('textbox', { name: 'Name' }).fill(MARKUP);
    await button(page, 'Save').click();
    await page.getByText('Saved as a case').waitFor();
    await button(page, 'Release').click();
    await button(page, 'Reserve').waitFor();

    const [saved] = (await farm.client.cases()).cases;
    const text = await farm.client.exportCase(saved!.id);
    expect(text).toContain('tap: Sign in');
    expect(text).not.toMatch(/tap: \[|key: home/);
    const task = await farm.client.submit({ saved_case: saved!.id, device: { id: 'shop' } });
    expect((await farm.ended(task)).verdict).toBe('passed');

    await page.getByRole('link', { name: 'Explorations', exact: true }).click();
    await page.getByRole('link', { name: /^Exploration \d/ }).waitFor();
    expect(await faults('explorations')).toEqual([]);
    await page.getByRole('link', { name: /^Exploration \d/ }).click();
    await steps(page).first().waitFor();
    expect(await faults('exploration')).toEqual([]);
    await button(page, 'Delete').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await page.getByText('No explorations').waitFor();
  },
);

inBrowser("a second user is refused and watches, and a phone's markup stays text", async () => {
  const { token } = await farm.client.createToken({ name: 'second', role: 'tester' });
  const [first, second] = [await visitor(sandbox, farm), await visitor(sandbox, farm, token)];
  const device = await deviceOf('board');
  // The second page is kept from hearing of the reservation, as if both had clicked at once.
  await second.page.goto(`/device/?id=${device.id}`);
  await second.page.getByRole('img', { name: 'Live screen' }).waitFor();
  await second.page.route('**/api/v1/devices', (route) => route.abort());
  const { page } = first;
  const lease = await reserve(page, device, BOARD);
  await button(second.page, 'Reserve').click();
  await second.page.getByText('is busy').waitFor();
  await second.page.unrouteAll();
  await second.page.getByText('You are watching').waitFor();
  expect(await button(second.page, 'Reserve').isDisabled()).toBe(true);
  expect(await second.page.getByRole('application').count()).toBe(0);

  await second.page.getByRole('tab', { name: 'Logcat' }).click();
  await page.getByRole('tab', { name: 'Elements' }).click();
  await until('the line in the log', async () => {
    await page.getByRole('button', { name: MARKUP }).press('Enter');
    await item(page, 'Tap').press('Enter');
    await item(page, 'Tap').waitFor({ state: 'detached' });
    return second.page.getByRole('group', { name: 'Log lines' }).getByText(MARKUP).first().isVisible();
  });
  await pointAt(page, lease, MARKUP, '<b>Bold</b>');
  for (const each of [page, second.page]) expect(await each.locator('main b, main img').count()).toBe(0);
  expect(await second.faults('device-watched')).toEqual([]);
  expect(await first.faults('device-elements')).toEqual([]);

  await page.getByLabel('APK to install').setInputFiles({ name: 'app.apk', mimeType: '', buffer: apkOf() });
  await page.getByText('The build was installed').waitFor();
  expect(phones.board.device.packages.get(APP)).toBeDefined();
  // On the main line, tonight's schedule would install it.
  expect((await farm.client.builds.list()).builds).toMatchObject([{ branch: 'dashboard' }]);
});

inBrowser('a holder gives a goal, takes over, and lets it continue', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  const lease = await reserve(page, await deviceOf('shop'), SHOP);
  const thought = Promise.withResolvers<void>();
  thinking = thought.promise;
  await page.getByRole('tab', { name: 'Conversation' }).click();
  await page.getByRole('textbox', { name: 'Goal' }).fill('tap "Browse as guest"; expect "Search"');
  await button(page, 'Options').click();
  await button(page, 'Model').click();
  await page.getByLabel('Most steps for each goal').fill('40');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  await button(page, 'Start the goal').click();
  await page.getByText('The autopilot has the phone').waitFor();
  const { goal } = await farm.client.explorations.get(lease);
  expect((await farm.client.trace(goal!.id)).case.autopilot).toMatchObject({ max_steps: 40 });
  await button(page, 'Take over').click();
  await until('the pause', async () => (await farm.client.explorations.get(lease)).state !== 'running');
  thought.resolve();
  await page.getByRole('application').waitFor();
  await button(page, 'Continue').click();
  await page.getByRole('list', { name: 'Conversation' }).getByText('passed', { exact: true }).waitFor();
  expect(await faults('device-conversation')).toEqual([]);
  const found = await Promise.all(
    ['AS GUEST', 'kettle'].map((text) => farm.client.explorations.list({ text })),
  );
  expect(found.map(({ explorations }) => explorations.length)).toEqual([1, 0]);
  await button(page, 'Release').click();
  await button(page, 'Reserve').waitFor();
});

inBrowser(
  'a replay runs the teardown and the right kept steps, and claims no pass for what it left out',
  async () => {
    const { page } = await visitor(sandbox, farm);
    const lease = await reserve(page, await deviceOf('shop'), SHOP);
    const replayed = async (more: Partial<Case>, says: string) => {
      const content = { name: 'Draft', app: SHOP, start: 'clear', steps: [{ expect: 'Sign in' }], ...more };
      const draft = JSON.stringify({
        case: content,
        from: (await farm.client.explorations.get(lease)).entry_count + 1,
      });
      await page.evaluate(`sessionStorage.setItem('tapfarm-draft-${lease}', ${JSON.stringify(draft)})`);
      await page.reload();
      await button(page, 'Replay').click();
      await page.getByText(says).waitFor();
    };
    await replayed({ teardown: [{ expect: 'No such label', timeout_ms: 500 }] }, 'Replay failed');
    expect(await steps(page).getByRole('img', { name: 'Done' }).count()).toBe(1);
    await replayed({ setup: 'signed in' }, "without the case's setup");
    await replayed({ steps: [{ do: 'Sign in' }] }, 'Only a task can run');
    const keep = (words: string, label: string) => ({
      for: wordsKey('do', words, SHOP),
      steps: [{ tap: label }],
      postcondition: [{ expect: 'Welcome back' }],
    });
    const kept = [keep('Other words', 'No such label'), keep('Sign in', 'Sign in')];
    await replayed({ steps: [{ do: 'Sign in', kept }] }, 'Replay passed');
    const unmet = [{ ...kept[1]!, postcondition: [{ expect: 'No such label', timeout_ms: 500 }] }];
    await replayed({ steps: [{ do: 'Sign in', kept: unmet }] }, 'Replay failed');
    await farm.client.release(lease);
  },
);

inBrowser('steps that were under way when the page was read come into its recording', async () => {
  const { page } = await visitor(sandbox, farm);
  const lease = await reserve(page, await deviceOf('shop'), SHOP);
  const sending = page.request.post(`/api/v1/leases/${lease}/steps`, {
    data: { steps: [{ wait_for: 'Welcome back', tap: 'Password', timeout_ms: 45_000 }] },
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
    timeout: 0,
  });
  await until('their entry', async () => (await farm.client.explorations.get(lease)).entry_count === 2);
  await page.reload();
  await steps(page).getByText(SHOP).waitFor();
  await phones.shop.person.tap('Sign in');
  expect((await sending).ok()).toBe(true);
  await steps(page)
    .getByText(/password/i)
    .first()
    .waitFor();
  await farm.client.release(lease);
});

inBrowser('a tab that stays hidden stops keeping its reservation', async () => {
  const { page } = await visitor(sandbox, farm);
  let kept: string[] = [];
  page.on('websocket', (socket) =>
    socket
      .on(
        'framesent',
        ({ payload }) => (kept = (JSON.parse(String(payload)) as { leases?: string[] }).leases ?? kept),
      )
      .on('close', () => (kept = [])),
  );
  await page.clock.install();
  const lease = await reserve(page, await deviceOf('shop'), SHOP);
  await until('it to be kept', () => kept.includes(lease));
  await turnTab(page, 'hidden');
  await page.clock.fastForward('14:00');
  expect(kept).toEqual([lease]);
  await page.clock.fastForward('02:00');
  await until('it to be let go', () => kept.length === 0);
  await turnTab(page, 'visible');
  await until('it to be kept again', () => kept.includes(lease));
  await farm.client.release(lease);
});

inBrowser(
  'a tester who has typed a password sends an admin a link, replays it, and reruns the saved case',
  async () => {
    const { token } = await farm.client.createToken({ name: 'Typist', role: 'tester' });
    const { page, faults } = await visitor(sandbox, farm, token);
    const lease = await reserve(page, await deviceOf('shop'), SHOP);
    const typing = [{ tap: 'Sign in' }, { tap: 'Password', input: 'hunter-22' }];
    await page.request.post(`/api/v1/leases/${lease}/steps`, {
      data: { steps: typing },
      headers: { authorization: `Bearer ${token}` },
      failOnStatusCode: true,
    });
    await button(page, 'Choose a secret').waitFor();
    expect(await faults('device-password')).toEqual([]);
    await button(page, 'Choose a secret').click();
    await page.getByRole('dialog').getByLabel('Secret', { exact: true }).fill('SHOP_PASSWORD');
    const link = await page.getByLabel('Link for an admin').inputValue();
    expect(await faults('device-secret')).toEqual([]);
    await button(page, 'Use it').click();
    await page.getByText('The secret SHOP_PASSWORD has no value yet').waitFor();

    const admin = await visitor(sandbox, farm);
    await admin.page.goto(link);
    await admin.page.getByRole('dialog').getByLabel('Value').fill('hunter-23');
    await button(admin.page, 'Save').click();
    await admin.page.getByRole('cell', { name: 'SHOP_PASSWORD', exact: true }).waitFor();
    await admin.close();
    await button(page, 'Replay').click();
    await page.getByText('Replay passed').waitFor();
    expect(phones.shop.state(SHOP).password).toBe('hunter-23');
    await button(page, 'Release').click();
    await button(page, 'Reserve').waitFor();

    const { number } = await farm.client.explorations.save(lease, { name: 'Opens', to: 1 });
    await page.goto(`/exploration/?id=${lease}`);
    await button(page, `Actions: ${number}`).click();
    await item(page, 'Replay it as a task').click();
    await button(page, 'Run again').waitFor();
    await page.goBack();
    await page.getByRole('link', { name: 'Its last run' }).waitFor();
    expect(await faults('exploration-saved')).toEqual([]);
    const build = await farm.client.builds.upload(
      new Blob([Buffer.from(apkOf({ app: shopApp, versionCode: 7 }))]),
    );
    await button(page, `Actions: ${number}`).click();
    await item(page, 'Replay it on a build').click();
    await page.getByRole('combobox', { name: 'Build' }).click();
    await page.getByRole('option', { name: /\(7\)/ }).click();
    await button(page, 'Run it').click();
    await button(page, 'Run again').waitFor();
    expect((await farm.client.tasks()).tasks[0]).toMatchObject({
      build_id: build.id,
      saved_case: { number },
    });
    await page.goBack();
    await button(page, 'Make a batch of them').click();
    await page.getByRole('dialog').getByLabel('Name').fill('What was found');
    expect(await faults('exploration-gather')).toEqual([]);
    await button(page, 'Make a draft').click();
    await page.getByRole('heading', { name: 'What was found' }).waitFor();
  },
);

inBrowser(
  'a named exploration gives a case new versions, and one on the computer takes a goal with its plugins',
  async () => {
    const { page, faults } = await visitor(sandbox, farm);
    const begin = async (name: string) => {
      await page.goto('/explorations/');
      await button(page, 'New exploration').click();
      await page.getByRole('textbox', { name: 'Name', exact: true }).fill(name);
    };
    const saveOver = async (version: number, first?: () => Promise<void>) => {
      await button(page, 'Save as a case').click();
      await page.getByText('A new version of a case').click();
      await pick(page, 'Case', old.name);
      await page.getByText(`It follows version ${version - 1}`).waitFor();
      await first?.();
      await button(page, 'Save').click();
      await page.getByText(`Saved as version ${version}`).waitFor();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      return (await farm.client.case('OLD')).case;
    };
    const old = { name: 'Leaves', tags: ['smoke'] };
    await farm.client.saveCase({ number: 'OLD', case: { ...old, steps: [{ sleep: 1 }] } });
    await until('the phone', async () => (await deviceOf('shop')).state === 'idle');
    await begin(MARKUP);
    await pick(page, 'Device or pool', 'Pixel 8');
    expect(await faults('new-exploration')).toEqual([]);
    await button(page, 'Start').click();
    for (const key of ['Home', 'Back']) {
      await button(page, key).click();
      await steps(page).getByText(`key "${key}"`).waitFor();
    }
    await page.getByRole('main').getByText(MARKUP).waitFor();
    const part = await saveOver(2, async () => {
      await pick(page, 'Up to', 'key "home"');
      expect(await faults('exploration-save-version')).toEqual([]);
    });
    expect(part).toMatchObject({ ...old, steps: [{ key: 'home' }] });
    await button(page, 'Delete step 1').click();
    expect(await saveOver(3)).toMatchObject({ ...old, steps: [{ key: 'back' }] });
    await button(page, 'More keys').click();
    const picture = await download(item(page, 'Save a screenshot'));
    expect(picture.bytes.subarray(0, 2).toString('hex')).toBe('ffd8');
    await button(page, 'Release').click();
    await button(page, 'Reserve').waitFor();

    await button(page, 'Reserve with a name or plugins').click();
    await page.getByRole('textbox', { name: 'Name', exact: true }).fill('With a note');
    expect(await faults('device-reserve-with')).toEqual([]);
    await button(page, 'Start').click();
    await page.getByRole('main').getByText('With a note').waitFor();
    await page.getByRole('application').waitFor();
    await button(page, 'Release').click();
    await button(page, 'Reserve').waitFor();

    const thought = Promise.withResolvers<void>();
    thinking = thought.promise;
    await begin('Back office');
    await page.getByText('The computer alone').click();
    await pick(page, 'Plugins', 'http');
    await page.getByRole('textbox', { name: 'Name', exact: true }).click();
    expect(await faults('new-exploration-computer')).toEqual([]);
    await button(page, 'Start').click();
    await page.getByRole('textbox', { name: 'Goal', exact: true }).fill('Count the orders');
    await button(page, 'Start the goal').click();
    await page.getByText('The autopilot is at work').waitFor();
    expect(await faults('exploration-computer')).toEqual([]);
    const { id, name, goal } = await farm.client.explorations.get(
      new URL(page.url()).searchParams.get('id')!,
    );
    expect(name).toBe('Back office');
    expect((await farm.client.trace(goal!.id)).case).toMatchObject({
      execution_target: 'computer',
      plugins: { http: {} },
    });
    await button(page, 'End it').click();
    await page.getByRole('dialog').getByRole('button', { name: 'End it' }).click();
    await button(page, 'Delete').waitFor();
    expect((await farm.client.explorations.get(id)).state).toBe('ended');
    thought.resolve();
  },
);

inBrowser('the wall says how to mend a device, filters, and enrols, quarantines and restores', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  const tile = (name: string) => page.getByRole('article', { name, exact: true });
  await page.goto('/devices/');
  await tile('locked').getByText('accept the USB debugging prompt').waitFor();
  await button(page, 'Manage shop').click();
  await item(page, 'Quarantine').click();
  await page.getByRole('textbox', { name: 'Reason' }).fill('The battery is swollen');
  await button(page, 'Quarantine').click();
  await tile('shop').getByText('The battery is swollen').waitFor();
  await tile('shop').locator('canvas[aria-hidden=false]').waitFor();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await faults('wall')).toEqual([]);
  await tile('shop').getByRole('button', { name: 'Put back in service' }).click();
  await tile('shop').getByText('idle').waitFor();

  await tile('real').getByRole('button', { name: 'Enrol' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Enrol' }).click();
  await tile('real').locator('canvas[aria-hidden=false]').waitFor();
  expect((await deviceOf('real')).driver).toBe('shell');
  await page.getByRole('combobox', { name: 'Android version' }).selectOption('13');
  await page.waitForURL(/android=13/);
  await page.reload();
  await button(page, '中文').click();
  await tile('board').getByText('占用').first().or(tile('board').getByText('空闲')).first().waitFor();
  await numbers(page.getByRole('article'), 1);
  await tile('board').getByRole('link', { name: 'Galaxy A54' }).click();
  await page.getByRole('img', { name: '实时画面' }).waitFor();
  expect(await faults('device-chinese')).toEqual([]);
});
