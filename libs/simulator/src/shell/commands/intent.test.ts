import { afterEach, expect, test } from '@jest/globals';
import { bench, closeBenches, SHOP } from '../../../test/bench.ts';
import { APP, running, smallApp } from '../../../test/small-app.ts';
import { shopApp } from '../../index.ts';

afterEach(closeBenches);

const VIEW = 'am start -W -a android.intent.action.VIEW -d';

test('a link reaches its app, running or not', async () => {
  const links = [{ url: 'https://example.com/item', on_open: [{ set: { item: '{{intent.query.id}}' } }] }];
  const { shell, state } = await running([], { links });
  await shell(`${VIEW} 'https://example.com/item/?id=a%20b&x=1'`);
  expect(state().item).toBe('a b');
  const cold = await shell(`am force-stop ${APP}; ${VIEW} 'https://example.com/item?id=2' -p ${APP}`);
  expect([cold.out, state().item]).toEqual([expect.stringContaining('LaunchState: COLD'), '2']);
  expect(await shell(`${VIEW} https://example.com/other`)).toMatchObject({
    status: 0,
    out: expect.stringContaining(
      'Error: Activity not started, unable to resolve Intent { act=android.intent.action.VIEW dat=https://example.com/... flg=0x10000000 }',
    ),
  });
});

test('two apps that take a link bring a chooser, unless one is named', async () => {
  const { shell, phone } = await bench({ apps: [shopApp, smallApp([], { links: [{ url: 'shop:' }] })] });
  expect((await shell(`${VIEW} shop://cart`)).out).toContain(
    'Activity: android/com.android.internal.app.Resolver',
  );
  expect(phone.screen).toEqual({ package: 'android', name: 'chooser' });
  await shell(`${VIEW} shop://cart -p ${SHOP}`);
  expect(phone.screen).toEqual({ package: SHOP, name: 'cart' });
});

test('extras keep their types, and reach only an app that starts afresh', async () => {
  const { start, state } = await running([], { on_start: [{ set: { got: '{{intent.extras}}' } }] });
  const extras = '--es s -x --ez z true --ei i -010 --el l 9000000000 --ef f 1.5';
  await start(extras);
  expect(state().got).toEqual({});
  expect((await start(`-S ${extras}`)).out).toContain('(has extras) }');
  expect(state().got).toEqual({ s: '-x', z: true, i: -8, l: 9e9, f: 1.5 });
  expect(await start('--ei i 9000000000')).toMatchObject({
    status: 255,
    err: expect.stringContaining('NumberFormatException'),
  });
});

test.each([
  ['content://notes/1', 'Hello 中', ''],
  ['content://notes/2', '', 'FileNotFoundException'],
  ['content://vault/1', '', 'SecurityException: Permission Denial'],
  ['content://none/1', '', 'Error while accessing provider:none\njava.lang.IllegalStateException'],
])('content read of %s exits 0', async (uri, out, err) => {
  const content = {
    'content://notes/1': 'Hello {{who}}',
    'content://vault/1': { text: 'x', exported: false },
  };
  const { shell } = await bench({ apps: [smallApp([], { content, vars: { who: '中' } })] });
  expect(await shell(`content read --uri ${uri}`)).toEqual({
    out,
    err: expect.stringContaining(err),
    status: 0,
  });
});
