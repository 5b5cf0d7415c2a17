import {
  type ActionName,
  actionsOf,
  aimedTarget,
  type Spot,
  type Step,
  type Target,
  withAimedTarget,
  partsOfTool,
  type PluginCall,
} from '#contracts';
import {
  aim,
  type Element,
  fingerprintOf,
  focusedField,
  type Private,
  type Screen,
  selectorFor,
  switchOf,
  visibleElements,
} from '#screen';
import type { StepRun } from '../step-run.ts';
import { pivotOf } from './tape.ts';

/** Puts a step that has run on the tape. `screens` has, for each action, the screen that it acted on. */
export function tapeStep(run: StepRun, written: Step, screens: Map<ActionName, Screen>): void {
  const { tape, isPrivate, observer, plugins } = run.stage;
  const { place, why } = run.setting;
  if (written.call) {
    const step = why === undefined ? written : { call: unanchored(written.call) };
    // A model's look at a page does nothing that a replay needs.
    const looks =
      why !== undefined && plugins.observerOf(partsOfTool(written.call.tool)[0]) === written.call.tool;
    if (!looks) tape?.add(step, { screen: undefined, place });
    return;
  }
  const pivot = pivotOf(written);
  const screen = pivot ? screens.get(pivot) : observer.lastSeen;
  const known = [...(screen ? [screen] : []), ...screens.values()];

  // A reference lasts only as long as its element does, and a pixel only as long as the display.
  const lasting = (value: unknown, key?: string): unknown => {
    if (Array.isArray(value))
      return screen && value.every((part) => typeof part === 'number') && key !== 'at'
        ? sharesOf(value, screen)
        : value.map((item) => lasting(item, key));
    if (typeof value !== 'object' || value === null) return value;
    const { ref, ...rest } = value as { ref?: string };
    // A tick's `at` is a place on the display, where a target's is one within the target.
    const others = Object.entries(rest).map(
      ([name, inner]) => [name, lasting(inner, key === 'ticks' ? undefined : name)] as const,
    );
    if (ref === undefined || key === 'set' || key === 'extras')
      return { ...(ref && { ref }), ...Object.fromEntries(others) };
    const target = known.map((each) => selectorOf(each, ref, isPrivate)).find(Boolean) ?? { ref };
    if (others.length === 0) return target;
    return { ...(typeof target === 'string' ? { text: target } : target), ...Object.fromEntries(others) };
  };
  const { seen: _seen, ...step } = why === undefined ? written : asKept(written);
  const aimed = screen && pivot && elementOf(run.step, screen);
  const turned = step.turn_on ?? step.turn_off;
  const element =
    aimed && typeof turned === 'object' && turned.ref !== undefined ? captionOf(screen, aimed) : aimed;
  const named = screen && element && element !== aimed && selectorFor(screen, element, isPrivate);
  tape?.add(lasting(named ? withAimedTarget(step, named) : step) as Step, {
    screen,
    element,
    intent: why || undefined,
    place,
  });
}

/** A model's step has a name for the trace, and a short wait since its target was in view. */
function asKept({ name: _name, timeout_ms: timeoutMs, ...step }: Step): Step {
  return actionsOf(step).some((name) => name.startsWith('wait_') && name !== 'wait_idle')
    ? { ...step, timeout_ms: timeoutMs }
    : step;
}

function elementOf(filled: Step, screen: Screen): Element | undefined {
  const target = aimedTarget(filled);
  if (target === undefined)
    return filled.input === undefined || filled.tap ? undefined : focusedField(screen);
  const aimed = aim(screen, target, { anyState: true });
  return 'value' in aimed ? aimed.value.element : undefined;
}

/** A switch is better named by the words beside it, since every switch may have the same id. */
function captionOf(screen: Screen, element: Element): Element {
  const { label, borrowed, part, row } = fingerprintOf(screen, element);
  const [name, control] = [part ? row?.[0] : label, switchOf(element)];
  const isCaption = (other: Element): boolean => other.text === name && switchOf(other) === control;
  return ((borrowed ?? part) && visibleElements(screen).find(isCaption)) || element;
}

function selectorOf(screen: Screen, ref: string, isPrivate: Private): Target | undefined {
  const element = visibleElements(screen).find((each) => each.ref === ref);
  return element && selectorFor(screen, element, isPrivate);
}

function sharesOf(pixels: number[], { width, height }: Screen): Spot[number][] {
  return pixels.map(
    (pixel, at) => `${Number(((pixel * 100) / (at % 2 === 0 ? width : height)).toFixed(1))}%`,
  );
}

/** Another run may give the same id to another picture. Without one, a point is refused, and never sent blind. */
function unanchored({ args, ...call }: PluginCall): PluginCall {
  const { screenshot_id: _id, ...rest } = args ?? {};
  return args ? { ...call, args: rest } : call;
}
