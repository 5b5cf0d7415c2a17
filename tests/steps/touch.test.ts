import { describe, expect, test } from '@jest/globals';
import type { Step } from '#contracts';
import { APP, button, launch, onPhone, page, text } from '../support/workbench.ts';

const count = { set: { n: '{{n + 1}}' } };

describe('tapping', () => {
  test(
    'tells a long press and a double tap from a tap',
    onPhone(
      page(
        [
          text('Photo', {
            on_tap: [{ set: { log: '{{log}}t' } }],
            on_long_press: [{ set: { log: '{{log}}l' } }],
            on_double_tap: [{ set: { log: '{{log}}d' } }],
          }),
          text('Did {{log}}'),
        ],
        { vars: { log: '' } },
      ),
      async ({ run }) => {
        const result = await run([
          launch,
          { long_press: 'Photo' },
          { double_tap: 'Photo' },
          { expect: 'Did ld' },
        ]);
        expect(result.reason).toBe('4 steps done');
      },
    ),
  );

  test(
    'taps as many times as it is told',
    onPhone(page([button('More', count)], { vars: { n: 0 } }), async ({ run, phone }) => {
      const { records } = await run([launch, { tap: 'More', times: 7 }]);
      expect([phone.state(APP).n, records[1]?.completed_taps]).toEqual([7, 7]);
    }),
  );

  test(
    'stops when the target goes, and says how far it got',
    onPhone(
      page([button('More', count, { if: 'n < 3' }), button('Delete', { set: { n: -1 } })], {
        vars: { n: 0 },
      }),
      async ({ run, phone }) => {
        const { verdict, reason } = await run([launch, { tap: 'More', times: 5, timeout_ms: 300 }]);
        expect([verdict, phone.state(APP).n]).toEqual(['failed', 3]);
        expect(reason).toContain('Taps completed: 3');
      },
    ),
  );

  test(
    'waits while another button slides across the target',
    onPhone(
      {
        ...page([
          button('Keep'),
          { type: 'spacer', height: 200 },
          button('Next', {}, { slide_in: { ms: 1200, dy: -330 } }),
        ]),
        latency: 'fast',
      },
      async ({ run, taps }) => {
        await run([launch, { tap: 'Keep' }]);
        expect(taps()).toEqual(['main:Keep']);
      },
    ),
  );

  test(
    'takes a point as shares of the screen, and refuses one off it',
    onPhone(page([text('Hello')]), async ({ run, phone }) => {
      const { reason } = await run([launch, { tap: ['50%', '25%'] }, { tap: [1080, 10] }]);
      expect(phone.inputs).toMatchObject([{ x: 540, y: 600 }]);
      expect(reason).toContain('off the screen');
    }),
  );
});

describe('two fingers', () => {
  const map = page([{ type: 'canvas', id: 'map', height: 500, min_span: 0, zoom: 'zoom', angle: 'angle' }], {
    vars: { zoom: 1, angle: 0 },
  });

  test(
    'pinch and rotate',
    onPhone(map, async ({ run, phone }) => {
      await run([launch, { pinch: 2, in: { id: 'map' } }, { rotate: -90, in: { id: 'map' } }]);
      const [spread, turn] = phone.inputs;
      expect(spread?.spread).toBeCloseTo(2, 1);
      expect(phone.state(APP).zoom).toBeGreaterThan(1.6);
      expect(turn?.degrees).toBeCloseTo(-90, -1);
    }),
  );

  test(
    'are beyond the shell driver, which says so',
    onPhone(
      map,
      async ({ run, phone }) => {
        const { verdict, reason, transient } = await run([launch, { pinch: 2 }]);
        expect([verdict, transient, phone.inputs]).toEqual(['blocked', false, []]);
        expect(reason).toContain('Use the server driver');
      },
      'shell',
    ),
  );
});

