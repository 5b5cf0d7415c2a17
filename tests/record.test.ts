import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { parseApp, Phone } from '#simulator';
import { ADMIN_TOKEN, SHOP, startEmbedded } from './support/farm.ts';
import { attach } from './support/phones.ts';
import { navigate, recording, tap, type } from './support/recording.ts';
import { Sandbox } from './support/sandbox.ts';
import { until } from './support/until.ts';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => sandbox.close());

const PASSED = { code: 0, stdout: expect.stringContaining('passed') };

test('what a finger did on one phone replays on another of a different resolution, with the password as a secret', async () => {
  const session = await recording(sandbox, ['--app', SHOP, '--name', 'Fill the cart']);
  await session.does(
    tap('Sign in'),
    tap('email'),
    type('Annn\b@x.io\n'),
    type('zq7xkw9j'),
    navigate('back'),
    tap('submit'),
    () => until('the shop to sign in', () => session.phone.screen.name === 'catalogue'),
  );
  await session.does(
    (person) => person.swipe([0.5, 0.8], [0.5, 0.3], { restMs: 100 }),
    (person) => person.swipe([0.5, 0.8], [0.5, 0.3], { restMs: 100 }),
    tap([0.5, 0.6]),
    tap('increase'),
    tap('add_to_cart'),
    tap('cart'),
    'expect Checkout',
  );
  expect(await session.done()).toBe(0);
  const { stdout } = session.running;
  expect(stdout).toContain('TAPFARM_SECRETS_PASSWORD');
  expect(stdout).not.toContain('no assertion');
  expect(session.text()).toMatch(/name: Fill the cart[^]*1080x2400[^]*hide_keyboard[^]*scroll_to/);
  expect(session.text() + stdout).not.toMatch(/zq7|•|\d%/);

  expect(await session.replay({ TAPFARM_SECRETS_PASSWORD: 'another-one' })).toMatchObject(PASSED);
  const { account, cart } = session.other.state(SHOP);
  expect([account, Object.values(cart!)]).toEqual(['Ann@x.io', [2]]);
  expect(cart).toEqual(session.phone.state(SHOP).cart);
});

test.each([1, 3] as const)(
  'in rotation %i, from the launcher, with gestures and protocol A',
  async (rotation) => {
    const session = await recording(sandbox, [], {
      navigation: 'gestures',
      touchscreen: { protocol: 'A', range: [32_767, 32_767] },
    });
    await session.does(
      tap('Shop'),
      (person) => person.turn(rotation),
      tap('guest'),
      tap('search'),
      navigate('back'),
      tap('account'),
      tap('offers'),
      navigate('home'),
    );
    expect(await session.done()).toBe(0);
    expect(session.steps()).toEqual([
      `launch "${SHOP}"`,
      `orientation "${rotation === 1 ? '' : 'reverse_'}landscape"`,
      ...['tap', 'tap', 'key "back"', 'tap', 'turn_on', 'key "home"'].map((start) =>
        expect.stringMatching(`^${start}`),
      ),
    ]);
    expect(session.running.stdout).toContain('no assertion');
    expect(await session.replay()).toMatchObject(PASSED);
    expect([session.other.state(SHOP).offers, session.other.screen.name]).toEqual([true, 'home']);
  },
);

test('on Android 9, whose getevent holds its output back, by the shell driver', async () => {
  const session = await recording(sandbox, ['--app', SHOP, '--driver', 'shell'], { apiLevel: 28 });
  await session.does(tap('guest'));
  await session.running.prints(/2 tap/);
  await session.does(tap('search'), tap('query'), type('kettle\n'), navigate('back'), navigate('recents'));
  expect(await session.done()).toBe(0);
  expect(session.steps().slice(3)).toEqual([
    expect.stringMatching(/input "kettle", key "enter"$/),
    'key "back"',
    'key "recents"',
  ]);
  expect(await session.replay()).toMatchObject(PASSED);
  expect([session.other.state(SHOP).query, session.other.screen.name]).toEqual(['kettle', 'recents']);
});

const LAB = 'com.example.lab';
const count = (name: string) => [{ set: { [name]: `{{${name} + 1}}` } }];
const lab = (body: object[], screens: object = {}) =>
  parseApp({
    package: LAB,
    label: 'Lab',
    start: 'main',
    vars: {
      held: 0,
      liked: 0,
      level: 0,
      zoom: 1,
      angle: 0,
      dropped: 0,
      draft: '',
      sent: '',
      code: '',
      pin: '',
    },
    screens: { main: { body }, ...screens },
  });

