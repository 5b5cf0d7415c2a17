import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Bounds, Query, Target } from '#contracts';
import { button, keyboard, label, node, page, screenOf, statusBar, tapPoint } from '../test/tree.ts';
import { aim, centreOf, holds, pointIn, present, type Screen, sight, switchOf } from './index.ts';

const tops = (screen: Screen, target: Target) => present(screen, target, {}).map(({ bounds }) => bounds[1]);
const field = { class: 'android.widget.EditText', clickable: true };
const box = (top: number, more = {}) =>
  node([800, top, 860, top + 60], { checkable: true, clickable: true, ...more });

describe('a query', () => {
  const screen = screenOf(
    page(
      label(100, 'Order 17 placed', { 'resource-id': 'com.example:id/order_17' }),
      label(200, 'a(b'),
      label(300, '', { ...field, hint: 'Name' }),
      label(400, '7', { ...field, hint: 'Age' }),
      label(500, '7.0', { class: 'android.widget.SeekBar' }),
    ),
  );

  test.each<[Query, number[]]>([
    [{ matches: 'order \\d+ PLACED' }, [100]],
    [{ matches: 'Order \\d+' }, []],
    [{ matches: 'a(b' }, [200]],
    [{ id_matches: 'order_\\d+' }, [100]],
    [{ id_matches: 'com.example:id/.*' }, [100]],
    [{ value: '' }, [300]],
    [{ value: 0 }, []],
    [{ value: 7 }, [400, 500]],
    [{ value: '7' }, [400, 500]],
    [{ value: '7.0' }, [500]],
    [{ text: 'Age', value: '7' }, [400]],
    [{ class: 'EditText', index: -1 }, [400]],
    [{ class: 'EditText', index: -3 }, []],
    [{ class: 'EditText', below: { value: '', below: 'a(b' } }, [400]],
  ])('%j', (query, expected) => {
    expect(tops(screen, query)).toEqual(expected);
  });

  test('means the innermost thing that has all its parts', () => {
    const card = (top: number, name: string) =>
      node(
        [0, top, 1000, top + 300],
        {},
        node([0, top + 10, 900, top + 90], {}, label(top + 20, name)),
        button(top + 200, 'Buy'),
      );
    const cards = screenOf(page(card(100, 'Red'), card(500, 'Blue')));
    expect(tops(cards, { has: ['Blue', 'Buy'] })).toEqual([500]);
    expect(tops(cards, { has_child: 'Blue' })).toEqual([510]);
    expect(tops(cards, { text: 'Buy', inside: { has: ['Blue', 'Buy'] } })).toEqual([700]);
  });

  test('finds nothing that a web page has parked at its edge', () => {
    const parked = node([50, 497, 450, 500], { text: 'Footer' });
    const web = node([0, 0, 1000, 500], { class: 'android.webkit.WebView' }, label(100, 'Top'), parked);
    expect([tops(screenOf(page(web)), 'Top'), tops(screenOf(page(web)), 'Footer')]).toEqual([[100], []]);
  });
});

describe('a switch', () => {
  test('belongs to the label on its line, with no clickable row', () => {
    const screen = screenOf(
      page(
        label(100, 'Terms'),
        box(100, { checked: true }),
        label(200, 'News'),
        box(200),
        label(300, 'Help'),
      ),
    );
    const switchTop = (text: string) => switchOf(present(screen, text, {})[0]!)?.bounds[1];
    expect(['Terms', 'News', 'Help'].map(switchTop)).toEqual([100, 200, undefined]);
    expect(present(screen, { checked: true }, {})).toHaveLength(1);
  });

  test('is not lent when it has words of its own, or a rival', () => {
    const rival = node([600, 200, 660, 260], { checkable: true });
    const screen = screenOf(
      page(label(100, 'Help'), box(100, { text: 'Remember me' }), label(200, 'Size'), rival, box(200)),
    );
    expect(['Help', 'Size'].flatMap((text) => tops(screen, { text, checked: false }))).toEqual([]);
  });
});

