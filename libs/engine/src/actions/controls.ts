import { type ActionValues, describeValue, type Target, type Variables } from '#contracts';
import {
  type Aim,
  aimAt,
  changeBetween,
  describeElement,
  type Element,
  firstMatch,
  isSlider,
  type Screen,
  type Sighting,
  switchOf,
  visibleElements,
} from '#screen';
import type { Wait } from '../observer.ts';
import { StepFailure } from '../outcome.ts';
import type { StepRun } from '../step-run.ts';
import { aiming } from './aim.ts';
import { numberOf } from './drag.ts';

/** A switch, its row and the row's summary. */
const ROW_LABELS = 3;

/** Narrows a wait for a target to something that is read off it. */
function reading<Value>(target: Target, of: (aimed: Aim) => Sighting<Value>): Wait<Value> {
  const still = aiming(target, true);
  return {
    look: (screen) => {
      const seen = still.look(screen);
      return 'why' in seen ? seen : of(seen.value);
    },
    agree: (earlier, later) => earlier === later,
  };
}

function stateOf({ element }: Aim): Sighting<boolean> {
  const control = switchOf(element);
  return control
    ? { value: control.checked }
    : { why: () => `${describeElement(element)} has no switch or box` };
}

function turn(wanted: boolean): (run: StepRun, target: Target) => Promise<void> {
  const word = wanted ? 'on' : 'off';
  return async (run, target) => {
    const what = describeValue(target);
    const state = reading(target, stateOf);
    if ((await run.until(`the state of ${what}`, state)) === wanted)
      return void run.notes.add(`It was ${word} already`);

    const aimed = await run.until(`${what} to turn ${word}`, aiming(target));
    const { element } = aimed;
    const control = switchOf(element);
    // It may have changed by itself while it was aimed at, and a tap would undo that.
    if (control?.checked === wanted) return void run.notes.add(`It was ${word} already`);
    // A row may lead to a page of its own, so the switch itself is tapped where it takes taps.
    const screen = run.stage.observer.lastSeen;
    const own = screen && control !== element && control?.clickable ? aimAt(screen, control) : undefined;
    if (own && 'why' in own) throw new StepFailure(`The switch of ${what} cannot be tapped: ${own.why()}`);
    const { bounds, point } = own?.value ?? aimed;
    Object.assign(run.found, { target: bounds, touch: point });
    await run.act({ kind: 'tap', point });

    await run.until(`${what} to be ${word}`, {
      ...state,
      look: (now) => {
        const found = state.look(now);
        const same = 'why' in found && screen && control && inItsPlace(control, screen, now);
        const seen = same ? { value: same.checked } : found;
        return 'value' in seen && seen.value !== wanted
          ? { why: () => `it is still ${wanted ? 'off' : 'on'}` }
          : seen;
      },
      decisive: () => true,
    });
  };
}

/** A row often says its own state, and so is no longer what the target names. Then all else must be as it was. */
function inItsPlace(control: Element, before: Screen, now: Screen): Element | undefined {
  const [was, is] = [before, now].map((screen) =>
    visibleElements(screen).filter(({ checkable }) => checkable),
  );
  if (was?.length !== is?.length || changeBetween(before, now).removed.length > ROW_LABELS) return undefined;
  const placeOf = (each: Element): string => JSON.stringify([each.id, each.bounds, titleOf(each)]);
  return is?.find((other) => placeOf(other) === placeOf(control));
}

/** The first label of the smallest thing around it that has any. */
function titleOf(element: Element): string {
  const [title = ''] = textOf(element).split('\n');
  return title === '' && element.parent ? titleOf(element.parent) : title;
}

export const turnOn = turn(true);
export const turnOff = turn(false);

export async function slide(run: StepRun, { target, to }: ActionValues['slide']): Promise<void> {
  run.need('slider values');
  const [what, value] = [describeValue(target), numberOf(to)];
  const { element: slider, bounds } = await run.until(`${what} to slide`, aiming(target));
  if (!isSlider(slider))
    throw new StepFailure(
      `${describeElement(slider)} is no slider. For a scale that the app draws, use drag_scale`,
    );
  run.found.target = bounds;
  // Android reports no change as a refusal.
  if (isAt(slider, value)) return void run.notes.add(`It was at ${value} already`);
  await run.act({ kind: 'slide', slider, value });
  const holding = reading(target, ({ element }): Sighting<boolean> =>
    isAt(element, value) ? { value: true } : { why: () => `it is at ${Number(element.text)}` },
  );
  await run.until(`${what} to be at ${value}`, { ...holding, decisive: () => true, mayHaveHeld: true });
  run.stage.observer.trustLastInput();
}

/** Android keeps a slider's value as a 32-bit float. */
function isAt({ text }: Element, value: number): boolean {
  return text !== '' && Math.fround(Number(text)) === Math.fround(value);
}

export async function read(run: StepRun, { from, into, as, pattern }: ActionValues['read']): Promise<void> {
  const says = (aimed: Aim): Sighting<string> => {
    const { element } = aimed;
    run.found.target = aimed.bounds;
    if (as === 'checked') {
      const state = stateOf(aimed);
      return 'why' in state ? state : { value: String(state.value) };
    }
    if (element.password) return { why: () => 'a password cannot be read' };
    if (isSlider(element)) run.need('slider values');
    const text = isSlider(element) ? String(Number(element.text)) : textOf(element);
    if (pattern === undefined) return { value: text };
    const value = firstMatch(pattern, text);
    return value === undefined ? { why: () => `"${text}" has no match for ${pattern}` } : { value };
  };
  const value = await run.until(`${describeValue(from)} to read`, reading(from, says));
  run.setting.scope.set(into, value);
  run.found.output = value;
}

/** A container says what its labels say. */
function textOf({ text, desc, editable, children }: Element): string {
  if (editable) return text;
  return text || desc || children.map(textOf).filter(Boolean).join('\n');
}

export async function set(run: StepRun, variables: Variables): Promise<void> {
  for (const [name, value] of Object.entries(variables)) run.setting.scope.set(name, value);
}
