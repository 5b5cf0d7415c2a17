import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import type { TokenFate } from '#contracts';
import { Phone } from '#simulator';
import { ADMIN_TOKEN, SHOP, startEmbedded, type TestFarm } from '../support/farm.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { codeOf, Jar, join, PASSWORD } from './jar.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
const inShop = () => farm.as(ADMIN_TOKEN, 'shop');
const from = (address: string) => new Jar(farm.url, { 'x-forwarded-for': address });
const log = async (query = {}) => (await farm.client.people.audit(query)).entries;

beforeAll(async () => {
  Object.assign(sandbox.env, {
    TAPFARM_TRUSTED_PROXIES: '127.0.0.1',
    TAPFARM_PUBLIC_URL: 'https://farm.example.com',
    TAPFARM_ALLOWED_HOSTS: 'rack,*.lab.example',
  });
  await attach(sandbox, [new Phone({ serial: 'a' })]);
  farm = await startEmbedded(sandbox);
  await farm.client.createProject('shop', { pools: ['*'] });
  await farm.idle(1);
});
afterAll(() => sandbox.close());

describe('an invitation', () => {
  test('sets a password, signs in, and works once', async () => {
    const code = codeOf(await inShop().people.invite({ email: ' Ada@Example.com', role: 'tester' }));
    const ada = new Jar(farm.url);
    const accept = (password: string) =>
      ada.call('POST', '/sign-in/invitation', { code, name: 'Ada', password });
    expect(await accept('short')).toMatchObject({ status: 400 });
    expect(
      (await Promise.all([accept(PASSWORD), accept(PASSWORD)]))
        .map(({ status }) => status)
        .sort((a, b) => a - b),
    ).toEqual([204, 410]);
    expect(await ada.me()).toMatchObject({ name: 'Ada', role: 'tester', project: 'shop', farm_admin: false });
    expect(await ada.call('GET', '/projects')).toMatchObject({ status: 403 });
    expect(await ada.call('GET', '/tasks', undefined, { 'x-tapfarm-project': 'default' })).toMatchObject({
      status: 403,
    });
    expect(await new Jar(farm.url).signIn('ADA@example.com')).toMatchObject({ status: 204 });
  });

  test('does not open an account that exists', async () => {
    await join(farm.client, 'bo@example.com', 'admin');
    const code = codeOf(await inShop().people.invite({ email: 'bo@example.com', role: 'viewer' }));
    const holder = new Jar(farm.url);
    expect(
      await holder.call('POST', '/sign-in/invitation', { code, password: 'a password of my own' }),
    ).toMatchObject({ code: 'wrong_password' });
    expect(
      await holder.call('POST', '/sign-in/reset', { code, password: 'a password of my own' }),
    ).toMatchObject({ status: 410 });
    await holder.call('POST', '/sign-in/invitation', { code, password: PASSWORD });
    expect((await holder.me()).projects).toEqual([
      { name: 'default', role: 'admin' },
      { name: 'shop', role: 'viewer' },
    ]);
  });

  test("for a farm admin is beyond a project's admin", async () => {
    const [here, elsewhere] = [
      await join(inShop(), 'ned@example.com', 'admin'),
      await join(farm.client, 'ola@example.com', 'admin'),
    ];
    const request = { email: 'chief@example.com', role: 'viewer' } as const;
    const code = codeOf(await inShop().people.invite({ ...request, farm_admin: true }));
    const { id } = (await inShop().people.invitations()).invitations.find(
      ({ email }) => email === request.email,
    )!;
    const answers = [
      await here.call('POST', '/invitations', request),
      await elsewhere.call('POST', '/invitations', request),
      await here.call('DELETE', `/invitations/${id}`),
      await here.call('POST', '/sign-in/pass', { code }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 200]);
    await inShop().people.withdraw(id);
    expect(await here.call('POST', '/invitations', request)).toMatchObject({ status: 201 });
  });

  test("gives no more than its maker has, and ends with the maker's role", async () => {
    const cy = await join(inShop(), 'cy@example.com', 'admin');
    const request = { email: 'friend@example.com', role: 'admin' };
    expect(await cy.call('POST', '/invitations', { ...request, farm_admin: true })).toMatchObject({
      status: 403,
    });
    const code = codeOf(await cy.call('POST', '/invitations', request));
    await inShop().people.setRole(cy.id, 'tester');
    expect(await cy.call('POST', '/sign-in/pass', { code })).toMatchObject({ status: 410 });
  });
});

