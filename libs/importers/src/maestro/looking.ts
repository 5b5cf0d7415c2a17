import { MAX_WAIT_MS, type Query, type Step } from '#contracts';
import { inPlaceOf } from '../origins.ts';
import { type Command, command, defined, Text } from './command.ts';
import { LOOKUP_MS, queryOf, Selector, SELECTOR_OPTIONS } from './selector.ts';

const ANIMATION_TIMEOUT_MS = 15_000;
/** Maestro takes two like screenshots in a row for stillness. */
const STILL_MS = 300;

/** What is optional decides nothing in Maestro, whereas an `expect` that is let off leaves our verdict open. */
export function withoutVerdict(step: Step): Step {
  const { expect, expect_gone: gone, steps, teardown, ...rest } = step;
  const first = expect ?? gone;
  if (steps) {
    const inner = { steps: steps.map(withoutVerdict), teardown: teardown?.map(withoutVerdict) };
    return inPlaceOf(step, defined({ ...rest, ...inner }));
  }
  // An assertion in a flow file of our own keeps its meaning.
  if (typeof first !== 'object' || first.rules !== 'maestro') return step;
  return inPlaceOf(step, { ...rest, ...defined({ wait_for: expect, wait_gone: gone }) });
}

function assertion(
  seen: { visible?: Query; gone?: Query },
  optional: boolean | undefined,
  timeout_ms = LOOKUP_MS,
): Step {
  const step = { expect: seen.visible, expect_gone: seen.gone, timeout_ms };
  return optional ? withoutVerdict({ ...step, optional }) : step;
}

function asserting(state: 'visible' | 'gone'): Command {
  return command(SELECTOR_OPTIONS, 'text', (options, site) => [
    assertion({ [state]: queryOf(options, site, ['label', 'optional']) }, options.optional),
  ]);
}

const extendedWaitUntil = command(
  { visible: Selector.optional(), notVisible: Selector.optional(), timeout: Text.optional() },
  undefined,
  ({ visible, notVisible, timeout, optional }, site) => {
    if (!visible && !notVisible) return site.problem('Give visible or notVisible') ?? [];
    const seen = {
      visible: visible && queryOf(visible, site.at('visible'), ['optional']),
      gone: notVisible && queryOf(notVisible, site.at('notVisible'), visible ? [] : ['optional']),
    };
    const ms = site.at('timeout').number(timeout, 0, MAX_WAIT_MS);
    return [assertion(seen, optional || (visible ?? notVisible)?.optional, ms)];
  },
);

export const LOOKING_COMMANDS: Record<string, Command> = {
  assertVisible: asserting('visible'),
  assertNotVisible: asserting('gone'),
  extendedWaitUntil,
  waitForAnimationToEnd: command({ timeout: Text.optional() }, undefined, ({ timeout }, site) => {
    const timeout_ms = site.at('timeout').number(timeout, 0, MAX_WAIT_MS) ?? ANIMATION_TIMEOUT_MS;
    return [{ wait_idle: Math.min(STILL_MS, timeout_ms), timeout_ms }];
  }),
  takeScreenshot: command({ path: Text, cropOn: Selector.optional() }, 'path', ({ path, cropOn }, site) => {
    if (cropOn) site.at('cropOn').problem('This has no equivalent: a screenshot is of the whole screen');
    return [{ screenshot: `${site.at('path').text(path).replace(/^\.\//, '')}.png`, overwrite: true }];
  }),
};
