import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { bench, centre, closeBenches, eventually, nodesIn } from '../../test/bench.ts';
import { loadApp } from '../index.ts';

let folder = '';
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'tapfarm-app-'));
});
afterEach(async () => {
  await closeBenches();
  await rm(folder, { recursive: true });
});

async function write(name: string, content: string) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

const COUNTER = `
package: com.example.counter
label: Counter
start: main
stored: { count: 0 }
screens:
  main:
    body:
      - { type: text, id: count, text: '{{count}} so far' }
      - type: button
        text: Add
        on_tap:
          - set: { count: '{{count + 1}}' }
          - { if: count >= 2, after_ms: 20, go: done }
  done:
    body: [{ type: button, text: Claim, slide_in: { ms: 600000, dy: 600 } }]
`;

test('runs an app from a YAML file', async () => {
  const { launch, startServer } = await bench({ apps: [await loadApp(await write('app.yaml', COUNTER))] });
  await launch('com.example.counter/.MainActivity');
  const { tap, find } = await startServer();
  await tap('Add');
  expect((await find('count'))?.text).toBe('1 so far');
  await tap('Add');
  const { y } = centre(await eventually(() => find('Claim')));
  expect(await eventually(async () => centre(await find('Claim')).y < y)).toBe(true);
});

test.each([
  ['go: done', 'go: gone', /no screen named "gone"\n.*screens.main.body/],
  ['count + 1', 'count +', /Unexpected end in the expression "count \+"/],
  ['on_tap', 'on_tapp', /Unrecognized key: "on_tapp"/],
  ['screens:', 'screens: [', /app.yaml is not valid/],
])('refuses an app with "%s" changed to "%s"', async (from, to, message) => {
  await expect(loadApp(await write('app.yaml', COUNTER.replace(from, to)))).rejects.toThrow(message);
});

test('plays captured screens in both dialects, and moves on only for the recorded target', async () => {
  const button =
    'class="android.widget.Button" package="a.b" text="Tom &amp; Jo" clickable="true" bounds="[100,900][300,950]"';
  const root = 'class="android.widget.FrameLayout" package="a.b" bounds="[0,0][540,960]"';
  await write(
    '0.xml',
    `<hierarchy rotation="0"><node ${root}><node index="4" ${button}/></node></hierarchy>`,
  );
  await write(
    '1.xml',
    `<hierarchy><android.widget.FrameLayout ${root}><android.widget.Button ${button}/></android.widget.FrameLayout></hierarchy>`,
  );
  await write('2.xml', `<hierarchy><node ${root}/></hierarchy>`);
  const actions = [
    { from: '0.xml', to: '1.xml', action: 'tap', point: [110, 910] },
    { from: '1.xml', to: '2.xml', action: 'tap', point: [110, 910], bounds: [100, 900, 120, 920] },
  ];
  await write('actions.json', JSON.stringify(actions));
  const { phone, shell, launch, startServer } = await bench({ apps: [await loadApp(folder)] });
  await launch('a.b/.MainActivity');
  expect((await shell('wm size')).out).toBe('Physical size: 540x960\n');
  await shell('input tap 50 50; input tap 290 940');
  const dump = (await shell('uiautomator dump /dev/tty')).out;
  expect(dump).toContain('<node index="0" text="Tom &amp; Jo" resource-id="" class="android.widget.Button"');
  expect(nodesIn(dump)).toHaveLength(3);
  await shell('input tap 290 940; input tap 105 905');
  expect(phone.inputs.map((input) => input.outcome)).toEqual(['miss', 'hit', 'miss', 'hit']);
  expect(phone.state('a.b')).toEqual({ screen: '2.xml', hits: 2, misses: 2, finished: true });

  await shell('am start -S -W -n a.b/.MainActivity');
  const { call } = await startServer();
  expect((await call('GET', '/source')).value).toContain('<android.widget.Button index="4" package="a.b"');
});
