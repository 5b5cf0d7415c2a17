import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from '@jest/globals';
import { Phone } from '#simulator';
import { signedBy, startChatServices } from '../support/chat-services.ts';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { literalModel } from '../support/literal-model.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { apkOf } from '../support/split-build.ts';
import { until } from '../support/until.ts';
import { button, download, inBrowser, turnTab } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
const phone = new Phone({ serial: 'one' });
let farm: TestFarm;
beforeAll(async () => {
  const plugins = join(sandbox.home, 'plugins.yaml');
  writeFileSync(plugins, 'plugins: { http: { settings: { allowed_origins: ["https://api.shop.test"] } } }');
  await attach(sandbox, [phone]);
  farm = await startEmbedded(sandbox, ['--enrol-emulators', '--plugins', plugins]);
  await farm.idle(1);
});
afterAll(() => sandbox.close());

async function open(path: string, token?: string) {
  const visit = await visitor(sandbox, farm, token);
  await visit.page.goto(`/settings/${path}`);
  const press = (name: string) => button(visit.page, name).last().click();
  const choose = async (row: string, name: string) => {
    await press(`Actions: ${row}`);
    await visit.page.getByRole('menuitem', { name }).click();
  };
  return { ...visit, press, choose };
}

inBrowser('a model is set and tested, and its key is neither shown again nor sent elsewhere', async () => {
  const model = await startModelServer({ brain: literalModel, key: 'the-right-key' });
  sandbox.defer(() => model.close());
  const { page, faults, press } = await open('');
  await page.getByLabel('Model name').first().fill('first');
  await page.getByLabel('Address').fill(model.url);
  await page.getByLabel('API key').fill('a-wrong-key');
  await press('Save and test');
  await page.getByRole('region', { name: 'The test found a problem' }).waitFor();

  await page.getByLabel('API key').fill('the-right-key');
  await press('Prices');
  await page.getByLabel('Input', { exact: true }).pressSequentially('0.25');
  await page.getByLabel('Output').fill('2');
  await press('Save and test');
  await page.getByRole('region', { name: 'The model works' }).getByText('first calls tools').waitFor();
  expect(await page.getByLabel('API key').inputValue()).toBe('');
  expect(await page.content()).not.toContain('the-right-key');
  expect((await farm.client.model.get()).settings).toEqual({
    model: 'first',
    base_url: model.url,
    prices: { first: { input: 0.25, output: 2 } },
  });
  await page.getByRole('heading', { name: 'The model works' }).hover();
  expect(await faults('settings-model')).toEqual([]);

  await page.getByLabel('Address').fill(`${model.url}/other`);
  await page.getByText('The stored key is not sent to a new address').waitFor();
  await page.getByLabel('Remove the stored key').check();
  await press('Save');
  await until('the key to go', async () => !(await farm.client.model.get()).has_key);
});