test('the chosen project serves what a page loads by cookie alone, with the role that the person has there', async () => {
  const trace = await farm.ended(await farm.submit([{ launch: SHOP }]));
  const image = trace.attempts[0]!.steps[0]!.screenshot_url!;
  const di = await join(
    inShop(),
    'di@example.com',
    'admin',
    await join(farm.client, 'di@example.com', 'viewer'),
  );
  expect([(await di.me()).role, (await di.fetch(image)).status]).toEqual(['admin', 404]);
  await di.call('PUT', '/me/project', { name: 'default' });
  expect([(await di.me()).role, (await di.fetch(image)).status]).toEqual(['viewer', 200]);
  expect(await di.call('PUT', '/me/project', { name: 'nowhere' })).toMatchObject({ status: 403 });

  const stream = await di.fetch('/api/v1/events');
  await farm.client.people.setRole(di.id, null);
  await expect(stream.text()).rejects.toThrow('terminated');
  expect([(await di.me()).project, (await di.fetch(image)).status]).toEqual(['shop', 404]);
});

test('a person is one holder in all their browsers, and loses a lease with their role', async () => {
  const [ed, other] = [
    await join(farm.client, 'ed@example.com', 'tester'),
    await join(farm.client, 'eve@example.com', 'tester'),
  ];
  const laptop = new Jar(farm.url);
  await laptop.signIn('ed@example.com');
  await farm.idle(1);
  const { id } = await ed.call('POST', '/leases', { device: { pool: 'simulated' } });
  await ed.call('POST', '/sign-out');
  expect([(await ed.me()).status, (await laptop.call('GET', `/leases/${id}/screen`)).status]).toEqual([
    401, 200,
  ]);
  expect(await other.call('DELETE', `/leases/${id}`)).toMatchObject({ code: 'not_holder' });
  await farm.client.people.setRole(ed.id, 'viewer');
  expect((await laptop.call('GET', '/leases')).leases).toEqual([]);
});

test.each(['reset', 'remove'] as const)(
  '%s ends sign-ins, streams, links and the password at once',
  async (change) => {
    const email = `${change}@example.com`;
    const person = await join(farm.client, email, 'tester');
    const { path } = await person.call('POST', '/links', { path: '/api/v1/sheets/template' });
    expect((await fetch(farm.url + path)).status).toBe(200);
    const stream = await person.fetch('/api/v1/events');
    await farm.client.people[change](person.id);
    await expect(stream.text()).rejects.toThrow('terminated');
    expect([
      (await person.me()).status,
      (await fetch(farm.url + path)).status,
      (await person.signIn(email)).status,
    ]).toEqual([401, 410, 401]);
  },
);

const works = async ({ token }: { token: string }) =>
  (await new Jar(farm.url, { authorization: `Bearer ${token}` }).me()).status === 200;

describe('the tokens that a person made', () => {
  test.each([
    ['removal', (id, fate) => inShop().people.remove(id, fate)],
    ['reset', (id, fate) => inShop().people.reset(id, fate)],
    ['demotion', (id, fate) => inShop().people.setRole(id, 'tester', fate)],
  ] as [string, (id: string, fate?: TokenFate) => Promise<unknown>][])(
    'are named before a %s, and end with it, as do those that they made',
    async (name, change) => {
      const maker = await join(inShop(), `${name}-maker@example.com`, 'admin');
      const own = await maker.call('POST', '/tokens', { name: 'own', role: 'admin' });
      const next = await farm.as(own.token).createToken({ name: 'next', role: 'tester' });
      const stream = await fetch(`${farm.url}/api/v1/events`, {
        headers: { authorization: `Bearer ${next.token}` },
      });
      await expect(change(maker.id)).rejects.toMatchObject({
        code: 'has_tokens',
        message: expect.stringContaining('own (shop), next (shop)'),
      });
      expect([(await maker.me()).role, await works(own)]).toEqual(['admin', true]);
      await change(maker.id, 'revoke');
      await expect(stream.text()).rejects.toThrow('terminated');
      expect([await works(own), await works(next)]).toEqual([false, false]);
    },
  );

  test("include a host's, are at stake only where a right is lost, and can be kept", async () => {
    const email = 'rigger@example.com';
    const maker = await join(inShop(), email, 'admin');
    const code = codeOf(await inShop().people.invite({ email, role: 'viewer', farm_admin: true }));
    await maker.call('POST', '/sign-in/invitation', { code, password: PASSWORD });
    const ci = await maker.call('POST', '/tokens', { name: 'ci', role: 'tester' });
    await maker.call('POST', '/hosts', { name: 'rigged' });
    expect((await sandbox.run(['people', 'farm-admin', email, 'no'])).stderr).toContain(
      'copies: host rigged.',
    );
    await sandbox.run(['people', 'farm-admin', email, 'no', '--tokens', 'revoke']);
    expect((await farm.client.hosts()).hosts).toContainEqual(
      expect.objectContaining({ name: 'rigged', state: 'no_token' }),
    );
    await farm.client.people.remove(maker.id, 'keep');
    expect([(await maker.me()).status, await works(ci)]).toEqual([401, true]);
    expect(await log({ action: 'people.delete', text: email })).toMatchObject([
      { details: { tokens: 'keep' } },
    ]);
  });
});

