import { type Direction, MAX_WAIT_MS, type Step, type TouchTarget } from '#contracts';
import { type Command, command, defined, Flag, noteUnused, Text } from './command.ts';
import {
  type Extra,
  findsAnything,
  lookupMs,
  noteExtras,
  queryOf,
  Selector,
  SELECTOR_OPTIONS,
  spotOf,
} from './selector.ts';
import type { Site } from './site.ts';

const TAP_DELAY_MS = 100;
/** Android takes two taps that are further apart as two gestures. */
const DOUBLE_TAP_MS = 300;
const LONG_PRESS_MS = 3000;
const SWIPE_MS = 400;
const SCROLL_TIMEOUT_MS = 20_000;
const MAX_TIMES = 10;

const DIRECTIONS: Record<string, Direction> = { UP: 'up', DOWN: 'down', LEFT: 'left', RIGHT: 'right' };
/** Where Maestro's finger goes on Android. */
const STROKES: Record<Direction, Step['swipe']> = {
  up: ['50%', '50%', '50%', '10%'],
  down: ['50%', '20%', '50%', '90%'],
  left: ['90%', '50%', '10%', '50%'],
  right: ['10%', '50%', '90%', '50%'],
};

const SETTLING = { waitToSettleTimeoutMs: 'Not followed: each step waits for its own target to be still' };
const TAP_NOTES = {
  ...SETTLING,
  retryTapIfNoChange: 'Not followed: a tap is never sent twice',
  waitUntilVisible: 'Not followed: a tap always waits for its target, and is never sent twice',
};

function touch(
  read: Extra[],
  convert: (target: TouchTarget, wait: Step, options: Selector, site: Site) => Step,
): Command {
  const extras = [...read, 'label', 'optional', 'point', ...Object.keys(TAP_NOTES)] as Extra[];
  return command(SELECTOR_OPTIONS, 'text', (options, site) => {
    noteUnused(options, site, TAP_NOTES);
    const at = options.point === undefined ? undefined : spotOf(options.point, site.at('point'));
    if (options.point === undefined || findsAnything(options)) {
      const target = defined({ ...queryOf(options, site, extras), at });
      return [convert(target, { timeout_ms: lookupMs(options.optional) }, options, site)];
    }
    noteExtras(options, site, extras);
    return at ? [convert(at, {}, options, site)] : [];
  });
}

const tapOn = touch(['repeat', 'delay'], (tap, wait, options, site) => {
  const times = site.at('repeat').number(options.repeat, 0, 1000) ?? 1;
  const delay = site.at('delay').number(options.delay, 0, MAX_WAIT_MS);
  if (times <= 1) {
    if (delay !== undefined) site.at('delay').note('This makes no difference to a single tap');
    return { tap, ...wait };
  }
  if (times <= MAX_TIMES) return { tap, times, delay_ms: delay ?? TAP_DELAY_MS, ...wait };
  return { repeat: times, steps: [{ tap, sleep: delay ?? TAP_DELAY_MS, ...wait }] };
});

const doubleTapOn = touch(['delay'], (target, wait, options, site) => {
  const delay = site.at('delay').number(options.delay, 0, MAX_WAIT_MS);
  if (delay !== undefined && delay > DOUBLE_TAP_MS)
    return { tap: target, times: 2, delay_ms: delay, ...wait };
  if (delay !== undefined) site.at('delay').note('Not followed: the two taps are sent as one gesture');
  return { double_tap: target, ...wait };
});

const swipe = command(
  {
    direction: Text.optional(),
    from: Selector.optional(),
    start: Text.optional(),
    end: Text.optional(),
    duration: Text.optional(),
    waitToSettleTimeoutMs: Text.optional(),
  },
  undefined,
  (options, site) => {
    const { direction, from, start, end, optional } = options;
    noteUnused(options, site, SETTLING);
    const swipe_ms = site.at('duration').number(options.duration, 20, 60_000) ?? SWIPE_MS;
    if (direction === undefined && start !== undefined && end !== undefined) {
      noteUnused(options, site, { from: 'This makes no difference beside start and end' });
      const [first, last] = [spotOf(start, site.at('start')), spotOf(end, site.at('end'))];
      return first && last ? [{ swipe: [...first, ...last], swipe_ms }] : [];
    }
    if (direction === undefined || (start ?? end) !== undefined)
      return site.problem('Give either direction, or both start and end') ?? [];
    const way = site.at('direction').choice(direction, DIRECTIONS);
    if (!from) return way ? [{ swipe: STROKES[way], swipe_ms }] : [];
    if (from.point !== undefined)
      site.at('from', 'point').problem("This has no equivalent: a swipe starts at its element's centre");
    const container = queryOf(from, site.at('from'), ['optional', 'point']);
    const wait = { optional: optional || from.optional || undefined, timeout_ms: lookupMs(optional) };
    return [{ swipe: way, swipe_ms, in: container, ...wait }];
  },
);

const scrollUntilVisible = command(
  {
    element: Selector,
    direction: Text.default('DOWN'),
    timeout: Text.optional(),
    speed: Text.optional(),
    visibilityPercentage: Text.optional(),
    centerElement: Flag.optional(),
    waitToSettleTimeoutMs: Text.optional(),
  },
  undefined,
  (options, site) => {
    const stops = 'Not followed: scrolling stops once the element is in view';
    noteUnused(options, site, {
      ...SETTLING,
      speed: 'Not followed: scrolling keeps a pace that skips nothing',
      visibilityPercentage: stops,
      centerElement: stops,
    });
    return [
      {
        scroll_to: queryOf(options.element, site.at('element'), ['optional']),
        direction: site.at('direction').choice(options.direction, DIRECTIONS),
        optional: options.optional || options.element.optional || undefined,
        timeout_ms: site.at('timeout').number(options.timeout, 0, MAX_WAIT_MS) ?? SCROLL_TIMEOUT_MS,
      },
    ];
  },
);

export const TOUCH_COMMANDS: Record<string, Command> = {
  tapOn,
  doubleTapOn,
  longPressOn: touch([], (target, wait) => ({ long_press: target, hold_ms: LONG_PRESS_MS, ...wait })),
  swipe,
  scroll: command({}, undefined, () => [{ scroll: 'down' }]),
  scrollUntilVisible,
};
