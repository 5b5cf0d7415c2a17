import {
  changeBetween,
  describeElement,
  type Element,
  focusedField,
  holds,
  sameField,
  type Screen,
  type Sighting,
  visibleElements,
} from '#screen';
import type { Edit } from '../device.ts';
import type { Wait } from '../observer.ts';
import type { StepRun } from '../step-run.ts';
import { holdsValue } from './formatted.ts';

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
  // What is left of a secret is secret too.
  if (count !== 'all') redactor.hideAlso(field.text, wanted);
  const before = observer.lastSeen;
  const readBack = readingBack(run, change, before);
  run.found.target = field.visible;
  run.typedSecret ||= change.secret || redactor.text(wanted) !== wanted;
  if (field.password) run.password = text;
  await run.send(change);

  if (field.password) {
    run.notes.add('Sent, unverified: a password cannot be read back');
    observer.trustLastInput();
    return;
  }
  const first = await run.watch(readBack, Math.min(run.waitMs, SECOND_ROUTE_MS));
  const after = observer.lastSeen;
  const now = after && findAgain(after, field);
  // If anything else has changed, the app may have acted on the text. After a lost reply, nothing is sent again.
  if (
    'why' in first &&
    now &&
    isGarbled(now, field, wanted) &&
    !hasMovedOn(before, after) &&
    !run.lostReply
  ) {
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
    if (now && now.text !== field.text) run.stage.redactor.hideAlso(wanted, now.text);
    if (now && (holdsValue(now.text, wanted) || (blind && text !== '' && holdsValue(now.text, text))))
      return { value: '' };
    if (!now) return { value: 'the field went away, as one that submits itself does' };
    if (now.text === '' && hasMovedOn(before, screen))
      return { value: 'the field is empty, and the page has answered' };
    if (blind && wanted === '' && now.hint === '')
      return { value: 'an empty field shows its hint as its text' };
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
  // The next page may have a field of the same id, though hardly with the same hint.
  const candidates = namesakes(screen, field).filter(
    ({ hint }) => !hint || !field.hint || hint === field.hint,
  );
  return (
    candidates.find((other) => sameField(other, field)) ??
    candidates.find(({ focused }) => focused) ??
    (field.id === '' ? undefined : candidates[0])
  );
}

/** Whether the page says something new, its fields apart. A counter of characters is not new. */
function hasMovedOn(before: Screen | undefined, after: Screen): boolean {
  const added = before ? changeBetween(before, after).added : [];
  return added.some(({ editable, text, desc }) => !editable && /\p{L}/u.test(text + desc));
}

/** Whether characters were lost or swapped, or none arrived. An empty field may have submitted them. */
function isGarbled(now: Element, was: Element, wanted: string): boolean {
  if (!now.focused || now.text === '') return false;
  const typed = new Set(wanted);
  return now.text === was.text || Array.from(now.text).every((char) => typed.has(char));
}
