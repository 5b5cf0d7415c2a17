import { afterEach, expect, test } from '@jest/globals';
import { centre, closeBenches, eventually, nodesIn } from '../../test/bench.ts';
import { running, smallApp } from '../../test/small-app.ts';

afterEach(closeBenches);

type Point = { x: number; y: number };
const SCALE = 420 / 160;
const move = (to: Point, duration: number) => ({ type: 'pointerMove', duration, ...to });
const rest = (duration: number) => ({ type: 'pause', duration });
const [DOWN, UP] = [{ type: 'pointerDown' }, { type: 'pointerUp' }];
const fingers = (...all: object[][]) => ({
  actions: all.map((actions, i) => ({ type: 'pointer', id: `f${i}`, actions })),
});
const dragBy = (from: Point, dx: number, dy: number, restMs = 60) =>
  fingers([
    move(from, 0),
    DOWN,
    move({ x: from.x + dx * SCALE, y: from.y + dy * SCALE }, 100),
    rest(restMs),
    UP,
  ]);
const numbered = (count: number, keys: object = {}) =>
  Array.from({ length: count }, (_, i) => ({ type: 'button', text: `Row ${i}`, ...keys }));

test("a slider's value is the server's text, is set by number, and is missing from the dump", async () => {
  const { call, find, state, shell, phone } = await running([
    { type: 'slider', id: 'level', bind: 'level', max: 50 },
  ]);
  const { ELEMENT } = (
    await call('POST', '/element', { strategy: 'class name', selector: 'android.widget.SeekBar' })
  ).value;
  const set = async (text: string) =>
    (await call('POST', `/element/${ELEMENT}/value`, { text })).value?.error;
  expect([await set('30.9'), (await find('level'))?.text]).toEqual([undefined, '30.0']);
  expect([await set('99'), state().level]).toEqual([undefined, 50]);
  expect([await set('50'), await set('loud')]).toEqual(['invalid element state', 'invalid argument']);
  const middle = centre(await find('level'));
  await shell(`input tap ${middle.x} ${middle.y}`);
  expect(state().level).toBe(25);
  await call('POST', '/actions', dragBy(middle, -190, 0));
  expect([state().level, phone.inputs.at(-1)]).toMatchObject([0, { kind: 'swipe', hit: 'level' }]);
  phone.inject({ kind: 'server-crash' });
  const dump = nodesIn((await shell('uiautomator dump /dev/tty')).out);
  expect(dump.find((node) => node.class === 'android.widget.SeekBar')?.text).toBe('');
  expect(() => smallApp([{ type: 'slider', bind: 'a', min: 5, max: 5 }])).toThrow('max above min');
});

test('a timeline loses the slop, and flies on if the finger does not rest', async () => {
  const timeline = {
    type: 'timeline',
    id: 'time',
    bind: 'at',
    max: 3600,
    tick: 60,
    spacing: 60,
    labels: 'time',
  };
  const { call, find, state } = await running([timeline], { vars: { at: 600 } });
  const pointer = centre(await find('pointer'));
  expect(Math.abs(centre(await find('10:00')).x - pointer.x)).toBeLessThanOrEqual(1);
  await call('POST', '/actions', dragBy(pointer, -128, 0));
  expect([state().at, centre(await find('pointer'))]).toEqual([720, pointer]);
  await call('POST', '/actions', dragBy(pointer, -128, 0, 0));
  await eventually(() => Number(state().at) > 900);
});

test('a pointer follows the finger along a scale that stands still', async () => {
  const { call, find, state } = await running([
    { type: 'timeline', bind: 'at', max: 100, tick: 25, moves: 'pointer' },
  ]);
  await call(
    'POST',
    '/actions',
    fingers([move(centre(await find('0')), 0), DOWN, move(centre(await find('75')), 60), UP]),
  );
  expect(state().at).toBe(75);
});

test('nested containers take their own axis, and hand the page what they have no room for', async () => {
  const { call, find, phone } = await running([
    { type: 'strip', id: 'strip', children: numbered(6).map((cell, i) => ({ ...cell, text: `Cell ${i}` })) },
    { type: 'column', id: 'inner', height: 200, children: numbered(5) },
    { type: 'spacer', height: 2000 },
  ]);
  const [strip, inner] = [centre(await find('strip')), centre(await find('inner'))];
  expect([await find('Cell 3'), await find('Row 4')]).toEqual([undefined, undefined]);
  await call('POST', '/actions', dragBy(strip, -150, -10));
  await call('POST', '/actions', dragBy(inner, 0, -90));
  expect([await find('Cell 3'), await find('Row 4')]).not.toContain(undefined);
  expect(centre(await find('inner'))).toEqual(inner);
  await call('POST', '/actions', dragBy(inner, 0, -30));
  expect(centre(await find('inner')).y).toBeLessThan(inner.y);
  expect(phone.inputs.map(({ hit }) => hit)).toEqual(['strip', 'inner', 'inner']);
});