test('long presses, double taps, drags, sliders, two fingers and hardware keys', async () => {
  const app = lab([
    { type: 'canvas', id: 'map', height: 400, zoom: 'zoom', angle: 'angle' },
    { type: 'button', text: 'Hold me', on_long_press: count('held') },
    { type: 'button', text: 'Like', on_double_tap: count('liked') },
    { type: 'slider', id: 'level', bind: 'level', max: 10 },
    { type: 'button', text: 'Card', drag: '1' },
    { type: 'button', text: 'Bin', on_drop: count('dropped') },
  ]);
  const session = await recording(sandbox, ['--app', LAB], { apps: [app] });
  await session.does(
    (person) => person.longPress('Hold me'),
    (person) => person.doubleTap('Like'),
    tap('level'),
    (person) => person.swipe('Card', 'Bin', { holdMs: 600 }),
    (person) =>
      person.twoFingers(
        [
          [0.4, 0.25],
          [0.2, 0.25],
        ],
        [
          [0.6, 0.25],
          [0.8, 0.25],
        ],
      ),
    (person) => person.press('volume_up'),
  );
  expect(await session.done()).toBe(0);
  expect(session.steps().map((step) => step.split(' ')[0])).toEqual([
    'launch',
    'long_press',
    'double_tap',
    'slide',
    'drag',
    'pinch',
    'key',
  ]);
  expect(await session.replay()).toMatchObject(PASSED);
  const state = session.other.state(LAB);
  expect(state).toMatchObject({ held: 1, liked: 1, level: 5, dropped: 1 });
  expect(state.zoom).toBeGreaterThan(1.5);
});

test('a field that clears when it is sent, and one that submits itself', async () => {
  const send = [{ set: { sent: '{{sent}}{{draft}}{{code}};', draft: '' } }];
  const app = lab([
    { type: 'field', id: 'draft', bind: 'draft', hint: 'Message' },
    { type: 'button', text: 'Send', on_tap: send },
    { type: 'text', text: 'Sent: {{sent}}' },
    { type: 'field', id: 'code', bind: 'code', hint: 'Code', input: 'number', submit_at: 4, on_submit: send },
  ]);
  const session = await recording(sandbox, ['--app', LAB], { apps: [app] });
  await session.does(
    tap('draft'),
    type('hi there'),
    tap('Send'),
    type('bye'),
    tap('Send'),
    tap('code'),
    type('2468'),
  );
  expect(await session.done()).toBe(0);
  expect(await session.replay()).toMatchObject(PASSED);
  expect(session.other.state(LAB).sent).toBe('hi there;bye;2468;');
});

test("a PIN leaves no trace, on the app's own keypad either", async () => {
  const key = (digit: string) => ({
    type: 'button',
    text: digit,
    on_tap: [{ set: { pin: `{{pin}}${digit}` } }],
  });
  const app = lab([
    { type: 'field', id: 'pin', bind: 'pin', input: 'password' },
    ...['7', '8', '9'].map(key),
  ]);
  const session = await recording(sandbox, ['--app', LAB], { apps: [app] });
  await session.does(tap('9'), tap('7'), tap('7'), tap('8'));
  expect(await session.done()).toBe(0);
  expect(session.steps()).toEqual([`launch "${LAB}"`, 'input "${secrets.PIN}"']);
  expect(session.text()).not.toContain('•');
});

test('the terminal adds assertions that hold, takes steps back, and pauses', async () => {
  const session = await recording(sandbox, ['--app', SHOP]);
  await session.does(
    'expect Welcome',
    'expect Welcome to Shop',
    'frobnicate',
    tap('Sign in'),
    'undo',
    'pause',
  );
  await session.does(navigate('back'), 'resume', tap([0.5, 0.09]), 'check the shop greets its guest');
  session.running.child.kill('SIGINT');
  expect(await session.running.exited).toBe(0);
  expect(session.running.stdout).toMatch(
    /Not added: .*"Welcome to Shop"[^]*Type one of[^]*Took back step 3[^]*shares of the screen/,
  );
  expect(session.steps().slice(1)).toEqual([
    'expect "Welcome to Shop"',
    'tap ["50%", "9%"]',
    'check "the shop greets its guest"',
  ]);
});

test("with --borrow it takes a farm's device for the time, and with --save the library gets the case", async () => {
  const phone = new Phone({ serial: 'a' });
  await attach(sandbox, [phone]);
  const farm = await startEmbedded(sandbox);
  await farm.ended(await farm.submit([{ key: 'home' }]));
  const [device] = await farm.idle(1);
  const env = { TAPFARM_URL: farm.url, TAPFARM_TOKEN: ADMIN_TOKEN };
  const running = sandbox.start(['record', '--app', SHOP, '--name', 'Guest', '--borrow', '--save'], env);
  await running.prints(/Recording on .* to recording\.yaml/);
  expect((await farm.client.devices()).devices[0]?.state).toBe('not_enrolled');
  await phone.person.tap('guest');
  running.child.stdin!.write('expect Catalogue\ndone\n');
  expect(await running.exited).toBe(0);
  expect((await farm.idle(1))[0]).toMatchObject({ driver: device!.driver, pool: device!.pool });
  const [, number] = /library as (\S+)\./.exec(running.stdout)!;
  expect(await farm.client.exportCase(number!)).toMatch(/Browse as guest[^]*expect: Catalogue/);
});