test("a project's admin resets only those who have nothing beyond that project", async () => {
  const [boss, fay] = [
    await join(inShop(), 'boss@example.com', 'admin'),
    await join(inShop(), 'fay@example.com', 'tester'),
  ];
  const reset = () => boss.call('POST', `/people/${fay.id}/reset`);
  const redeem = (link: { path: string }) =>
    fay.call('POST', '/sign-in/reset', { code: codeOf(link), password: 'a whole new password' });
  expect([(await redeem(await reset())).status, (await fay.me()).name]).toEqual([204, 'fay']);

  const code = codeOf(await farm.client.people.invite({ email: 'fay@example.com', role: 'admin' }));
  await fay.call('POST', '/sign-in/invitation', { code, password: 'a whole new password' });
  expect(await reset()).toMatchObject({ status: 403 });
  const seen = (await boss.call('GET', '/people')).people;
  expect(seen).toContainEqual(
    expect.objectContaining({ name: 'fay', roles: { shop: 'tester' }, may_reset: false }),
  );
  const outsider = await join(farm.client, 'gil@example.com', 'viewer');
  expect(await boss.call('PUT', `/people/${outsider.id}/role`, { role: 'admin' })).toMatchObject({
    status: 404,
  });
  expect(await boss.call('DELETE', `/people/${boss.id}/role`)).toMatchObject({ code: 'yourself' });
});

test("an account that an admin opens under another's email gains none of that person's rights", async () => {
  const email = 'newcomer@example.com';
  const squatter = await join(inShop(), email, 'viewer');
  const needed = { code: 'needs_invitation' };
  await expect(farm.client.people.setRole(squatter.id, 'admin')).rejects.toMatchObject(needed);
  await expect(farm.client.people.change(squatter.id, { farm_admin: true })).rejects.toMatchObject(needed);

  // The person gets the account by a reset, and then their rights by an invitation.
  const [owner, password] = [new Jar(farm.url), 'the password of the owner'];
  await owner.call('POST', '/sign-in/reset', {
    code: codeOf(await farm.client.people.reset(squatter.id)),
    password,
  });
  const code = codeOf(await farm.client.people.invite({ email, role: 'viewer', farm_admin: true }));
  await owner.call('POST', '/sign-in/invitation', { code, password });
  expect([(await owner.me()).farm_admin, (await squatter.me()).status]).toEqual([true, 401]);
  // They were not of the project that the farm admin had open.
  expect(await log({ action: 'people.reset', text: email })).toMatchObject([{ project: null }]);
  expect(await log({ action: 'sign-in.reset', actor: email })).toMatchObject([{ project: 'shop' }]);
});

