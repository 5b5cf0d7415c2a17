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
import type { StepRun } from '../step-run.ts';

export async function input(run: StepRun, text: string): Promise<void> {
  const { observer, redactor } = run.stage;
  const field = await awaitField(run);
  const before = observer.lastSeen;
  run.target = field.visible;
  await run.send({ kind: 'text', text, field });

  if (field.password) {
    run.notes.add('Sent, unverified: a password cannot be read back');
    observer.trustLastInput();
    return;
  }
  const readBack = (screen: Screen): Sighting<boolean> => {
    const now = findAgain(screen, field);
    if (now && holdsValue(now.text, text)) return { value: true };
    if (!now || (now.text === '' && before && hasNewLabels(before, screen))) return { value: false };
    redactor.hideAlso(text, now.text);
    return { why: () => `it holds "${now.text}"` };
  };
  const verified = await observer.until(
    {
      what: `the field to hold "${text}"`,
      timeoutMs: run.waitMs,
      look: readBack,
      agree: (earlier, later) => earlier === later,
      decisive: (matched) => matched,
      mayHaveHeld: true,
    },
    run.control.signal,
  );
  if (verified) observer.trustLastInput();
  else run.notes.add('Sent, unverified: the field submitted itself');
}

/** The field with the focus, and never the one that a tap has just been taking it from. */
function awaitField(run: StepRun): Promise<Element> {
  const last = run.stage.observer.lastInput;
  const touch = last?.input.kind === 'tap' ? last.input.point : undefined;
  const fields = last?.before ? visibleElements(last.before).filter(({ editable }) => editable) : [];
  const tapped = touch && fields.findLast(({ bounds }) => holds(bounds, touch));
  const left = tapped && fields.find((field) => field.focused && field !== tapped);

  return run.until({
    what: 'a field to type in',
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