test.each([
  [100, { double: 1, single: 0 }, 'double-tap'],
  [0, { double: 0, single: 1 }, 'tap'],
  [400, { double: 0, single: 2 }, 'tap'],
])('two taps %i ms apart give %j', async (gap, counts, kind) => {
  const count = (name: string) => [{ set: { [name]: `{{${name} + 1}}` } }];
  const photo = { type: 'button', text: 'Photo', on_tap: count('single'), on_double_tap: count('double') };
  const { call, find, state, phone } = await running([photo], { vars: { single: 0, double: 0 } });
  await call(
    'POST',
    '/actions',
    fingers([move(centre(await find('Photo')), 0), DOWN, UP, rest(gap), DOWN, UP]),
  );
  await eventually(() => state().single === counts.single);
  expect([state(), phone.inputs.at(-1)?.kind]).toEqual([counts, kind]);
});

test('a row is picked up only by a long press', async () => {
  const on_drop = [{ set: { tasks: '{{move(tasks, dragged, index)}}' } }];
  const list = {
    type: 'column',
    each: 'tasks',
    drag: 'index',
    on_drop,
    children: [{ type: 'item', text: '{{item}}' }],
  };
  const { shell, find, state, phone } = await running([list], { vars: { tasks: ['a', 'b', 'c'] } });
  const [from, to] = [centre(await find('a')), centre(await find('c'))];
  await shell(`input swipe ${from.x} ${from.y} ${to.x} ${to.y} 500`);
  expect(state().tasks).toEqual(['a', 'b', 'c']);
  await shell(`input draganddrop ${from.x} ${from.y} ${to.x} ${to.y} 500`);
  expect(state().tasks).toEqual(['b', 'c', 'a']);
  expect(phone.inputs.at(-1)).toMatchObject({ kind: 'drag-and-drop', hit: 'a', onto: 'c' });
});

test('a canvas zooms once the fingers are far enough apart, and turns with them', async () => {
  const { call, find, state, phone } = await running([
    { type: 'canvas', id: 'map', zoom: 'zoom', angle: 'angle' },
  ]);
  const { x, y } = centre(await find('map'));
  const gesture = (radius: number, dx: number, dy: number) =>
    call(
      'POST',
      '/actions',
      fingers(
        ...[1, -1].map((side) => [
          move({ x: x + side * radius, y }, 0),
          DOWN,
          move({ x: x + side * dx, y: y + side * dy }, 200),
          UP,
        ]),
      ),
    );
  await gesture(100, 200, 0);
  expect([state().zoom, phone.inputs.at(-1)]).toMatchObject([
    1,
    { kind: 'multi-touch', hit: 'map', spread: 2 },
  ]);
  await gesture(240, 480, 0);
  expect(state().zoom).toBeCloseTo(480 / 264);
  await gesture(100, 0, 100);
  expect(state().angle).toBeCloseTo(90);
});

test.each([
  ['unclipped', /^\[42,3\d{3}\]\[1038,3\d{3}\]$/],
  ['empty', /^\[0,0\]\[0,0\]$/],
])('a WebView reports what is below the fold with %s bounds', async (offscreen, bounds) => {
  const children = [
    { type: 'spacer', height: 1200 },
    { type: 'button', text: 'Accept', on_tap: [{ set: { done: true } }] },
  ];
  const { call, find, tap, state } = await running([{ type: 'webview', id: 'web', offscreen, children }]);
  expect((await find('Accept'))?.bounds).toMatch(bounds);
  const web = centre(await find('web'));
  for (let i = 0; i < 3; i += 1) await call('POST', '/actions', dragBy(web, 0, -280));
  await tap('Accept');
  expect(state().done).toBe(true);
});

test('a merged node looks enabled, while its middle is a disabled button', async () => {
  const children = [
    { type: 'button', text: 'Back', enabled: 'false' },
    { type: 'button', text: 'Next', width: 100, on_tap: [{ set: { page: 2 } }] },
  ];
  const { find, tap, click, state } = await running([{ type: 'merged', children }]);
  const node = await find('Back\nNext');
  expect([node?.enabled, await find('Next')]).toEqual(['true', undefined]);
  await tap('Back\nNext');
  expect(state()).toEqual({});
  await click({ ...centre(node), x: 950 });
  expect(state()).toEqual({ page: 2 });
});

test('a checkbox can have no label, and a panel can hide itself', async () => {
  const on_tap = [{ after_ms: 50, set: { open: false } }];
  const body = [
    { type: 'checkbox', bind: 'open', on_tap },
    { type: 'text', text: 'Panel', if: 'open' },
  ];
  const { source, click, find, phone, state } = await running(body);
  const box = (await source()).find((node) => node.checkable === 'true');
  expect([box?.text, box?.['content-desc'], box?.clickable]).toEqual(['', undefined, 'true']);
  const opened = new Promise((resolve) => phone.once('input', () => resolve(state().open)));
  await click(centre(box));
  expect(await opened).toBe(true);
  await eventually(async () => !(await find('Panel')));
});
