import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import {
  aim,
  describeElement,
  type Element,
  parseScreen,
  type Screen,
  ScreenText,
  visibleElements,
} from '#screen';

export interface Capture {
  name: string;
  screen: Screen;
}

/** Every dump under a folder. */
export function capturesIn(folder: string): Capture[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.xml'))
    .sort()
    .map((name) => ({ name, screen: parseScreen(readFileSync(join(folder, name), 'utf8')) }));
}

/** A screen may show `<|im_start|>`. It is counted as the plain text that it is. */
export function tokensIn(text: string): number {
  return countTokens(text, { disallowedSpecial: new Set() });
}

function isControl({ clickable, longClickable, checkable, editable, scrollable }: Element): boolean {
  return clickable || longClickable || checkable || editable || scrollable;
}

function readable(text: string): string {
  return text.replace(/\p{Cf}/gu, '');
}

/**
 * The visible labels and controls that a fresh rendering lacks. It reads the text back, and knows nothing
 * of how it was made: a control's reference must begin a line, and a label must be on its own line or on
 * that of the nearest ancestor that has one, whole or with the length of the rest.
 */
export function droppedFrom(screen: Screen): string[] {
  const lines = new Map<string, { start: string; cut: boolean }[]>();
  for (const line of new ScreenText().render(screen).split('\n')) {
    const own = line.replace(/ near "(?:[^"\\]|\\.)*"/, '');
    const quoted = [...own.matchAll(/("(?:[^"\\]|\\.)*")(…\+\d+)?/g)].map(([, json = '', rest]) => ({
      start: readable(JSON.parse(json) as string),
      cut: rest !== undefined,
    }));
    for (const ref of /^e\d+(?: e\d+)*/.exec(line)?.[0].split(' ') ?? []) lines.set(ref, quoted);
  }
  return visibleElements(screen).flatMap((element) => {
    if (isControl(element) && !lines.has(element.ref ?? '')) return [describeElement(element)];
    let holder = element;
    while (holder.ref === undefined && holder.parent) holder = holder.parent;
    const shown = lines.get(holder.ref ?? '') ?? [];
    const hidden = element.password || (element.checkable && /^(?:on|off)$/i.test(element.text));
    return [hidden ? '' : element.text, element.desc, element.hint]
      .map(readable)
      .filter((label) => label.trim() !== '')
      .filter((label) => !shown.some(({ start, cut }) => (cut ? label.startsWith(start) : label === start)));
  });
}

export interface Refusals {
  tried: number;
  refused: { element: Element; labelled: boolean; why: string }[];
}

/** Aims at every label and control, each by a name of its own, so that only a cover can refuse it. */
export function refusalsOn(screen: Screen): Refusals {
  const isLabelled = ({ text, desc }: Element): boolean => `${text}${desc}`.trim() !== '';
  const targets = visibleElements(screen).filter((element) => isLabelled(element) || isControl(element));
  const refused = targets.flatMap((element) => {
    element.ref = `node-${element.index}`;
    const found = aim(screen, { ref: element.ref }, { anyState: true });
    return 'why' in found ? [{ element, labelled: isLabelled(element), why: found.why() }] : [];
  });
  return { tried: targets.length, refused };
}