describe('dragging', () => {
  const tasks = page(
    [
      {
        type: 'column',
        each: 'tasks',
        drag: 'index',
        on_drop: [{ set: { tasks: '{{move(tasks, dragged, index)}}' } }],
        children: [{ type: 'item', text: '{{item}}' }],
      },
    ],
    { vars: { tasks: ['Wash', 'Dry', 'Fold'] } },
  );
  for (const driver of ['server', 'shell'] as const) {
    test(
      `carries a row to another's place, by the ${driver} driver`,
      onPhone(
        tasks,
        async ({ run, phone }) => {
          await run([launch, { drag: { from: 'Wash', to: 'Fold' }, hold_ms: 600 }]);
          expect(phone.state(APP).tasks).toEqual(['Dry', 'Fold', 'Wash']);
        },
        driver,
      ),
    );
  }

  const scale = (more: object, at: number) =>
    page([{ type: 'timeline', bind: 'at', min: 0, step: 1, ...more }], { vars: { at } });

  const fromTenTo = (to: number): Step => ({
    drag_scale: {
      ticks: [
        { at: '25', value: 25 },
        { at: '75', value: 75 },
      ],
      from: 10,
      to,
    },
  });

  test(
    'puts a pointer on a value between two ticks',
    onPhone(scale({ max: 100, tick: 25, moves: 'pointer' }, 10), async ({ run, phone }) => {
      await run([launch, fromTenTo(63)]);
      expect(phone.state(APP).at).toBe(63);
    }),
  );

  test(
    'moves a timeline under its pointer, short only by the touch slop',
    onPhone(scale({ max: 86_400, tick: 3600, labels: 'time' }, 36_000), async ({ run, phone }) => {
      const ticks = [
        { at: { matches: '0?9:00(:00)?' }, value: '9:00' },
        { at: { matches: '11:00(:00)?' }, value: '11:00' },
      ] as const;
      await run([launch, { drag_scale: { ticks: [...ticks], from: '10:00', to: '11:30', moves: 'scale' } }]);
      // 8 dp of slop at 80 dp an hour is six minutes.
      expect(Math.abs(Number(phone.state(APP).at) - (41_400 - 360))).toBeLessThan(60);
    }),
  );

  test(
    'refuses a drag that would leave the screen',
    onPhone(scale({ max: 100, tick: 25, moves: 'pointer' }, 10), async ({ run, phone }) => {
      const { reason } = await run([launch, fromTenTo(500)]);
      expect([reason, phone.inputs]).toEqual([expect.stringContaining('off the screen'), []]);
    }),
  );
});

describe('scrolling a named container', () => {
  const names = (prefix: string) => Array.from({ length: 14 }, (_, at) => `${prefix} ${at}`);
  const shelves = page([
    text('Film 12'),
    { type: 'strip', id: 'films', children: names('Film').map((name) => button(name)) },
    { type: 'column', id: 'songs', height: 250, children: names('Song').map((name) => button(name)) },
  ]);

  test(
    'finds its way sideways and back, and down a list within the page',
    onPhone(shelves, async ({ run, taps }) => {
      const { verdict } = await run([
        launch,
        { scroll_to: 'Film 12', in: { id: 'films' }, tap: 'Film 12' },
        { scroll_to: 'Film 1', in: { id: 'films' }, direction: 'left', tap: 'Film 1' },
        { scroll_to: 'Song 11', in: { id: 'songs' }, tap: 'Song 11' },
      ]);
      expect([verdict, taps()]).toEqual(['passed', ['main:Film 12', 'main:Film 1', 'main:Song 11']]);
    }),
  );

  test(
    'scrolls once, and leaves the rest of the page alone',
    onPhone(shelves, async ({ run }) => {
      const steps = [
        launch,
        { scroll: 'right', in: { id: 'films' } },
        { expect_gone: 'Film 0' },
        { expect: 'Song 0' },
      ] as const;
      expect((await run([...steps])).reason).toBe('4 steps done');
    }),
  );
});

describe('a panel that hides', () => {
  const player = page(
    [
      button('Controls', { set: { open: '{{!open}}' } }),
      button('Louder', count, { if: 'open' }),
      text('Volume {{n}}'),
    ],
    { vars: { open: false, n: 0 } },
  );
  const louder = { ensure_visible: { target: 'Louder', opener: 'Controls' }, tap: 'Louder' };

  test(
    'is opened only when it is hidden, and its evidence shows it open',
    onPhone(player, async ({ run, taps }) => {
      const { results } = await run([launch, louder, louder, { tap: 'Controls', unless_visible: 'Louder' }]);
      expect(taps()).toEqual(['main:Controls', 'main:Louder', 'main:Louder']);
      expect(results[1]).toMatchObject({
        record: { shows: 'after' },
        tree: expect.stringContaining('Volume 1'),
      });
      expect(results[3]?.record.receipt).toBe('skipped');
    }),
  );

  test(
    'gets no blind input while it is hidden',
    onPhone(player, async ({ run, phone }) => {
      const { reason } = await run([launch, { swipe: [100, 900, 800, 900], require_visible: 'Louder' }]);
      expect([reason, phone.inputs]).toEqual([expect.stringContaining('It requires "Louder"'), []]);
    }),
  );
});
