import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Target } from '#contracts';
import { button, keyboard, label, node, page, screenOf, statusBar, tapPoint } from '../test/tree.ts';
import { holds, isInPath, type Screen, sight } from './index.ts';

function seen(screen: Screen, target: Target, inPart = false) {
  const found = sight(screen, target, { inPart });
  return 'value' in found || found.why();
}

const row = (top: number, name: string, ...more: string[]) =>
  node([0, top, 1000, top + 200], { clickable: true }, label(top + 20, name), ...more);
const add = (top: number) => node([800, top + 60, 960, top + 140], { text: 'Add', clickable: true });

describe('text', () => {
  test('must match whole, and a miss lists what was near', () => {
    expect(seen(screenOf(page(label(100, 'Disconnected'))), 'Connected')).toMatch(
      /Near matches: "Disconnected"/,
    );
    expect(seen(screenOf(page(label(100, 'Disconnected'))), 'Connected', true)).toBe(true);
  });

  test.each([
    ['SIGN\u00A0 IN', 'sign in'],
    ['登 录', '登录'],
    ['Total:$5', 'Total: $5'],
    ['Don’t allow', "Don't allow"],
    ['Wi-Fi\nConnected', 'Connected'],
    ['a.*b', 'A.*B'],
  ])('%j is matched by %j', (text, target) => {
    expect(seen(screenOf(page(label(100, text))), target)).toBe(true);
  });

  test.each([
    ['Now here', 'Nowhere'],
    ['axxb', 'a.*b'],
  ])('%j is not matched by %j', (text, target) => {
    expect(seen(screenOf(page(label(100, text))), target)).toMatch(/not on the screen/);
  });

  test('a hint can be tapped, but is not text to expect', () => {
    const screen = screenOf(page(button(100, 'Email', { class: 'android.widget.EditText', hint: 'Email' })));
    expect(tapPoint(screen, 'Email')).toEqual([250, 130]);
    expect(seen(screen, 'Email')).toMatch(/only the hint/);
  });

  test('in the keyboard and the bars counts only when they are named', () => {
    const screen = screenOf(statusBar, keyboard, page());
    expect([seen(screen, 'Done'), seen(screen, '12:00')]).not.toContain(true);
    expect([
      seen(screen, { desc: 'Done', window: 'keyboard' }),
      seen(screen, { text: '12:00', window: 'system' }),
    ]).toEqual([true, true]);
  });
});

