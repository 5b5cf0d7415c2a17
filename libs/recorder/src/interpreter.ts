import type { Key } from '#contracts';
import { displayOf, type Element, focusedField, holds, isEnabled, type Screen } from '#screen';
import { elementAt, sameElement } from './hit.ts';
import { isOnKeypad, type SoftKey, softKeyAt } from './keyboard.ts';
import type { Lookout, Moment, Trust } from './lookout.ts';
import { CHANGED, Missed, TOO_SOON } from './missed.ts';
import type { Trail } from './raw/acts.ts';
import { passwordOn, type Secrets } from './secrets.ts';
import { distance, type Stroke, strokeOf } from './stroke.ts';
import type { Manner } from './subject.ts';
import type { Surroundings } from './surroundings.ts';
import { HARDWARE_KEYS, isLockScreen, systemKey, WRITING_KEY } from './system-keys.ts';
import {
  listUnder,
  pressStep,
  type Reading,
  scrollStep,
  type Setting,
  strokeStep,
  twoFingerSteps,
} from './touch-step.ts';
import type { Transcript } from './transcript.ts';
import { Typist } from './typist.ts';

/** Android's own limit between the two taps of a double tap. */
export const DOUBLE_TAP_MS = 300;
/** A finger that comes down again this soon and this near has not been aimed anew. */
const AGAIN = { ms: 700, dp: 24 };
const PLAIN_KEY: SoftKey = { label: '', action: 'no' };
const UNCHECKED = 'No screenshot could tell that the screen was still as it had been read. Check this step';

interface Parts {
  lookout: Lookout;
  transcript: Transcript;
  surroundings: Surroundings;
  secrets: Secrets;
  manner: Manner;
  warn: (text: string) => void;
}

/** The act before this one, if it was a tap or a scroll. */
interface Previous {
  stroke: Stroke;
  upAt: number;
  element: Element | undefined;
  kind: 'tap' | 'second tap' | 'scroll';
}