test.each(['change', 'reset'])(
  "a password's %s ends the links and invitations that its owner made",
  async (how) => {
    const maker = await join(farm.client, `maker-${how}@example.com`, 'admin');
    const { path } = await maker.call('POST', '/links', { path: '/api/v1/sheets/template' });
    const code = codeOf(
      await maker.call('POST', '/invitations', { email: 'accomplice@example.com', role: 'admin' }),
    );
    await farm.idle(1);
    const { id } = await maker.call('POST', '/leases', { device: { pool: 'simulated' } });
    if (how === 'reset') await farm.client.people.reset(maker.id);
    else await maker.call('PUT', '/me/password', { current: PASSWORD, password: 'a whole new password' });
    expect([
      (await fetch(farm.url + path)).status,
      (await maker.call('POST', '/sign-in/pass', { code })).status,
      (await maker.call('GET', `/leases/${id}/screen`)).status,
    ]).toEqual([410, 410, how === 'reset' ? 401 : 200]);
    await maker.call('DELETE', `/leases/${id}`);
  },
);

test('a change of password needs the old one, and signs the other browsers out', async () => {
  const [hal, other] = [await join(farm.client, 'hal@example.com', 'viewer'), new Jar(farm.url)];
  await other.signIn('hal@example.com');
  const change = (current: string) =>
    hal.call('PUT', '/me/password', { current, password: 'a whole new password' });
  expect([(await change('a guess')).status, (await change(PASSWORD)).status]).toEqual([403, 204]);
  expect([(await hal.me()).status, (await other.me()).status]).toEqual([200, 401]);
  expect(await other.signIn('hal@example.com', 'a whole new password')).toMatchObject({ status: 204 });
  // Nor can a sign-in prolong itself.
  expect(await hal.call('POST', '/sign-in-links')).toMatchObject({ status: 409 });
  const [, session] = [...hal.cookies].find(([name]) => name.endsWith('_token'))!;
  expect(await hal.call('POST', '/sign-in', { code: session })).toMatchObject({ status: 401 });
});

test('wrong passwords are limited by place and by email, and the owner still gets in', async () => {
  const email = 'ivy@example.com';
  const ivy = await join(farm.client, email, 'viewer', from('192.0.2.1'));
  const tries = async (address: string, count: number) =>
    (await Promise.all(Array.from({ length: count }, () => from(address).signIn(email, 'wrong')))).filter(
      ({ status }) => status === 401,
    ).length;
  expect(await tries('192.0.2.1', 14)).toBe(10);
  expect(await from('192.0.2.1').signIn(email)).toMatchObject({ code: 'too_many_tries' });
  expect(await from('192.0.2.2').signIn(email)).toMatchObject({ status: 204 });

  for (const last of [3, 4, 5, 6]) await tries(`192.0.2.${last}`, 10);
  expect(await from('192.0.2.7').signIn(email)).toMatchObject({ status: 429 });
  expect(await ivy.signIn(email)).toMatchObject({ status: 204 });
  expect(await log({ actor: email, refused: true, text: '192.0.2.1' })).toHaveLength(11);
});

test('a page from elsewhere can neither sign a browser in nor use its cookie', async () => {
  const jo = await join(farm.client, 'jo@example.com', 'admin');
  jo.headers = { origin: 'http://127.0.0.1:1', 'sec-fetch-site': 'same-site' };
  const answers = [await jo.signIn('jo@example.com'), await jo.me(), await jo.call('POST', '/sign-out')];
  expect(answers.map(({ code }) => code)).toEqual(['cross_site', 'cross_site', 'cross_site']);
});

test.each([
  ['localhost:7420', '/api/v1/sign-in', 200],
  ['192.0.2.9', '/api/v1/sign-in', 200],
  ['[::1]:7420', '/api/v1/sign-in', 200],
  ['Farm.Example.com.', '/api/v1/sign-in', 200],
  ['rack:7420', '/api/v1/sign-in', 200],
  ['one.lab.example', '/api/v1/sign-in', 200],
  ['balancer', '/healthz', 200],
  ['notlab.example', '/api/v1/sign-in', 403],
  ['127.0.0.1.rebound.example', '/api/openapi.json', 403],
  ['rebound.example:7420', '/', 403],
])('asked as %s, %s answers %d', async (host, path, status) => {
  const [response] = (await once(get(farm.url + path, { headers: { host } }), 'response')) as [
    IncomingMessage,
  ];
  expect([response.statusCode, (await text(response)).includes('TAPFARM_ALLOWED_HOSTS')]).toEqual([
    status,
    status === 403,
  ]);
});

