import { expect, test } from '@jest/globals';
import sharp from 'sharp';
import type { Screen } from '#screen';
import { keyboard, label, node, page, screenOf } from '../../../screen/test/tree.ts';
import { prepareImage, Privacy } from './index.ts';

const plain = (width: number, height: number, background = '#fff') =>
  sharp({ create: { width, height, channels: 3, background } })
    .jpeg()
    .toBuffer();
const hides = (text: string) => text.includes('hunter2');
const prepare = (jpeg: Uint8Array, ...screens: Screen[]) => prepareImage(jpeg, screens, hides, new Privacy());

/** Says of points on the 1000 × 2000 display whether a white image of it was blanked there. */
async function blanking(screens: Screen[], width = 500, privacy = new Privacy()) {
  const result = await prepareImage(await plain(width, width * 2), screens, hides, privacy);
  const { data, info } = await sharp(result!.jpeg).greyscale().raw().toBuffer({ resolveWithObject: true });
  const scaled = (place: number) => Math.floor((place * info.width) / 1000);
  return (...points: number[][]) => points.map(([x, y]) => data[scaled(y!) * info.width + scaled(x!)]! < 190);
}

test.each([250, 1000, 1440])(
  'private elements are blanked to their corners in an image %i wide',
  async (width) => {
    const elements = [
      label(100, 'Call 13800138000'),
      label(300, '', { 'content-desc': 'ada@example.com' }),
      label(500, 'It is hunter2'),
      label(700, '••••', { password: true }),
      label(900, '', { hint: '4242 4242 4242 4242' }),
      label(1200, '4829'),
    ];
    const screen = screenOf(page(...elements, label(1100, 'Verification code'), label(1500, 'Total $39.00')));
    const at = await blanking([screen], width);
    for (const top of [100, 300, 500, 700, 900, 1200])
      expect(at([50, top], [449, top + 59], [520, top + 30])).toEqual([true, true, false]);
    expect(at([250, 1120], [250, 1530])).toEqual([false, false]);
  },
);

test('a value known from earlier is blanked, in any window and either read', async () => {
  const dialog = node([0, 1000, 1000, 1400], {}, label(1100, '7741'));
  const screens = [screenOf(page(label(100, '7741'))), screenOf(dialog, page(label(1700, 'It was 7741')))];
  const at = await blanking(screens, 500, new Privacy([['<code_1>', '7741']]));
  expect(at([250, 130], [250, 1130], [250, 1730], [250, 1500])).toEqual([true, true, true, false]);
});

test('an element that moved is blanked all along its way', async () => {
  const at = await blanking([300, 900].map((top) => screenOf(page(label(top, 'ada@example.com')))));
  expect(at([250, 200], [250, 600], [250, 1100])).toEqual([false, true, false]);
});

test("a code's boxes are blanked, and keys with the same digits are not", async () => {
  const boxes = ['4', '8', '2', '9'].map((text, at) => node([at * 200, 300, at * 200 + 100, 400], { text }));
  const at = await blanking([screenOf(page(label(200, 'Enter the code'), ...boxes, label(1500, '4')))]);
  expect(at([50, 350], [650, 350], [250, 1530])).toEqual([true, true, false]);
});

test('the suggestion strip is blanked only while something private is typed', async () => {
  const typing = (text: string) =>
    screenOf(keyboard, page(label(100, text, { class: 'android.widget.EditText', focused: true })));
  const points = [
    [500, 1250],
    [500, 1350],
    [500, 1800],
  ];
  expect((await blanking([typing('ada@example.com')]))(...points)).toEqual([true, true, false]);
  expect((await blanking([typing('hunter2')]))(...points)).toEqual([true, true, false]);
  expect((await blanking([typing('kettle')]))(...points)).toEqual([false, false, false]);

  const unread = typing('hunter2');
  unread.windows[0]!.elements = [];
  expect((await blanking([unread]))(...points)).toEqual([false, true, false]);
});

test('an image is made smaller, never larger', async () => {
  const screen = screenOf(page());
  const large = await prepare(await plain(1500, 3000), screen);
  expect([large, await sharp(large!.jpeg).metadata()]).toMatchObject([
    { width: 640, height: 1280 },
    { width: 640, height: 1280, format: 'jpeg' },
  ]);
  expect(await prepare(await plain(300, 600), screen)).toMatchObject({ width: 300, height: 600 });
});

test('there is no image when it cannot be made safe, or shows nothing', async () => {
  const [white, screen] = [await plain(500, 1000), screenOf(page(label(100, 'ada@example.com')))];
  const [wide, squat, black] = await Promise.all([
    plain(1000, 500),
    plain(500, 700),
    plain(500, 1000, '#000'),
  ]);
  const refused = await Promise.all([
    prepare(white, screen, { ...screen, toasts: ['Your code is 7741'] }),
    prepare(white, { ...screen, toasts: ['Saved hunter2'] }),
    prepare(wide, screenOf(page())),
    prepare(white, screen, { ...screen, width: 2000, height: 1000 }),
    prepare(squat, screen),
    prepare(white),
    prepare(black, screen),
    prepare(white.subarray(0, white.length / 2), screen),
    prepare(Buffer.from('not an image'), screen),
    prepare(new Uint8Array(), screen),
  ]);
  expect(refused).toEqual(refused.map(() => undefined));
  expect(await prepare(white, { ...screen, toasts: ['Saved'] })).toBeDefined();
});