/** Turns each act into steps, or throws `Missed`. */
export class Interpreter {
  readonly #parts: Parts;
  readonly #typist: Typist;
  #previous: Previous | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#typist = new Typist(parts.lookout, parts.transcript, parts.warn);
  }

  take(moment: Moment): void {
    const { act, before } = moment;
    const previous = this.#previous;
    this.#previous = undefined;
    if (act.kind === 'unknown') throw new Missed(act.why);
    if (isLockScreen(before.screen)) throw new Missed('Nothing is recorded on the lock screen');
    if (act.kind === 'key') this.#hardwareKey(moment, act.code);
    else this.#touch(moment, act.fingers, previous);
  }

  /** Takes in a screen that has come to rest, with no act under way. */
  settle(screen: Screen): void {
    const { surroundings, transcript } = this.#parts;
    surroundings.nameLaunch(screen);
    const orientation = surroundings.turnOn(screen);
    if (orientation) {
      this.interrupt();
      transcript.add({ step: { orientation } });
    }
    this.#typist.settle(screen);
    if (!this.#typist.busy) transcript.see(screen);
  }

  /** Ends what is under way, since something else comes next. */
  interrupt(at = Infinity): void {
    this.#previous = undefined;
    this.#typist.tapped = undefined;
    this.#typist.end(at);
  }

  /** Closes the steps before this act. */
  #open({ act, before, fresh }: Moment): void {
    this.interrupt(act.upAt);
    if (fresh) this.settle(before.screen);
  }

  #hardwareKey(moment: Moment, code: string): void {
    const key = HARDWARE_KEYS[code];
    const inField =
      focusedField(moment.later?.screen ?? moment.before.screen) !== undefined || this.#typist.busy;
    if (code === 'KEY_POWER') throw new Missed('The power key is not recorded');
    if (key === 'enter' && inField) this.#typist.key(moment, { label: '', action: 'yes' });
    else if (WRITING_KEY.test(code) || (this.#typist.busy && (key === 'left' || key === 'right')))
      this.#typist.key(moment, { ...PLAIN_KEY, label: code === 'KEY_BACKSPACE' ? 'delete' : '' });
    // Sensors and modifiers report as keys too, and do nothing by themselves.
    else if (key) this.#key(moment, key);
  }

  /** A key means the same on any screen, so it needs no fresh tree. */
  #key(moment: Moment, key: Key): void {
    this.#open(moment);
    this.#parts.transcript.add({ step: { key }, screen: moment.fresh ? moment.before.screen : undefined });
  }

  #touch(moment: Moment, fingers: [Trail, ...Trail[]], previous: Previous | undefined): void {
    const { manner, secrets } = this.#parts;
    const { screen } = moment.before;
    const strokes = fingers.map((trail) => strokeOf(trail, screen, manner.scale)) as [Stroke, ...Stroke[]];
    const [stroke, second] = strokes;
    if (!holds(displayOf(screen), stroke.from))
      throw new Missed('A touch beside the display is not recorded');
    const key = second ? undefined : systemKey(stroke, screen, moment.after, manner);
    if (key === 'unknown') throw new Missed('That touch on a system bar is not recorded');
    if (key) return this.#key(moment, key);
    if (this.#typed(moment, strokes)) return;

    this.#open(moment);
    const setting = {
      screen,
      after: moment.after,
      longPressMs: manner.longPressMs,
      isPrivate: secrets.isPrivate,
    };
    if (second) this.#twoFingers(moment, strokes, setting);
    else if (stroke.moved) this.#stroke(moment, stroke, setting, previous);
    else this.#press(moment, stroke, setting, previous);
  }

  /** Whether it was on keys. Two thumbs often overlap, and so come as one act. */
  #typed(moment: Moment, strokes: [Stroke, ...Stroke[]]): boolean {
    const { before, fresh, later } = moment;
    const { busy } = this.#typist;
    // The keyboard may have come or gone since a tree that is not fresh.
    const screens = fresh ? [before.screen] : busy ? [before.screen, later?.screen] : [later?.screen];
    const keys = strokes.flatMap(({ from, moved, ms }) => {
      const key = screens.map((screen) => screen && softKeyAt(screen, from)).find(Boolean);
      return !key ? [] : moved || ms >= this.#parts.manner.longPressMs ? PLAIN_KEY : key;
    });
    if (keys.length === strokes.length) {
      if (fresh && !busy) this.settle(before.screen);
      if (fresh && !busy && this.#trust(moment, strokes[0], focusedField) === 'changed')
        throw new Missed(CHANGED);
      for (const key of keys) this.#typist.key(moment, key);
      return true;
    }
    const password = passwordOn(before.screen);
    if (!password || !isOnKeypad(before.screen, strokes[0].from)) return false;
    if (!busy) {
      this.#require(moment, strokes[0]);
      this.#parts.warn(
        "A password on the app's own keypad is kept as a secret, which replays only if its field takes text",
      );
    }
    this.#typist.key(moment, PLAIN_KEY, password);
    return true;
  }

  #trust(moment: Moment, stroke: Stroke, pick: (screen: Screen) => Element | undefined): Trust {
    return this.#parts.lookout.trust(moment, stroke, this.#parts.manner.scale, pick);
  }

  /** Refuses a touch whose tree may have been stale, unless it is `excused`. */
  #require(
    moment: Moment,
    stroke: Stroke,
    excused = false,
    pick = (screen: Screen): Element | undefined => elementAt(screen, stroke.from),
  ): void {
    const trust = this.#trust(moment, stroke, pick);
    if (trust === 'sure' || excused) return;
    if (trust !== 'unchecked') throw new Missed(trust === 'changed' ? CHANGED : TOO_SOON);
    this.#parts.warn(UNCHECKED);
  }

  #add({ step, element, warning, placed }: Reading, screen: Screen): void {
    // A keypad that the app draws has no elements, and its places would spell the password.
    if (placed && passwordOn(screen) && step.swipe === undefined)
      throw new Missed('Beside a password field, a touch on no element is not recorded');
    this.#parts.transcript.add({ step, screen, element });
    if (warning) this.#parts.warn(warning);
  }

  #press(moment: Moment, stroke: Stroke, setting: Setting, previous: Previous | undefined): void {
    const { act, later } = moment;
    const { screen, longPressMs } = setting;
    const { transcript, manner } = this.#parts;
    const element = elementAt(screen, stroke.from);
    const isTap = stroke.ms < longPressMs;
    const again =
      isTap &&
      previous &&
      previous.kind !== 'scroll' &&
      distance(previous.stroke.from, stroke.from) < AGAIN.dp * manner.scale;
    const gap = again ? act.downAt - previous.upAt : Infinity;
    const first = gap <= DOUBLE_TAP_MS && previous?.kind === 'tap' ? transcript.pop() : undefined;
    if (first?.screen) {
      this.#add(
        { ...pressStep(stroke, true, { ...setting, screen: first.screen }), warning: undefined },
        first.screen,
      );
    } else {
      const stays = later !== undefined && sameElement(elementAt(later.screen, stroke.from), element);
      this.#require(moment, stroke, gap <= AGAIN.ms && stays && sameElement(previous?.element, element));
      if (element && !isEnabled(element))
        return this.#parts.warn('That control is disabled, so the touch is left out');
      this.#add(pressStep(stroke, false, moment.fresh ? setting : { ...setting, after: undefined }), screen);
    }
    if (element?.editable) this.#typist.tapped = { field: element, screen };
    if (isTap)
      this.#previous = { stroke, upAt: act.upAt, element, kind: gap <= DOUBLE_TAP_MS ? 'second tap' : 'tap' };
  }

  #stroke(moment: Moment, stroke: Stroke, setting: Setting, previous: Previous | undefined): void {
    const pick = (screen: Screen): Element | undefined => listUnder(screen, stroke, setting.longPressMs);
    const list = pick(setting.screen);
    if (!list) {
      this.#require(moment, stroke);
      return this.#add(strokeStep(stroke, setting), setting.screen);
    }
    // A list that has only been scrolled is still there, however its rows fly.
    this.#require(moment, stroke, previous?.kind === 'scroll' && sameElement(previous.element, list), pick);
    this.#add(scrollStep(list, stroke, setting), setting.screen);
    this.#previous = { stroke, upAt: moment.act.upAt, element: list, kind: 'scroll' };
  }

  #twoFingers(moment: Moment, [one, other, third]: [Stroke, ...Stroke[]], setting: Setting): void {
    const readings = other && !third ? twoFingerSteps(one, other, setting) : [];
    if (readings.length === 0)
      throw new Missed('Of several fingers, only a pinch or a turn by two is recorded');
    this.#require(moment, one);
    for (const reading of readings) this.#add(reading, setting.screen);
  }
}