describe('the audit log', () => {
  test('says who changed what from where, and holds no secret', async () => {
    const kit = await join(inShop(), 'kit@example.com', 'admin', from('198.51.100.7'));
    await kit.call('PUT', '/secrets/PIN', { value: 'hush-value' });
    await kit.call('POST', '/channels', {
      name: 'team',
      kind: 'slack',
      url: `${farm.url.replace('127.0.0.1', 'localhost')}/hush-hook`,
      paused: true,
    });
    const { id, token } = await kit.call('POST', '/tokens', { name: 'ci', role: 'tester' });
    await kit.call('DELETE', `/tokens/${id}`);
    await kit.signIn('hush@typed.by.mistake', 'hush-password');
    await farm.client.model.set({ model: 'm', base_url: `${farm.url}/hush-path`, api_key: 'hush-key' });

    const { entries } = await kit.call('GET', '/audit?actor=kit@example.com');
    const by = { actor: 'kit@example.com', address: '198.51.100.7', project: 'shop' };
    expect(entries).toMatchObject([
      { ...by, action: 'tokens.delete', target: 'ci' },
      { ...by, action: 'tokens.create', target: 'ci', details: { role: 'tester' } },
      { ...by, action: 'channels.create', target: 'team', details: { url: '…' } },
      { ...by, action: 'secrets.set', target: 'PIN', details: { value: '…' } },
      { ...by, action: 'sign-in.invitation' },
    ]);
    expect(await log({ limit: 2 })).toMatchObject([
      { action: 'model.set', project: null, actor: 'admin' },
      { action: 'sign-in.password', actor: null, refusal: 'wrong_password' },
    ]);
    expect(JSON.stringify(await log({ limit: 200 }))).not.toMatch(
      new RegExp(`hush|tf_|${token}|${PASSWORD}`),
    );
    const all = (await kit.call('GET', '/audit?limit=200')).entries as { project: string }[];
    expect(new Set(all.map(({ project }) => project))).toEqual(new Set(['shop']));
    expect(await kit.call('GET', '/audit?project=default')).toMatchObject({ status: 403 });
  });

  test("has a forced release, and nothing of a holder's own work", async () => {
    const lu = await join(farm.client, 'lu@example.com', 'tester');
    const lease = async () => {
      await farm.idle(1);
      return (await lu.call('POST', '/leases', { device: { pool: 'simulated' } })).id;
    };
    const own = await lease();
    expect(await lu.call('POST', `/leases/${own}/steps`, { steps: [{ key: 'home' }] })).toMatchObject({
      status: 200,
    });
    await lu.call('DELETE', `/leases/${own}`);
    await farm.client.release(await lease());
    expect(await log({ limit: 2 })).toMatchObject([
      { action: 'leases.force-release', details: { holder: 'lu' } },
      { action: 'sign-in.invitation' },
    ]);
  });

  test('is paged, and filtered by time', async () => {
    const first = await farm.client.people.audit({ limit: 2 });
    expect([...first.entries, ...(await log({ limit: 2, before: first.next_before }))]).toEqual(
      await log({ limit: 4 }),
    );
    expect([await log({ until: '2020-01-01' }), await log({ text: '%' })]).toEqual([[], []]);
    const day = first.entries[0]!.at.slice(0, 10);
    expect(await log({ since: day, until: day })).toContainEqual(first.entries[0]);
    await expect(log({ since: '0000-01-01' })).rejects.toMatchObject({ status: 400 });
  });
});

test('revoking a token asks what becomes of those that it made, however far down', async () => {
  const make = (maker: { token: string }, name: string) =>
    farm.as(maker.token, 'shop').createToken({ name, role: 'admin' });
  const leaked = await make({ token: ADMIN_TOKEN }, 'leaked');
  const [between, heir] = [await make(leaked, 'between'), await make(leaked, 'heir')];
  const [hidden, later] = [await make(between, 'hidden'), await make(heir, 'later')];
  const good = () => Promise.all([leaked, between, hidden, heir, later].map(works));

  await inShop().revokeToken(between.id, 'keep');
  const revoke = (...more: string[]) =>
    sandbox.run(['tokens', 'revoke', leaked.id, ...more], {
      TAPFARM_URL: farm.url,
      TAPFARM_TOKEN: heir.token,
    });
  expect((await revoke()).stderr).toContain('copies: hidden (shop).');
  expect(await good()).toEqual([true, false, true, true, true]);
  await revoke('--tokens', 'revoke');
  expect(await good()).toEqual([false, false, false, true, true]);
});

