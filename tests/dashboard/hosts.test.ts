import { afterAll, beforeAll, expect } from '@jest/globals';
import { WebSocket } from 'ws';
import { AGENT_LINK_PATH, PROTOCOL_HEADER, VERSION_HEADER } from '#contracts';
import { Phone } from '#simulator';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { inBrowser, press } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
const props = { 'ro.product.manufacturer': 'Xiaomi', 'ro.serialno': 'mi' };
const phone = new Phone({ serial: 'mi', model: 'Redmi Note 12', emulator: false, props });
let farm: TestFarm;
beforeAll(async () => {
  phone.inject({ kind: 'keyguard', pin: '2580' });
  await attach(sandbox, [phone]);
  farm = await startEmbedded(sandbox);
});
afterAll(() => sandbox.close());

inBrowser(
  'a phone is enrolled and given its PIN, and hosts are drained, rotated, revoked and removed',
  async () => {
    const { page, faults } = await visitor(sandbox, farm);
    const dialog = page.getByRole('dialog');
    await page.goto('/devices/');
    const tile = page.getByRole('article');
    await tile.getByRole('button', { name: 'Enrol' }).click();
    await dialog.getByText('Turn on “Install via USB” / “USB安装”').waitFor();
    expect(await faults('enrol-switches')).toEqual([]);
    await press(dialog, 'Enrol');
    await tile.getByText('Its screen is locked').waitFor();
    await tile.getByRole('button', { name: 'Set its PIN' }).click();
    await dialog.locator('input').fill('2580');
    expect(await faults('device-pin')).toEqual([]);
    await press(dialog, 'Save');
    await tile.getByText('idle').waitFor();

    const { token } = await farm.client.addHost('rack-2', { expires_in_days: 90 });
    const headers = { authorization: `Bearer ${token}`, [PROTOCOL_HEADER]: '99', [VERSION_HEADER]: '9.0.0' };
    new WebSocket(farm.url + AGENT_LINK_PATH, { headers }).on('error', () => undefined);
    const own = (await farm.client.hosts()).hosts.find((host) => host.own)!.name;
    const row = (name: string) =>
      page.getByRole('row').filter({ has: page.getByRole('cell', { name, exact: true }) });
    const choose = async (host: string, name: string) => {
      await dialog.first().waitFor({ state: 'detached' });
      await row(host).getByRole('button').click();
      await page.getByRole('menuitem', { name }).click();
    };
    await page.goto('/settings/hosts/');
    await choose(own, 'Drain');
    await dialog.getByLabel('Reason').fill(MARKUP);
    await press(dialog, 'Drain');
    await row(own).getByText(MARKUP).waitFor();
    await row('rack-2').getByText('Upgrade the farm').waitFor();
    await dialog.waitFor({ state: 'detached' });
    expect(await faults('hosts')).toEqual([]);
    await choose(own, 'Put back in service');
    await row(own).getByText('connected').waitFor();

    await choose('rack-2', 'Make a new token');
    await press(dialog, 'Make a new token');
    expect(await page.getByText(/tapfarm agent$/).innerText()).toMatch(/TAPFARM_TOKEN=[\w-]{20,} /);
    await press(dialog, 'Close');
    await choose('rack-2', 'Revoke its tokens');
    await press(dialog, 'Revoke its tokens');
    await row('rack-2').getByText('no token').waitFor();
    await choose('rack-2', 'Remove');
    await press(dialog, 'Remove');
    await row('rack-2').waitFor({ state: 'detached' });
  },
);
