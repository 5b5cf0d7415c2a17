import { buffer, text } from 'node:stream/consumers';
import { afterEach, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { bench, centre, closeBenches, eventually, INSTRUMENT, SHOP } from '../../test/bench.ts';

afterEach(closeBenches);

async function shop() {
  const phone = await bench();
  await phone.launch();
  return { ...phone, ...(await phone.startServer()) };
}

function swipe(from: number, to: number, restMs: number) {
  const actions = [
    { type: 'pointerMove', duration: 0, x: 540, y: from },
    { type: 'pointerDown' },
    { type: 'pointerMove', duration: 100, x: 540, y: to },
    { type: 'pause', duration: restMs },
    { type: 'pointerUp' },
  ];
  return { actions: [{ type: 'pointer', id: 'finger', parameters: { pointerType: 'touch' }, actions }] };
}

test('the server needs its APKs, shuts the dump out, and dies with its stream', async () => {
  const { shell, device, startServer } = await bench();
  expect((await shell(INSTRUMENT)).err).toContain('INSTRUMENTATION_FAILED');
  await expect(device.openTcp(6790)).rejects.toThrow('closed');
  const { instrumentation, call } = await startServer();
  expect(await shell('uiautomator dump')).toMatchObject({ err: 'Killed\n', status: 137 });
  instrumentation.destroy();
  await eventually(async () => (await shell('pidof io.appium.uiautomator2.server')).status === 1);
  await expect(call('GET', '/source')).rejects.toThrow(/closed|hang up|ECONNRESET|EPIPE/);
});

test('a server started in the background outlives its shell, and ends with its session', async () => {
  const { shell, http, phone, instrumentation } = await shop();
  phone.inject({ kind: 'server-crash' });
  expect(await text(instrumentation)).toContain('shortMsg=Process crashed.');
  await shell(`nohup ${INSTRUMENT} > /dev/null 2>&1 &`);
  const { sessionId } = await eventually(() =>
    http('POST', '/session', { capabilities: {} }).catch(() => undefined),
  );
  expect((await http('DELETE', `/session/${sessionId}`)).status).toBe(200);
  await eventually(async () => !(await shell('ps')).out.includes('uiautomator2'));
});

test('a new session resets the settings and replaces the old one', async () => {
  const { call, http } = await shop();
  expect((await call('POST', '/appium/settings', { settings: { unheardOf: 1 } })).status).toBe(200);
  expect((await call('POST', '/appium/settings', { settings: { enableMultiWindows: 'yes' } })).status).toBe(
    400,
  );
  expect((await call('POST', '/keys', { text: 'x'.repeat(70_000) })).status).toBe(413);
  expect((await call('POST', '/appium/device/launch_app', {})).value.error).toBe('unknown command');
  const { sessionId } = await http('POST', '/session', { capabilities: {} });
  expect((await call('GET', '/source')).value.error).toBe('invalid session id');
  expect((await http('GET', `/session/${sessionId}/appium/settings`)).value).toMatchObject({
    waitForIdleTimeout: 10_000,
    enableMultiWindows: false,
  });
});

test('a customer signs in and orders a kettle', async () => {
  const { phone, call, shell, tap, fill, find, still, click, source } = await shop();
  await tap('Sign in');
  expect(await still('email')).toMatchObject({ text: 'Email', 'showing-hint': 'true' });
  await fill('email', 'zoë+中文@example.com');
  await fill('password', 'wrong guess');
  expect(await find('password')).toMatchObject({ text: '•••••••••••', password: 'true' });
  await tap('submit');
  await still('Wrong email or password');
  await fill('password', 'correct horse\\n');
  await still('Catalogue');

  expect(await find('Blue kettle')).toBeUndefined();
  await call('POST', '/actions', swipe(2000, 500, 60));
  await tap('Blue kettle');
  await tap('Increase quantity');
  await tap('Add to cart');
  expect(await find('Added to cart')).toEqual({
    index: '3',
    package: 'com.android.settings',
    class: 'android.widget.Toast',
    text: 'Added to cart',
    displayed: 'true',
  });

  await tap('Cart');
  await tap('Remove Blue kettle');
  expect(await find('Checkout')).toBeUndefined();
  await tap('Cancel');
  expect((await find('total'))?.text).toBe('$78.00');
  await tap('Checkout');
  await fill('full_name', 'Zoë');
  await fill('address', '1 High Street');
  await fill('card', '4242424242424242');
  expect((await find('card'))?.text).toBe('4242 4242 4242 4242');

  const windows = (await call('POST', '/appium/list_windows', { skipScreenshots: true })).value;
  expect(windows.map((window: { type: number }) => window.type)).toEqual([3, 3, 2, 1]);
  await click(centre(await find('Place order')));
  expect(phone.inputs.at(-1)).toMatchObject({ window: 'keyboard', hit: '0' });
  await call('POST', '/appium/device/press_keycode', { keycode: 4 });
  await tap('Place order');
  await still('Order placed');
  expect((await source()).map((node) => node.text)).toContain('Thank you, Zoë. You paid $78.00.');

  await shell(`am force-stop ${SHOP}`);
  expect(phone.state(SHOP)).toMatchObject({ orders: 1, account: '' });
  await shell(`pm clear ${SHOP}`);
  expect(phone.state(SHOP).orders).toBe(0);
});

test('a list clips its rows, follows a resting finger exactly, and flies on after a fling', async () => {
  const { call, tap, source, find } = await shop();
  await tap('Browse as guest');
  const before = centre(await find('Ramen bowl')).y;
  await call('POST', '/actions', swipe(1800, 1300, 60));
  expect(before - centre(await find('Ramen bowl')).y).toBeCloseTo(500 - 21, -1);
  const first = (await source()).find((node) => node['resource-id']?.endsWith('/product'));
  expect(first?.bounds).toMatch(/^\[0,242\]/);
  await call('POST', '/actions', swipe(2000, 800, 0));
  expect(await eventually(() => find('Night light'))).toBeDefined();
});

test.each([
  ['id', 'guest'],
  ['xpath', '//android.widget.Button[@clickable="true" and contains(@text, \'guest\')]'],
  ['xpath', '(//android.widget.Button)[2]'],
  ['-android uiautomator', 'new UiSelector().textMatches("(?is).*\\QAS GUEST\\E.*").clickable(true)'],
  ['-android uiautomator', 'new UiSelector().resourceIdMatches(".*:id/(guest|sign_in)").instance(1)'],
])('finds by %s %s, and the element goes stale with its screen', async (strategy, selector) => {
  const { call } = await shop();
  const element = (await call('POST', '/element', { strategy, selector })).value.ELEMENT;
  expect((await call('GET', `/element/${element}/text`)).value).toBe('Browse as guest');
  expect((await call('POST', `/element/${element}/value`, { text: 'x' })).value.error).toBe(
    'invalid element state',
  );
  await call('POST', `/element/${element}/click`, {});
  expect((await call('GET', `/element/${element}/rect`)).value.error).toBe('stale element reference');
});

test('faults spoil as many reads and inputs as asked', async () => {
  const { phone, call, source, find, click } = await shop();
  const whole = (await source()).length;
  phone.inject({ kind: 'read-error' });
  phone.inject({ kind: 'empty-tree', count: 2 });
  phone.inject({ kind: 'half-tree' });
  expect((await call('GET', '/source')).status).toBe(500);
  expect([await source(), await source()].map((nodes) => nodes.length)).toEqual([1, 1]);
  expect(await find('Sign in')).toBeUndefined();
  expect(await source()).toHaveLength(whole);

  const guest = centre(await find('guest'));
  phone.inject({ kind: 'lost-reply' });
  phone.inject({ kind: 'stale-tree' });
  await expect(click(guest)).rejects.toThrow('socket hang up');
  expect(await find('Catalogue')).toBeUndefined();
  expect(await find('Catalogue')).toBeDefined();
});

test('streams scaled frames until the stream is taken away', async () => {
  const { device, phone } = await shop();
  const stream = await device.openTcp(7810);
  stream.write('GET / HTTP/1.1\r\n\r\n');
  let frames = 0;
  stream.on('data', (data: Buffer) => {
    if (data.includes('--BoundaryString\r\nContent-type') && ++frames === 2)
      phone.inject({ kind: 'no-mjpeg' });
  });
  const wire = await buffer(stream);
  const head = /Content-Length: (\d+)\r\n\r\n/.exec(wire.toString('latin1'));
  const start = (head?.index ?? 0) + (head?.[0].length ?? 0);
  expect(await sharp(wire.subarray(start, start + Number(head?.[1]))).metadata()).toMatchObject({
    format: 'jpeg',
    width: 540,
    height: 1200,
  });
  await expect(device.openTcp(7810)).rejects.toThrow('closed');
});