describe('aiming', () => {
  test('goes to the spot asked for, unless that is covered or outside', () => {
    const screen = screenOf(
      page(button(100, 'Bar'), node([50, 100, 150, 160], { clickable: true, text: 'Badge' })),
    );
    expect(tapPoint(screen, { text: 'Bar', at: ['100%', '50%'] })).toEqual([449, 130]);
    expect(tapPoint(screen, { text: 'Bar', at: [200, 0] })).toEqual([250, 100]);
    expect(tapPoint(screen, { text: 'Bar', at: ['10%', '50%'] })).toMatch(/covered by "Badge"/);
    expect(tapPoint(screen, { text: 'Bar', at: [400, 0] })).toMatch(/outside/);
  });

  test('takes a disabled element only for reading', () => {
    const screen = screenOf(page(button(100, 'Pay', { enabled: false })));
    expect(tapPoint(screen, 'Pay')).toMatch(/disabled/);
    expect(aim(screen, 'Pay', { anyState: true })).toHaveProperty('value');
  });

  test('says how to close the keyboard', () => {
    expect(tapPoint(screenOf(keyboard, page(button(1500, 'Pay'))), 'Pay')).toContain('hide_keyboard: true');
  });

  test('is refused beside an open drawer, where the scrim takes the touch', () => {
    const content = page(node([850, 100, 950, 200], { clickable: true, text: 'Search' }));
    const layout = (...drawer: string[]) =>
      screenOf(
        node([0, 0, 1000, 2000], { class: 'androidx.drawerlayout.widget.DrawerLayout' }, content, ...drawer),
      );
    expect(tapPoint(layout(), 'Search')).toEqual([900, 150]);
    expect(tapPoint(layout(node([0, 0, 700, 2000])), 'Search')).toMatch(/covered/);
  });

  test("passes a dock's backdrop, but not an image that is known to be on top", () => {
    const dock = (more = {}) => {
      const strip = [0, 1800, 1000, 2000];
      const image = node(strip, { class: 'android.widget.ImageView', clickable: true, ...more });
      return screenOf(
        page(node(strip, {}, node([0, 1800, 200, 2000], { text: 'Phone', clickable: true }), image)),
      );
    };
    expect(tapPoint(dock(), 'Phone')).toEqual([100, 1900]);
    expect(tapPoint(dock({ 'drawing-order': 2 }), 'Phone')).toMatch(/covered/);
  });
});

describe("by Maestro's rules", () => {
  const screen = screenOf(
    statusBar,
    page(
      label(100, 'Go'),
      node(
        [0, 200, 1000, 400],
        { 'content-desc': 'Two\nlines', 'resource-id': 'card' },
        label(250, 'Two\nlines'),
        box(320),
      ),
      button(900, 'Go'),
      node([600, 500, 900, 560], { text: 'Go', clickable: true }),
      label(1000, 'Total ($5)'),
      label(1100, '', { ...field, hint: 'Email' }),
    ),
  );

  test.each<[string, Query, number[]]>([
    ['clickables come first, in the order of the tree', { matches: 'go' }, [900, 500, 100]],
    ['an index counts from the top', { matches: 'Go', index: 1 }, [500]],
    ['a line break may be a space, and the deepest match wins', { matches: 'Two lines' }, [250]],
    ['one line is not enough', { matches: 'Two' }, []],
    ['a pattern may equal the text', { matches: 'Total ($5)' }, [1000]],
    ['hints count', { matches: 'Email' }, [1100]],
    ['so do the bars', { matches: '12:00' }, [0]],
    ['below is not the nearest', { matches: 'Go', below: { id_matches: 'card' } }, [900, 500]],
    ['beside knows no rows', { matches: 'Go', right_of: { matches: 'Email' } }, [500]],
    ['inside takes in the parent', { id_matches: 'card', inside: { id_matches: 'card' } }, [200]],
    ['has keeps every ancestor', { has: [{ matches: 'Two lines' }] }, [0, 200]],
    ['has_child keeps the parent', { has_child: { matches: 'Two lines' } }, [200]],
    ['a plain label is not checked', { matches: 'Total.*', checked: false }, [1000]],
  ])('%s', (_, query, expected) => {
    expect(tops(screen, { ...query, rules: 'maestro' })).toEqual(expected);
  });

  test('one of several is tapped, but never a covered or disabled one', () => {
    const go: Query = { matches: 'Go', rules: 'maestro' };
    expect(tapPoint(screen, go)).toEqual([250, 930]);
    expect(tapPoint(screenOf(keyboard, page(button(1500, 'Go'))), go)).toMatch(/keyboard/);
    expect(tapPoint(screenOf(page(button(100, 'Go', { enabled: false }))), go)).toMatch(/disabled/);
  });

  test('a toast can be seen, and not touched', () => {
    const toasted = screenOf(page(), '<node class="android.widget.Toast" text="Saved"/>');
    const saved: Query = { matches: 'Saved', rules: 'maestro' };
    expect(sight(toasted, saved, {})).toHaveProperty('value');
    expect(aim(toasted, saved)).toHaveProperty('why');
  });
});

