import { afterAll, beforeAll, expect } from '@jest/globals';
import type { Page } from 'playwright-core';
import { Phone } from '#simulator';
import { join, PASSWORD } from '../people/jar.ts';
import { startWithProvider } from '../people/provider.ts';
import { ADMIN_TOKEN, SHOP, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { inBrowser, numbers, press, says } from './controls.ts';
import { MARKUP, visitor } from './visitor.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
let visiting: Awaited<ReturnType<typeof startWithProvider>>['visiting'];
beforeAll(async () => {
  await attach(sandbox, [new Phone({ serial: 'a' })]);
  ({ farm, visiting } = await startWithProvider(sandbox, ['--enrol-emulators']));
  await farm.client.createProject('shop', { pools: ['*'] });
});
afterAll(() => sandbox.close());

const choose = (page: Page, name: string) => page.getByRole('menuitem', { name, exact: true }).click();
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const shownOnce = (page: Page) => page.getByRole('dialog').getByText(/tf_/).innerText();
const heading = (page: Page, name: string) =>
  page.getByRole('heading', { name, exact: true, level: 1 }).waitFor();
const signedIn = (page: Page, name: string) =>
  page.getByRole('button', { name: `Your account: ${name}` }).waitFor();
const revoked = (token: string) =>
  until('the token to be refused', () =>
    farm
      .as(token)
      .me()
      .then(
        () => false,
        ({ status }) => status === 401,
      ),
  );

async function signIn(page: Page, email: string, password = PASSWORD) {
  await field(page, 'Email').fill(email);
  await field(page, 'Password').fill(password);
  await field(page, 'Password').press('Enter');
}

inBrowser(
  'an admin invites someone, who sets a password, signs out, and signs in to the page that they asked for',
  async () => {
    const admin = await visitor(sandbox, farm, null);
    await admin.page.goto((await sandbox.run(['dashboard'])).stdout.trim());
    await signedIn(admin.page, 'operator');
    await admin.page.goto('/settings/people/');
    await press(admin.page, 'Invite');
    await field(admin.page, 'Email').fill('ada@example.com');
    expect(await admin.faults('people-invite')).toEqual([]);
    await press(admin.page, 'Make the link');
    const link = await shownOnce(admin.page);

    const { page, faults } = await visitor(sandbox, farm, null);
    await page.goto(link);
    await field(page, 'Your name').fill(MARKUP);
    await field(page, 'New password').fill(PASSWORD);
    expect(await faults('invitation')).toEqual([]);
    await press(page, 'Accept the invitation');
    await press(page, `Your account: ${MARKUP}`);
    await choose(page, 'Sign out');
    await heading(page, 'Sign in');
    await page.goto(link);
    await page.getByText('This link is used up').waitFor();

    await page.goto('/settings/account/?from=a-link');
    await signIn(page, 'ada@example.com', 'not the password');
    await page.getByRole('alert').getByText('The email or the password is wrong').waitFor();
    expect(await faults('sign-in')).toEqual([]);
    await signIn(page, 'ada@example.com');
    await heading(page, 'Your account');
    expect(page.url()).toBe(`${farm.url}/settings/account/?from=a-link`);
    expect(await faults('account')).toEqual([]);
  },
);

inBrowser('a person switches project, for images too, and each tab keeps its own', async () => {
  const trace = await farm.ended(await farm.submit([{ launch: SHOP }], { name: 'Only in default' }));
  await join(farm.client, 'bo@example.com', 'viewer');
  await join(farm.as(ADMIN_TOKEN, 'shop'), 'bo@example.com', 'admin');
  const { page } = await visitor(sandbox, farm, null);
  const image = async () => (await page.request.get(trace.attempts[0]!.steps[0]!.screenshot_url!)).status();
  await page.goto('/tasks/?project=shop');
  await signIn(page, 'bo@example.com');
  await press(page, 'Project: shop');
  expect(await image()).toBe(404);
  await choose(page, 'default');
  await page.getByRole('link', { name: 'Only in default' }).waitFor();
  expect(await image()).toBe(200);

  const tab = await page.context().newPage();
  await tab.goto('/settings/tokens/?project=shop');
  await press(tab, 'New token');
  await page.evaluate("dispatchEvent(new Event('focus'))");
  await until('the first tab to have its images again', async () => (await image()) === 200);
  await field(tab, 'Name').fill('nightly');
  await press(tab, 'Make the token');
  const made = farm.as(await shownOnce(tab));
  expect(await made.me()).toMatchObject({ project: 'shop', role: 'tester' });
  await expect(made.lease({})).rejects.toThrow('is for CI');
});

inBrowser('an open page follows a change of role, a reset and a removal', async () => {
  const maker = await join(farm.client, 'cy@example.com', 'admin');
  const { token } = await maker.call('POST', '/tokens', { name: 'nightly', role: 'tester' });
  await farm.client.people.invite({ email: 'dana@example.com', role: 'viewer' });
  const [admin, cy] = [await visitor(sandbox, farm), await visitor(sandbox, farm, null)];
  await cy.page.goto('/settings/account/');
  await signIn(cy.page, 'cy@example.com');
  await cy.page.getByRole('cell', { name: 'Admin' }).waitFor();
  await admin.page.goto('/settings/people/');
  await admin.page.getByText('dana@example.com').waitFor();
  expect(await admin.faults('people')).toEqual([]);
  await admin.page.getByLabel('Role: cy@example.com').selectOption('viewer');
  await admin.page.getByRole('dialog').getByText('nightly (default)').waitFor();
  await press(admin.page, 'Revoke the tokens');
  await cy.page.getByRole('cell', { name: 'Viewer' }).waitFor();
  await revoked(token);

  const act = async (name: string) => {
    await press(admin.page, 'Actions: cy@example.com');
    await choose(admin.page, name);
    await press(admin.page, name);
    await heading(cy.page, 'Sign in');
  };
  await act('Reset the password');
  await cy.page.goto(await shownOnce(admin.page));
  expect(await admin.faults('people-link')).toEqual([]);
  await admin.page.keyboard.press('Escape');
  await field(cy.page, 'New password').fill('a whole new password');
  await press(cy.page, 'Set it and sign in');
  await signedIn(cy.page, 'cy');

  await cy.page.goto('/settings/account/');
  const section = cy.page.getByRole('region', { name: 'Password', exact: true });
  await section.getByLabel('Current password').fill('a whole new password');
  await section.getByLabel('New password').fill('a still newer password');
  await press(cy.page, 'Change the password');
  await cy.page.getByText('The password is changed').waitFor();
  await act('Remove from the farm');
});

inBrowser('a sign-in link asks before it replaces a sign-in', async () => {
  const { token } = await farm.as(ADMIN_TOKEN, 'shop').createToken({ name: 'theirs', role: 'admin' });
  const { page, faults } = await visitor(
    sandbox,
    farm,
    (await farm.client.createToken({ name: 'mine', role: 'admin' })).token,
  );
  await page.goto(`/sign-in/#${token}`);
  await page.getByText('You are signed in as mine').waitFor();
  expect(await faults('sign-in-question')).toEqual([]);
  await press(page, 'Stay signed in');
  await signedIn(page, 'mine');
  await page.goto(`/sign-in/#${token}`);
  await press(page, 'Use the link');
  await signedIn(page, 'theirs');
});

inBrowser('single sign-on comes back to the page that was asked for, or says why not', async () => {
  const { page } = await visitor(sandbox, farm, null);
  visiting.account = { sub: '1', email: 'eve@acme.example', email_verified: false, name: 'Eve' };
  await page.goto('/tasks/?text=kettle');
  await press(page, 'Continue with Acme ID');
  await page.getByText('That identity has no account here').waitFor();
  visiting.account.email_verified = true;
  await press(page, 'Continue with Acme ID');
  await signedIn(page, 'Eve');
  expect(page.url()).toBe(`${farm.url}/tasks/?text=kettle`);
});

inBrowser('projects and tokens are made, and the audit log says so', async () => {
  const { page, faults } = await visitor(sandbox, farm);
  await page.goto('/settings/projects/');
  await press(page, 'New project');
  await field(page, 'Name').fill('wallet');
  await page.getByRole('combobox', { name: 'Pools' }).click();
  await page.getByRole('option', { name: 'simulated' }).click();
  await field(page, 'Name').click();
  await field(page, 'Model cost a month').fill('12.5');
  expect(await faults('project-new')).toEqual([]);
  await press(page, 'Make the project');
  await press(page, 'Edit: wallet');
  await field(page, 'Model tokens a month').fill('0');
  await press(page, 'Save');
  await page.getByText('Spent', { exact: true }).waitFor();
  expect((await farm.client.projects()).projects.at(-1)).toMatchObject({
    pools: ['simulated'],
    budget: { max_cost: 12.5, max_tokens: 0 },
  });
  await press(page, 'Switch to it: wallet');
  await page.getByRole('button', { name: 'Project: wallet' }).waitFor();
  expect(await faults('projects')).toEqual([]);
  await page.goto('/settings/');
  await page.getByText('0.00 / 12.50').waitFor();
  expect(await faults('model-budget')).toEqual([]);

  const { token } = await farm
    .as(ADMIN_TOKEN, 'wallet')
    .createToken({ name: MARKUP, role: 'admin', expires_in_days: 30 });
  await page.goto('/settings/tokens/');
  await page.getByRole('cell', { name: MARKUP, exact: true }).waitFor();
  expect(await faults('tokens')).toEqual([]);
  expect(await page.getByRole('button', { name: /^Revoke/ }).count()).toBe(1);
  await press(page, 'New token');
  await field(page, 'Name').fill('onlooker');
  await page.getByRole('radio', { name: 'Assistant' }).check();
  await page.getByLabel('It only reads').check();
  await page.getByLabel('Days until it expires').fill('45');
  expect(await faults('token-new')).toEqual([]);
  await press(page, 'Make the token');
  await shownOnce(page);
  const { tokens } = await farm.as(ADMIN_TOKEN, 'wallet').tokens();
  const onlooker = tokens.find(({ name }) => name === 'onlooker')!;
  const days = Math.round((Date.parse(onlooker.expires_at!) - Date.parse(onlooker.created_at)) / 86_400_000);
  expect([onlooker.role, onlooker.scope, days]).toEqual(['viewer', 'assistant', 45]);
  await press(page, 'Close');
  const made = await farm.as(token).createToken({ name: 'left-behind', role: 'viewer' });
  await press(page, `Revoke: ${MARKUP}`);
  await press(page, 'Revoke');
  await page.getByRole('dialog').getByText('left-behind (wallet)').waitFor();
  await press(page, 'Revoke the tokens');
  await page.getByText(MARKUP).first().waitFor({ state: 'detached' });
  for (const each of [token, made.token]) await revoked(each);

  await page.goto('/settings/audit/');
  await page.getByText('projects.create').first().waitFor();
  expect(await faults('audit')).toEqual([]);
  await page.getByLabel('Project', { exact: true }).selectOption('wallet');
  await page.getByRole('searchbox').fill('delete');
  await page.getByText('tokens.create').first().waitFor({ state: 'detached' });
  await numbers(page.getByRole('row'), 2);
  await says(page.getByRole('row').last(), MARKUP);
  await press(page, '中文');
  await heading(page, '审计日志');
  expect(await faults('audit-zh')).toEqual([]);
});