test('whoever a revoked token has invited is named, also by way of a token that it made', async () => {
  const stolen = await inShop().createToken({ name: 'stolen', role: 'admin' });
  const spare = await farm.as(stolen.token).createToken({ name: 'spare', role: 'admin' });
  const pat = await join(farm.as(spare.token), 'pat@example.com', 'admin');
  // An invitation that gives nothing more does not hide the one that did.
  await join(inShop(), 'pat@example.com', 'viewer');
  await join(farm.client, 'pat@example.com', 'viewer');
  const inviters = async (token: string) =>
    (await farm.as(token, 'shop').people.list()).people.find(({ id }) => id === pat.id)!.invited_by;
  expect(await inviters(stolen.token)).toEqual([{ name: 'spare', revoked: false }]);

  const cli = (...args: string[]) => sandbox.run(args, { TAPFARM_PROJECT: 'shop' });
  await inShop().createToken({ name: 'spare', role: 'viewer' });
  expect((await cli('tokens', 'revoke', 'spare')).stderr).toContain('Several tokens are named "spare"');
  expect((await cli('tokens', 'revoke', 'stolen', '--tokens', 'revoke')).stderr).toMatch(
    /still have access.*pat@example.com/,
  );
  expect(await inviters(ADMIN_TOKEN)).toHaveLength(2);
  expect((await cli('people')).stdout).toMatch(/pat@example.com .*spare \(revoked\)/);
});

test('a revoked token loses its lease', async () => {
  const { id, token } = await farm.client.createToken({ name: 'leaver', role: 'tester' });
  await farm.idle(1);
  const holder = new Jar(farm.url, { authorization: `Bearer ${token}` });
  await holder.call('POST', '/leases', { device: { pool: 'simulated' }, idle_ms: 3_600_000 });
  expect((await farm.client.leases()).leases).toHaveLength(1);
  await farm.client.revokeToken(id);
  await until('its lease to end', async () => (await farm.client.leases()).leases.length === 0);
});

test("a token cannot pass for a person, and a host's says who made it", async () => {
  await expect(farm.client.createToken({ name: 'ada@example.com', role: 'admin' })).rejects.toMatchObject({
    status: 400,
  });
  const { id, created_by: by } = await farm.client.addHost('rack');
  await farm.client.revokeToken(id);
  expect(by).toBe('admin');
});

test('a token cannot revoke itself, in whatever letter case it gives its id', async () => {
  const own = await inShop().createToken({ name: 'own', role: 'admin' });
  for (const id of [own.id, own.id.toUpperCase()])
    await expect(farm.as(own.token).revokeToken(id)).rejects.toMatchObject({ code: 'own_token' });
});

test('the tokens that the farm needs to start cannot be revoked', async () => {
  const own = (await farm.client.tokens()).tokens.filter(({ name }) => /^operator|^host/.test(name));
  expect(own.map(({ revocable }) => revocable)).toEqual([false, false]);
  for (const { id } of own)
    await expect(farm.client.revokeToken(id)).rejects.toMatchObject({ code: 'farm_token' });
});

test('the command line invites, changes, resets and removes', async () => {
  const run = async (...args: string[]) => (await sandbox.run(args)).stdout;
  const link = await run('people', 'invite', 'mo@example.com', '--role', 'viewer');
  expect(link).toMatch(/^https:\/\/farm\.example\.com\/invitation\/#/);
  const mo = new Jar(farm.url);
  await mo.call('POST', '/sign-in/invitation', { code: codeOf({ path: link }), password: PASSWORD });
  const promotion = codeOf({ path: await run('people', 'farm-admin', 'mo@example.com', 'yes') });
  await mo.call('POST', '/sign-in/invitation', { code: promotion, password: PASSWORD });
  expect(await mo.call('GET', '/tokens', undefined, { 'x-tapfarm-project': 'shop' })).toMatchObject({
    status: 200,
  });
  expect(await run('people')).toMatch(/mo@example.com +farm admin/);
  expect(await run('people', 'reset', 'mo@example.com')).toContain('/reset/#');
  await run('people', 'remove', 'mo@example.com');
  expect(await run('audit', 'mo@', '--limit', '1')).toMatch(
    /operator +127.0.0.1 +people.delete +mo@example.com/,
  );
});