inBrowser(
  'a secret is set and deleted, and a build is uploaded and taken to a task and a batch',
  async () => {
    const { page, faults, press, choose } = await open('secrets/');
    await press('Add a secret');
    await page.getByLabel('Name').fill('PASSWORD');
    await page.getByLabel('Value').fill('abc');
    await press('Save');
    await page.getByText('Use at least 4 characters').waitFor();
    await page.getByLabel('Value').fill('open sesame');
    await press('Save');
    await page.getByText('${secrets.PASSWORD}').waitFor();
    expect(await page.content()).not.toContain('sesame');
    expect(await faults('settings-secrets')).toEqual([]);
    await choose('PASSWORD', 'Delete');
    await press('Delete');
    await page.getByText('No secrets yet').waitFor();

    await page.getByRole('link', { name: 'Builds' }).click();
    await press('Upload a build');
    const upload = async (buffer: Buffer) => {
      await page
        .getByLabel('Build file')
        .setInputFiles({ name: 'app.apk', mimeType: 'application/octet-stream', buffer });
      await page.getByRole('dialog').getByText('app.apk').waitFor();
      await press('Upload');
    };
    await upload(Buffer.from('not an APK'));
    await page.getByRole('dialog').getByRole('alert').waitFor();
    await page.getByRole('dialog').getByLabel('Branch').fill('release/2.4');
    expect(await faults('settings-build-upload')).toEqual([]);
    await upload(Buffer.from(apkOf()));
    await page.getByRole('cell', { name: 'release/2.4', exact: true }).waitFor();
    expect((await farm.client.builds.list()).builds).toMatchObject([
      { branch: 'release/2.4', version_code: 5 },
    ]);
    await page.getByRole('switch', { name: 'May uninstall: simulated' }).press('Space');
    await press('Allow');
    await page.getByRole('switch', { name: 'May uninstall: simulated', checked: true }).waitFor();
    expect(await faults('settings-builds')).toEqual([]);
    await farm.client.saveCase({ case: { name: 'Goes home', steps: [{ key: 'home' }] } });
    const runOnIt = async (name: string) => {
      await page.goto('/settings/builds/');
      await page.getByRole('button', { name: /^Actions/ }).click();
      await page.getByRole('menuitem', { name }).click();
      const build = page.getByRole('combobox', { name: 'Build' });
      await until('the build to be chosen', async () =>
        (await build.inputValue()).includes('(5) · release/2.4'),
      );
    };
    await runOnIt('Run a task on it');
    await page.getByText('A saved case', { exact: true }).click();
    await page.getByRole('combobox', { name: 'Case' }).click();
    await page.getByRole('option', { name: /Goes home/ }).click();
    expect(await page.getByRole('combobox', { name: 'Branch' }).inputValue()).toBe('release/2.4');
    await runOnIt('Run a batch on it');
    expect(await page.getByRole('textbox', { name: 'Branch' }).inputValue()).toBe('release/2.4');
  },
);

inBrowser('a webhook gets a signed test message, and one that failed is sent again', async () => {
  const chats = await startChatServices();
  sandbox.defer(() => chats.close());
  const { page, faults, press, choose } = await open('notifications/');
  await press('Add a channel');
  await page.getByLabel('Name').fill(MARKUP);
  await page.getByLabel('URL').fill(chats.url('webhook', 'gate'));
  expect(await faults('settings-channel')).toEqual([]);
  await press('Save');
  const secret = await page.getByText(/^whsec_/).innerText();
  await press('Close');

  chats.fail('gate', (response) => response.writeHead(503).end());
  await press('Send a test');
  await page.getByRole('alert').getByText(/503/).waitFor();
  await press('Send again');
  await page.getByRole('cell', { name: 'delivered' }).waitFor();
  expect(chats.got('gate').map((got) => signedBy(secret, got))).toEqual([true, true]);
  await choose(MARKUP, 'Edit');
  await page.getByLabel('Hears of').selectOption('failure');
  await press('Save');
  await page.getByRole('cell', { name: 'Failures only' }).waitFor();
  await press('Send a test');
  await page.getByText('took the test message').waitFor();
  expect(signedBy(secret, chats.got('gate')[2]!)).toBe(true);
  expect(await faults('settings-notifications')).toEqual([]);

  const steps = [{ expect: 'Nowhere', timeout_ms: 1 }];
  const batch = await farm.client.batches.create({
    name: 'Nightly',
    cases: [{ case: { name: 'Fails', steps }, settings: { device: { id: 'one' } } }],
    start: true,
  });
  await page.getByRole('link', { name: `Batch ${batch.number}: Nightly` }).click();
  await press('Actions');
  await page.getByRole('menuitem', { name: 'Its notifications' }).click();
  await page.getByRole('link', { name: `Batch ${batch.number}: Nightly` }).waitFor();
  expect(await page.getByText('Test message', { exact: true }).count()).toBe(0);
  expect(await faults('settings-deliveries')).toEqual([]);
  await page.getByRole('textbox', { name: 'Batch' }).clear();
  await page.getByText('Test message', { exact: true }).first().waitFor();
});

inBrowser("defaults save what was edited, and leave another's change alone", async () => {
  await farm.client.defaults.change({ limits: { command_ms: 5000 } });
  const { page, faults, press } = await open('defaults/');
  await page.getByRole('button', { name: /Time-outs/ }).click();
  await page.getByLabel('An attempt, in seconds').fill('600');
  await page.getByLabel('An ADB command, in seconds').fill('');
  await farm.client.defaults.change({ limits: { pause_ms: 60_000 }, video: true });
  await press('Save');
  await page.getByText('Saved', { exact: true }).waitFor();
  expect((await farm.client.defaults.get()).defaults).toEqual({
    limits: { task_ms: 600_000, pause_ms: 60_000 },
    video: true,
  });
  expect(await faults('settings-defaults')).toEqual([]);
});