describe('a tap is refused', () => {
  test('when two things match, and both are named', () => {
    expect(tapPoint(screenOf(page(button(100, 'Delete'), button(300, 'Delete'))), 'Delete')).toMatch(
      /2 elements match: "Delete" at \[50, 100.*"Delete" at \[50, 300/,
    );
  });

  test('when two rows of a classic list match, though only the list is clickable', () => {
    const list = node(
      [0, 0, 1000, 900],
      { class: 'android.widget.ListView', clickable: true },
      label(100, 'Item'),
      label(300, 'Item'),
    );
    expect(tapPoint(screenOf(page(list)), 'Item')).toMatch(/2 elements match/);
  });

  test('when its rival is under the keyboard', () => {
    expect(tapPoint(screenOf(keyboard, page(button(100, 'Add'), button(1500, 'Add'))), 'Add')).toMatch(
      /2 elements match/,
    );
  });

  test('under the keyboard, though a heading says the same', () => {
    expect(
      tapPoint(screenOf(keyboard, page(label(100, 'Sign in'), button(1500, 'Sign in'))), 'Sign in'),
    ).toMatch(/covered by the keyboard/);
  });

  test('under a later clickable', () => {
    const sheet = node([0, 0, 1000, 2000], { clickable: true, 'content-desc': 'Offer' });
    expect(tapPoint(screenOf(page(button(100, 'Pay'), sheet)), 'Pay')).toMatch(/covered by "Offer"/);
  });

  test('when the button around the label is disabled', () => {
    const disabled = node([0, 90, 1000, 200], { clickable: true, enabled: false }, label(100, 'Pay'));
    expect(tapPoint(screenOf(page(disabled)), 'Pay')).toMatch(/is disabled/);
  });

  test("when its own row lacks the button, and never takes the next row's", () => {
    const screen = screenOf(page(row(100, 'Red'), row(300, 'Blue', add(300))));
    expect(tapPoint(screen, { text: 'Add', right_of: 'Red' })).toMatch(/not on the screen/);
  });
});

describe('a tap goes', () => {
  test('to the button, not the heading with the same words', () => {
    expect(tapPoint(screenOf(page(label(100, 'Sign in'), button(900, 'Sign in'))), 'Sign in')).toEqual([
      250, 930,
    ]);
  });

  test('to matches under one clickable ancestor, as one target', () => {
    expect(
      tapPoint(screenOf(page(row(100, 'Cart', label(200, '', { 'content-desc': 'Cart' })))), 'Cart'),
    ).toEqual([250, 150]);
  });

  test('to the one in an open drawer, not the one beneath it', () => {
    const drawer = node([0, 0, 800, 2000], { clickable: true }, button(900, 'Settings'));
    expect(tapPoint(screenOf(page(button(100, 'Settings'), drawer)), 'Settings')).toEqual([250, 930]);
  });

  test('to a drawer that is listed before the page, because it starts higher', () => {
    const drawer = node([0, 0, 600, 2000], {}, button(900, 'Settings'));
    expect(
      tapPoint(screenOf(page(drawer, node([0, 60, 1000, 2000], { clickable: true }))), 'Settings'),
    ).toEqual([250, 930]);
  });

  test('by drawing order, where the tree gives it', () => {
    const behind = node([0, 0, 1000, 2000], { clickable: true, text: 'Map', 'drawing-order': 1 });
    expect(tapPoint(screenOf(page(button(100, 'Back', { 'drawing-order': 2 }), behind)), 'Back')).toEqual([
      250, 130,
    ]);
  });

  test('to a row, past a button in its middle', () => {
    const inner = node([400, 100, 600, 300], { clickable: true, text: 'Delete' });
    const outer = node([0, 100, 1000, 300], { clickable: true, 'resource-id': 'com.example:id/row' }, inner);
    expect(tapPoint(screenOf(page(outer)), { id: 'row' })).toEqual([200, 200]);
  });

  test.each<Target>([
    { text: 'Add', right_of: 'Blue' },
    { text: 'Add', inside: 'Blue' },
    { text: 'Add', index: 1 },
    { text: 'Add', below: { text: 'Add', index: 0 } },
    { text: 'Add', above: 'Green' },
  ])('to the second row for %j', (target) => {
    const screen = screenOf(
      page(row(100, 'Red', add(100)), row(300, 'Blue', add(300)), row(500, 'Green', add(500))),
    );
    expect(tapPoint(screen, target)).toEqual([880, 400]);
  });

  test('only ever inside its target and outside what covers it', async () => {
    const box = fc.tuple(
      fc.nat(800),
      fc.nat(1800),
      fc.integer({ min: 1, max: 900 }),
      fc.integer({ min: 1, max: 900 }),
    );
    const bounds = box.map(([x, y, width, height]): [number, number, number, number] => [
      x,
      y,
      x + width,
      y + height,
    ]);
    let tapped = 0;
    await fc.assert(
      fc.property(bounds, fc.array(bounds, { maxLength: 6 }), (target, covers) => {
        const others = covers.map((cover) =>
          node(cover, { clickable: true, text: 'Other', 'drawing-order': 2 }),
        );
        const point = tapPoint(
          screenOf(page(node(target, { clickable: true, text: 'Go' }), ...others)),
          'Go',
        );
        if (typeof point === 'string') return true;
        tapped++;
        return holds(target, point) && !covers.some((cover) => holds(cover, point));
      }),
      { seed: 2, numRuns: 500 },
    );
    expect(tapped).toBeGreaterThan(250);
  });
});

test("a label has the state of its row's switch, and a plain label has none", () => {
  const toggle = node([800, 150, 900, 250], { checkable: true, checked: true });
  const screen = screenOf(page(row(100, 'Wi-Fi', toggle), label(900, 'Help')));
  expect(seen(screen, { text: 'Wi-Fi', checked: true })).toBe(true);
  expect(seen(screen, { text: 'Wi-Fi', checked: false })).not.toBe(true);
  expect(seen(screen, { text: 'Help', checked: false })).not.toBe(true);
});

describe('a control above the point of a tap', () => {
  const keep = button(600, 'Keep');
  const withNextAt = (top: number) => screenOf(page(keep, button(top, 'Next')));

  test('is in the way while it moves towards it, and not while it rests', () => {
    expect(isInPath([200, 630], withNextAt(300), withNextAt(380))).toBe(true);
    expect(isInPath([200, 630], withNextAt(380), withNextAt(380))).toBe(false);
  });

  test('may be in the way if only one of two reads has it', () => {
    expect(isInPath([200, 630], screenOf(page(keep)), withNextAt(380))).toBe(true);
  });
});

test('a miss says when the element is there in another state, or only as a hint', () => {
  const screen = screenOf(
    page(
      button(100, 'Dark theme', { checkable: true, checked: true }),
      button(300, '', { class: 'android.widget.EditText', hint: 'Email' }),
    ),
  );
  expect(seen(screen, { text: 'Dark theme', checked: false })).toBe('it is there, and is checked');
  expect(seen(screen, 'Email')).toContain('only the hint of the field');
});