describe('on any layout', () => {
  const size = fc.integer({ min: 1, max: 190 });
  const bounds = fc
    .tuple(fc.nat(800), fc.nat(1800), size, size)
    .map(([x, y, width, height]): Bounds => [x, y, x + width, y + height]);
  const several = fc.array(bounds, { minLength: 1, maxLength: 30, size: 'max' });
  const all = (text: string, boxes: Bounds[]) => boxes.map((each) => node(each, { text }));

  test('a side gives what comparing every pair gives', async () => {
    const side = fc.constantFrom('below', 'above', 'left_of', 'right_of');
    await fc.assert(
      fc.property(several, several, side, (items, anchors, side) => {
        const gap = (item: Bounds, [left, top, right, bottom]: Bounds) => {
          const [x, y] = centreOf(item);
          const beyond = { below: y - bottom, above: top - y, right_of: x - right, left_of: left - x }[side];
          if (beyond < 0) return Infinity;
          if (side.endsWith('_of')) return item[1] < bottom && item[3] > top ? beyond : Infinity;
          return beyond + Math.max(0, item[0] - right, left - item[2]);
        };
        const nearest = items.filter((item) =>
          anchors.some(
            (anchor) =>
              gap(item, anchor) < Infinity && items.every((other) => gap(other, anchor) >= gap(item, anchor)),
          ),
        );
        const screen = screenOf(page(...all('Item', items), ...all('Anchor', anchors)));
        const found = present(screen, { text: 'Item', [side]: 'Anchor' }, {});
        expect(found.map(({ bounds }) => bounds.join()).sort()).toEqual(
          nearest.map((each) => each.join()).sort(),
        );
      }),
      { seed: 3, numRuns: 200 },
    );
  });

  test('indexes from either end name each match once, and several matches are never tapped', async () => {
    await fc.assert(
      fc.property(several, fc.constantFrom(undefined, 'maestro' as const), (items, rules) => {
        const screen = screenOf(page(...all('Item', items)));
        const at = (index: number) => present(screen, { text: 'Item', index, rules }, {});
        const forwards = items.flatMap((_, index) => at(index));
        expect(new Set(forwards).size).toBe(items.length);
        expect(items.flatMap((_, index) => at(index - items.length)).map(({ index }) => index)).toEqual(
          forwards.map(({ index }) => index),
        );
        expect(at(items.length)).toEqual([]);
        expect('value' in aim(screen, 'Item')).toBe(items.length === 1);
      }),
      { seed: 4, numRuns: 50 },
    );
  });

  test('a share of the bounds is inside them', async () => {
    await fc.assert(
      fc.property(bounds, fc.nat(100), fc.nat(100), (each, x, y) => {
        expect(holds(each, pointIn(each, [`${x}%`, `${y}%`]))).toBe(true);
      }),
      { seed: 5 },
    );
  });

  test('any text, however like a pattern, finds its own label', async () => {
    const text = fc.string({ unit: 'grapheme' }).map((rest) => `x${rest}`);
    await fc.assert(
      fc.property(text, (text) => {
        const screen = screenOf(page(label(100, text)));
        expect(tops(screen, text)).toEqual([100]);
        expect(tops(screen, { matches: text, rules: 'maestro' })).toContain(100);
      }),
      { seed: 6 },
    );
  });
});