inBrowser(
  "a new host's command has its token, plugins are listed, and a dead server is repaired",
  async () => {
    const { page, faults, press } = await open('hosts/');
    await press('Add a host');
    await page.getByLabel('Name').fill('rack-2');
    await press('Add');
    expect(await page.getByText(/tapfarm agent$/).innerText()).toMatch(
      new RegExp(`^TAPFARM_URL=${farm.url} TAPFARM_TOKEN=[\\w-]{20,} `),
    );
    expect(await faults('settings-host-command')).toEqual([]);
    await press('Close');
    await page.getByRole('row', { name: /rack-2 not connected/ }).waitFor();
    expect(await faults('settings-hosts')).toEqual([]);

    await page.getByRole('link', { name: 'Plugins' }).click();
    await page.getByRole('button', { name: /^http/ }).click();
    await page.getByText('http.get', { exact: true }).waitFor();
    expect(await faults('settings-plugins')).toEqual([]);

    await farm.ended(await farm.submit([{ key: 'home' }]));
    const [device] = await farm.idle(1);
    phone.inject({ kind: 'server-crash' });
    await until('the fault', async () =>
      (await farm.client.diagnose()).checks.some((each) => each.repairable),
    );
    await page.getByRole('link', { name: 'Diagnosis' }).click();
    await page.getByRole('region', { name: 'Needs attention' }).getByText('Host rack-2').waitFor();
    expect(await faults('settings-diagnosis')).toEqual([]);
    // A tab that comes back to the front reads its page again, but asks no device anew.
    const asked: string[] = [];
    page.on('request', (request) => asked.push(new URL(request.url()).pathname));
    await Promise.all([page.waitForEvent('requestfailed'), turnTab(page, 'hidden')]);
    await Promise.all([page.waitForResponse('**/api/v1/inbox'), turnTab(page, 'visible')]);
    expect(asked).toContain('/api/v1/events');
    expect(asked).not.toContain('/api/v1/diagnosis');
    await page.goto(`/settings/diagnosis/?device=${device!.id}`);
    await page
      .getByRole('region', { name: 'Needs attention' })
      .getByText(/^Device /)
      .waitFor();
    expect(await page.getByText('Host rack-2').count()).toBe(0);
    expect(await faults('device-diagnosis')).toEqual([]);
    await press('Repair');
    await page.getByText('Started its on-device server again').waitFor();
    const address = page.url();
    await page.getByRole('main').getByRole('link', { name: device!.model! }).click();
    await page.getByRole('link', { name: 'Diagnose it' }).click();
    await page.waitForURL(address);
  },
);

inBrowser("a farm admin tries the drivers on a device, and saves the device's answers", async () => {
  const [device] = await farm.idle(1);
  const { page, faults, press } = await open('');
  await page.goto('/devices/');
  await press(`Manage ${device!.serial}`);
  await page.getByRole('menuitem', { name: 'Try the drivers on it' }).click();
  await press('Start');
  await page.getByText('Quoting, errors and exit codes work').waitFor({ timeout: 90_000 });
  expect(await faults('device-shakedown')).toEqual([]);
  const saved = await download(button(page, 'Save for a bug report'));
  expect(saved.text).toContain('$ dumpsys window');
});

inBrowser('a viewer can read each page that is offered, and is offered no change', async () => {
  const { page } = await open('', (await farm.client.createToken({ name: 'v', role: 'viewer' })).token);
  const refused: string[] = [];
  page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
  for (const name of ['Defaults', 'Builds', 'Notifications', 'Hosts', 'Plugins', 'Diagnosis', 'Model']) {
    await page.getByRole('link', { name, exact: true }).click();
    await page.getByRole('heading', { name, level: 1 }).waitFor();
    await page.locator('[data-loading][role=status]').first().waitFor({ state: 'detached' });
    expect(
      await page
        .getByRole('button', { name: /^(?:Add|Save|Upload|Send|Test|Remove|Repair|Actions)/ })
        .count(),
    ).toBe(0);
  }
  expect(await page.getByRole('link', { name: /Secrets|Retention/ }).count()).toBe(0);
  expect(refused).toEqual([]);
});
