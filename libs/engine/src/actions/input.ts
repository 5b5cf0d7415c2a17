import {
  describeElement,
  type Element,
  focusedField,
  holds,
  labelsOn,
  sameField,
  type Screen,
  type Sighting,
  visibleElements,
} from '#screen';
import type { Edit } from '../device.ts';
import type { Wait } from '../observer.ts';
import type { StepRun } from '../step-run.ts';

/** How long a field may hold the wrong text before it is typed in another way. */
const SECOND_ROUTE_MS = 1000;

export function input(run: StepRun, text: string): Promise<void> {
  return edit(run, 'all', text);
}

export function append(run: StepRun, text: string): Promise<void> {
  return edit(run, 0, text);
}

export function erase(run: StepRun, count: number): Promise<void> {
  return edit(run, count, '');
}

/** What the field should hold after the edit. */
export function edited({ field, erase: count, text }: Edit): string {
  if (count === 'all') return text;
  const characters = Array.from(new Intl.Segmenter().segment(field.text), ({ segment }) => segment);
  return characters.slice(0, Math.max(0, characters.length - count)).join('') + text;
}

async function edit(run: StepRun, count: Edit['erase'], text: string): Promise<void> {
  const { observer, redactor } = run.stage;
  const field = await awaitField(run);
  const change: Edit = { kind: 'text', field, erase: count, text, secret: redactor.text(text) !== text };
  const wanted = edited(change);
  const readBack = readingBack(run, change, observer.lastSeen);
  run.found.target = field.visible;
  run.typedSecret ||= change.secret;
  await run.send(change);

  if (field.password) {
    run.notes.add('Sent, unverified: a password cannot be read back');
    observer.trustLastInput();
    return;
  }
  const first = await run.watch(readBack, Math.min(run.waitMs, SECOND_ROUTE_MS));
  const now = observer.lastSeen && findAgain(observer.lastSeen, field);
  // An empty field may have submitted what it was given, and after a lost reply nothing is sent again.
  if ('why' in first && now?.focused && now.text !== '' && !run.lostReply) {
    run.notes.add(`The field held "${now.text}", so it was typed again in another way`);
    await run.send({ ...change, field: now, erase: 'all', text: wanted, otherRoute: true });
  }
  const doubt =
    'value' in first && first.settled
      ? first.value
      : await run.until(`the field to hold "${wanted}"`, readBack);
  if (doubt === '') observer.trustLastInput();
  else run.notes.add(`Sent, unverified: ${doubt}`);
}

/** Gives nothing once the field holds the text, or else why that cannot be known. */
function readingBack(run: StepRun, change: Edit, before: Screen | undefined): Wait<string> {
  const { field, text } = change;
  const wanted = edited(change);
  // Without hints, what an empty field shows cannot be told from text.
  const blind = run.stage.device.lacks('hints') !== undefined && field.hint === '';
  const look = (screen: Screen): Sighting<string> => {
    const now = findAgain(screen, field);
    if (now && (holdsValue(now.text, wanted) || (blind && text !== '' && holdsValue(now.text, text))))
      return { value: '' };
    if (!now || (now.text === '' && before && hasNewLabels(before, screen)))
      return { value: 'the field submitted itself' };
    if (blind && wanted === '' && now.hint === '')
      return { value: 'an empty field shows its hint as its text' };
    run.stage.redactor.hideAlso(wanted, now.text);
    return { why: () => `it holds "${now.text}"` };
  };
  return {
    look,
    agree: (earlier, later) => earlier === later,
    decisive: (doubt) => doubt === '',
    mayHaveHeld: true,
  };
}

/** The field with the focus, and never the one that a tap has just been taking it from. */
function awaitField(run: StepRun): Promise<Element> {
  const last = run.stage.observer.lastInput;
  const touch = last?.input.kind === 'tap' ? last.input.point : undefined;
  const fields = last?.before ? visibleElements(last.before).filter(({ editable }) => editable) : [];
  const tapped = touch && fields.findLast(({ bounds }) => holds(bounds, touch));
  const left = tapped && fields.find((field) => field.focused && field !== tapped);

  return run.until('a field to type in', {
    look: (screen): Sighting<Element> => {
      const field = focusedField(screen);
      if (!field) return { why: () => 'none has the focus. Tap the field first' };
      if (left && isStill(field, left, screen))
        return { why: () => `the focus stayed on ${describeElement(field)}` };
      return { value: field };
    },
    agree: sameField,
    decisive: () => true,
    mayHaveHeld: tapped?.focused,
  });
}

/** Whether `field` is `earlier`, which a keyboard may have moved since. */
function isStill(field: Element, earlier: Element, screen: Screen): boolean {
  return (
    sameField(field, earlier) ||
    (field.id !== '' && namesakes(screen, earlier).length === 1 && field.id === earlier.id)
  );
}

function namesakes(screen: Screen, field: Element): Element[] {
  return visibleElements(screen).filter(({ editable, id }) => editable && id === field.id);
}

function findAgain(screen: Screen, field: Element): Element | undefined {
  const candidates = namesakes(screen, field);
  return (
    candidates.find((other) => sameField(other, field)) ??
    candidates.find(({ focused }) => focused) ??
    (field.id === '' ? undefined : candidates[0])
  );
}

function hasNewLabels(before: Screen, after: Screen): boolean {
  const known = new Set([...labelsOn(before), ...visibleElements(before).map(({ hint }) => hint)]);
  return labelsOn(after).some((label) => !known.has(label));
}

const GROUPING = /(?<=\d)[\s\-()]+(?=\d)|[()]/g;

/** Whether the field shows what was typed. A formatter may add separators, and regroup digits. */
function holdsValue(shown: string, typed: string): boolean {
  if (shown === typed) return true;
  if (!/\d/.test(typed)) return false;
  const wanted = /^[\d\s\-()+]+$/.test(typed) ? typed.replace(GROUPING, '') : typed;
  let at = 0;
  for (const char of shown) {
    if (wanted.startsWith(char, at)) at += char.length;
    else if (!/[\s\-()/,.:]/.test(char)) return false;
  }
  return at === wanted.length;
}
