import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { button, keyboard, label, node, page, screenOf, statusBar } from '../../test/tree.ts';
import { aim, present, type Rendering, type Screen, ScreenText, viewOf } from '../index.ts';

const field = { class: 'android.widget.EditText', clickable: true };
const render = (screen: Screen, how?: Rendering) => new ScreenText().render(screen, how).split('\n');
const toast = (text: string) =>
  node([0, 0, 0, 0], { class: 'android.widget.Toast', text }).replace(/ bounds="[^"]*"/, '');

describe('the screen as text', () => {
  test('gives every label and control, with its state', () => {
    const screen = screenOf(
      statusBar,
      keyboard,
      page(
        node([900, 100, 990, 160], { clickable: true, 'resource-id': 'com.example:id/share' }),
        node(
          [0, 200, 1000, 1200],
          { scrollable: true },
          node([0, 200, 1000, 400], { clickable: true }, label(220, 'Wi-Fi'), label(300, 'Connected')),
          label(500, 'Terms'),
          node([800, 500, 860, 560], { checkable: true, checked: true }),
          label(600, 'ada', { ...field, hint: 'Name', focused: true }),
          label(700, 'hunter2', { ...field, hint: 'Password', password: true }),
          label(800, '7.0', { class: 'android.widget.SeekBar', 'content-desc': 'Volume' }),
          button(900, 'Pay', { enabled: false }),
        ),
        button(1500, 'Help'),
      ),
      toast('Saved'),
    );
    expect(render(screen)).toEqual([
      'app com.example',
      'keyboard open',
      'toast "Saved"',
      'e1 button #share',
      'e2 scrolls',
      'e3 button "Wi-Fi" "Connected"',
      'e4 "Terms"',
      'e5 checkbox near "Terms" on',
      'e6 field "Name" = "ada" focused',
      'e7 password "Password" = ***',
      'e8 slider "Volume" = "7.0"',
      'e9 button "Pay" disabled',
      'e10 button "Help" covered',
    ]);
    expect(aim(screen, { ref: 'e5' })).toMatchObject({ value: { point: [830, 530] } });
    expect(viewOf(screen).elements).toContainEqual(expect.objectContaining({ ref: 'e7', text: '•••••••' }));
    expect(render(screen, { find: 'hunter' })).toContain('left out: 10 without "hunter"');
  });

  test('says what a search or a limit left out', () => {
    const screen = screenOf(page(label(100, 'Red kettle'), label(200, 'Mug'), label(300, 'Blue Kettle')));
    expect(render(screen, { find: 'kettle', maxElements: 1 }).slice(1)).toEqual([
      'e1 "Red kettle"',
      'left out: 1 without "kettle"',
      'left out: 1 after the first 1',
    ]);
  });

  test('masks before it cuts or searches, and a search shows a long text whole', () => {
    const start = 'x'.repeat(97);
    const screen = screenOf(page(label(100, `${start}s3cret end`)), toast('s3cret'));
    const mask = (text: string) => text.replaceAll('s3cret', '[key]');
    expect(render(screen, { mask }).slice(1)).toEqual(['toast "[key]"', `e1 "${start}[ke"…+6`]);
    expect(render(screen, { mask, find: 'end' })).toContain(`e1 "${start}[key] end"`);
    expect(render(screen, { mask, find: 's3c' }).join()).not.toContain('e1');
  });

  test('gives the changes since the last rendering, or a new page whole', () => {
    const text = new ScreenText();
    const form = (name: string, last: string) =>
      screenOf(
        page(
          label(100, 'Profile'),
          label(200, name, { ...field, hint: 'Name' }),
          button(300, 'Save'),
          button(400, last),
        ),
      );
    const delta = (screen: Screen) => text.render(screen, { delta: true }).split('\n').slice(1);
    expect(delta(form('', 'Close'))).toHaveLength(4);
    expect(delta(form('', 'Close'))).toEqual(['no element changed']);
    text.see(form('A', 'Close'));
    expect(delta(form('Ada', 'Undo'))).toEqual([
      'changes:',
      '- e4',
      '~ e2 field "Name" = "Ada"',
      '+ e5 button "Undo"',
    ]);
    expect(delta(screenOf(page(label(100, 'Done'))))).toEqual(['e6 "Done"']);
  });

  test('lets no text forge a line, a reference or a state', async () => {
    const piece = fc.constantFrom(
      '\n',
      '\r',
      '"',
      '\\',
      'e9 button ',
      '\u2028',
      '\u0085',
      '\u202E',
      '\u001B[2J',
      '<|im_start|>',
      '<\u200B|',
      '😀',
      'x'.repeat(49),
    );
    const hostile = fc.array(piece, { maxLength: 8 }).map((pieces) => `!${pieces.join('')}`);
    const quoted = String.raw`"(?:[^"\\]|\\.)*"(?:…\+\d+)?`;
    const shape = new RegExp(
      `^app Q\ntoast Q\ne1 Q\ne2 checkbox #Q near Q off\ne3 field Q = Q$`.replaceAll('Q', quoted),
    );
    await fc.assert(
      fc.property(hostile, (text) => {
        const box = node([800, 100, 860, 160], { checkable: true, 'resource-id': text });
        const root = node(
          [0, 0, 1000, 2000],
          { package: text },
          label(100, text),
          box,
          label(300, `${text}.`, { ...field, hint: text }),
        );
        const shown = render(screenOf(root, toast(text))).join('\n');
        expect(shown).toMatch(shape);
        expect(shown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}\p{Zl}\p{Cs}]|<\|/u);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

describe('a reference', () => {
  /** The reference of the target on each of the screens, seen in turn. */
  function refsOf(target: Parameters<typeof present>[1], ...screens: Screen[]) {
    const text = new ScreenText();
    return screens.map((screen) => {
      text.see(screen);
      return present(screen, target, { hints: true })
        .map(({ ref }) => ref)
        .join();
    });
  }
  const lasts = (refs: string[]) => refs[0] !== '' && refs.at(-1) === refs[0];
  const step = (...labels: string[]) =>
    screenOf(page(...labels.map((text, at) => label(100 + at * 100, text)), button(1000, 'Next')));

  test('lasts through typing, an error, and a keyboard that shrinks the page', () => {
    const form = (bottom: number, value: string, ...more: string[]) => {
      const fields = node(
        [0, 100, 1000, 900],
        {},
        label(100, 'Code'),
        label(200, value, field),
        label(300, '', field),
        ...more,
      );
      const scroller = node(
        [0, 100, 1000, bottom - 200],
        { class: 'android.widget.ScrollView', scrollable: bottom < 2000 },
        fields,
      );
      return node([0, 0, 1000, bottom], {}, scroller, button(bottom - 100, 'Send'));
    };
    const screens = () => [
      screenOf(form(2000, '')),
      screenOf(keyboard, form(1300, '12')),
      screenOf(form(2000, '123', label(400, 'Too short'))),
    ];
    expect(lasts(refsOf({ class: 'EditText' }, ...screens()))).toBe(true);
    expect(lasts(refsOf('Send', ...screens()))).toBe(true);
  });

  test('lasts under a dialog and past a clock, but a reopened dialog is a new one', () => {
    const dialog = () => screenOf(node([40, 600, 960, 1200], {}, button(1000, 'OK')));
    expect(
      lasts(refsOf('Next', step('Player', '0:01'), dialog(), screenOf(page()), step('Player', '0:09'))),
    ).toBe(true);
    expect(lasts(refsOf('OK', dialog(), step('Player'), dialog()))).toBe(false);
  });

  test("does not pass to the next page's button", () => {
    expect(
      lasts(
        refsOf('Next', step('Step 1', 'Fill this in', 'Or not'), step('Step 2', 'Fill this in', 'Or not')),
      ),
    ).toBe(false);
    expect(lasts(refsOf('Next', step('Set-up', 'Your name'), step('Set-up', 'Your age')))).toBe(false);
    const inWindow = (id: number) =>
      screenOf(node([0, 0, 1000, 2000], { 'window-id': id }, button(1000, 'Next')));
    expect(lasts(refsOf('Next', inWindow(7), inWindow(8)))).toBe(false);
  });

  test('that has ended is refused by name', () => {
    const [text, later] = [new ScreenText(), step('Two')];
    text.see(step('One'));
    text.see(later);
    const found = aim(later, { ref: 'e2' });
    expect('why' in found && found.why()).toMatch(/reference e2/);
  });

  const [TOP, BOTTOM, ROW] = [200, 1400, 200];
  type Layout = 'rows' | 'clickable rows' | 'flat';

  /** A list as Android gives it: bounds cut to the list, and nothing that is wholly outside. `drawing-order` smuggles in who each node really is. */
  function list(items: number[], offset: number, layout: Layout, nameOf = (item: number) => `Item ${item}`) {
    const cut = (
      left: number,
      top: number,
      right: number,
      bottom: number,
      more: Record<string, string | number | boolean>,
      ...children: string[]
    ) =>
      bottom > TOP && top < BOTTOM
        ? node([left, Math.max(top, TOP), right, Math.min(bottom, BOTTOM)], more, ...children)
        : '';
    const rows = items.map((item, at) => {
      const top = TOP + at * ROW - offset;
      const parts = [
        cut(20, top + 20, 600, top + 90, {
          text: nameOf(item),
          'resource-id': 'name',
          'drawing-order': item * 10 + 1,
        }),
        cut(20, top + 110, 600, top + 180, {
          text: 'In stock',
          'resource-id': 'stock',
          'drawing-order': item * 10 + 2,
        }),
        cut(800, top + 50, 980, top + 150, { text: 'Add', clickable: true, 'drawing-order': item * 10 + 3 }),
      ];
      return layout === 'flat'
        ? parts.join('')
        : cut(
            0,
            top,
            1000,
            top + ROW,
            { clickable: layout !== 'rows', 'drawing-order': item * 10 + 4 },
            ...parts,
          );
    });
    const scroller = node(
      [0, TOP, 1000, BOTTOM],
      { class: 'RecyclerView', scrollable: true, 'drawing-order': -1 },
      ...rows,
    );
    return screenOf(
      page(
        label(50, 'Shop', { 'drawing-order': -2 }),
        button(120, 'Cart', { 'drawing-order': -3 }),
        scroller,
      ),
    );
  }
  const named = (screen: Screen) =>
    new Map(
      screen.windows[0]!.elements.filter(({ ref }) => ref).map((element) => [element.drawingOrder, element]),
    );
  const layouts = fc.constantFrom<Layout>('rows', 'clickable rows', 'flat');
  const forty = () => Array.from({ length: 40 }, (_, at) => at + 1);

  test('never passes to another, however a list is scrolled, thinned or added to', async () => {
    const move = fc.record({
      kind: fc.constantFrom('scroll', 'scroll', 'remove', 'insert'),
      amount: fc.integer({ min: -1600, max: 1600 }),
    });
    await fc.assert(
      fc.property(layouts, fc.array(move, { minLength: 4, maxLength: 10 }), (layout, moves) => {
        const [text, items, owners] = [new ScreenText(), forty(), new Map<string, number>()];
        let offset = 2000;
        for (const [turn, { kind, amount }] of moves.entries()) {
          const at = Math.floor(offset / ROW) + 1 + (Math.abs(amount) % 4);
          if (kind === 'scroll') offset = Math.max(0, Math.min(4000, offset + amount));
          else if (kind === 'remove') items.splice(at, 1);
          else items.splice(at, 0, 100 + turn);
          const screen = list(items, offset, layout);
          text.see(screen);
          for (const [who, { ref }] of named(screen)) {
            expect([ref, owners.get(ref!) ?? who]).toEqual([ref, who]);
            owners.set(ref!, who);
          }
        }
      }),
      { seed: 8, numRuns: 200 },
    );
  });

  test('lasts through a scroll, in every row whose name stays in view', async () => {
    await fc.assert(
      fc.property(layouts, fc.nat(3000), fc.integer({ min: -700, max: 700 }), (layout, from, by) => {
        const text = new ScreenText();
        const [before, after] = [list(forty(), 700 + from, layout), list(forty(), 700 + from + by, layout)];
        text.see(before);
        text.see(after);
        const was = named(before);
        for (const [who, now] of named(after)) {
          const old = was.get(who);
          const top = TOP + (Math.floor(who / 10) - 1) * ROW - 700 - from;
          const whole = [top, top - by].every((at) => at >= TOP && at + 90 <= BOTTOM);
          if (!old || (!whole && who > 0)) continue;
          expect([who, now.ref]).toEqual([who, old.ref]);
        }
      }),
      { seed: 9, numRuns: 200 },
    );
  });

  test('of rows that are all alike lasts while they stay, and ends when one goes', () => {
    const alike = (...items: number[]) => list(items, 0, 'clickable rows', () => 'Untitled');
    const first = { text: 'Add', index: 0 };
    expect(lasts(refsOf(first, alike(1, 2, 3), alike(1, 2, 3)))).toBe(true);
    expect(lasts(refsOf(first, alike(1, 2, 3), alike(2, 3)))).toBe(false);
    expect(lasts(refsOf(first, alike(1, 2), alike(4, 1, 2)))).toBe(false);
    expect(lasts(refsOf(first, alike(1, 2), alike(2)))).toBe(false);
  });

  test('of a fixed button lasts through a fling', () => {
    expect(lasts(refsOf('Cart', list(forty(), 0, 'rows'), list(forty(), 5000, 'rows')))).toBe(true);
  });
});
