import { distance } from 'fastest-levenshtein';
import type { ScreenElement, ScreenView, Target } from '#contracts';
import { showsKeyboard } from './compare.ts';
import type { Cover } from './cover.ts';
import { type Element, frontApp, type Screen, visibleElements } from './screen.ts';
import { normalise } from './words.ts';

export function shortId(element: Element): string {
  return element.id.slice(element.id.indexOf('/') + 1);
}

export function shortClass(element: Element): string {
  return element.className.slice(element.className.lastIndexOf('.') + 1);
}

export function describeElement(element: Element): string {
  const label = element.text || element.desc || element.hint;
  const id = element.id && ` (id ${shortId(element)})`;
  return `${label ? `"${label}"` : shortClass(element)}${id} at [${element.bounds.join(', ')}]`;
}

export function describeCover({ by }: Cover): string {
  if (!('kind' in by)) return describeElement(by);
  return { keyboard: 'the keyboard', system: 'a system bar', app: `a window of ${by.package}` }[by.kind];
}

/** What a person could read on the screen, each text once. With `figures`, a number stays wherever it stands. */
export function labelsOn(screen: Screen, figures: boolean = false): string[] {
  const labels = visibleElements(screen).map(({ text, desc, hint }) => text || desc || hint);
  const met = new Set<string>();
  const isNew = (label: string): boolean =>
    (figures && /\d/.test(label)) || (!met.has(label) && Boolean(met.add(label)));
  return [...labels, ...screen.toasts].filter((label) => label.trim() !== '' && isNew(label));
}

/** The labels or ids on the screen that are most like what the target asks for. */
export function nearMatches(screen: Screen, target: Target): string[] {
  const query = typeof target === 'string' ? { text: target } : target;
  const words = query.text ?? query.desc ?? query.contains ?? query.matches;
  const wanted = normalise(words ?? query.id ?? query.id_matches ?? '');
  const offered = words === undefined ? [...new Set(visibleElements(screen).map(shortId))] : labelsOn(screen);
  return offered
    .map((label) => ({ label, score: likeness(normalise(label), wanted) }))
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, 5)
    .map(({ label }) => label);
}

function likeness(a: string, b: string): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (short.length < 2) return 0;
  if (long.includes(short)) return 0.5 + short.length / long.length / 2;
  return long.length > short.length * 2 ? 0 : 1 - distance(a, b) / long.length;
}

const STATES = [
  'clickable',
  'editable',
  'password',
  'scrollable',
  'checkable',
  'checked',
  'selected',
  'focused',
] as const;

export function viewOfElement(element: Element): ScreenElement {
  return {
    ref: element.ref,
    class: element.className,
    id: element.id || undefined,
    text: (element.password ? '•'.repeat(element.text.length) : element.text) || undefined,
    desc: element.desc || undefined,
    hint: element.hint || undefined,
    bounds: element.visible ?? element.bounds,
    states: [...STATES.filter((state) => element[state]), ...(element.enabled ? [] : ['disabled'])],
  };
}

/** The screen for a program: every visible label and control. */
export function viewOf(screen: Screen): Omit<ScreenView, 'text'> {
  const elements = visibleElements(screen)
    .map(viewOfElement)
    .filter(({ ref, text, desc, hint, states }) => ref ?? text ?? desc ?? hint ?? states.length > 0);
  return {
    app: frontApp(screen),
    width: screen.width,
    height: screen.height,
    keyboard: showsKeyboard(screen),
    elements,
    toasts: screen.toasts,
  };
}
