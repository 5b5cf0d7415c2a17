import { asLiteral } from '#contracts';
import type { Read } from '#engine';
import { type Element, focusedField, type Screen, showsKeyboard, visibleElements } from '#screen';
import type { SoftKey } from './keyboard.ts';
import type { Lookout, Moment } from './lookout.ts';
import { Missed, TOO_SOON } from './missed.ts';
import type { Transcript } from './transcript.ts';
import { fieldAgain, Typing } from './typing.ts';

/** Makes one `input` step of each run of keys. */
export class Typist {
  /** The field that the last act tapped, which is where keys go even before a read shows it. */
  tapped: { field: Element; screen: Screen } | undefined;
  readonly #lookout: Lookout;
  readonly #transcript: Transcript;
  readonly #warn: (text: string) => void;
  #run: { typing: Typing; /** When its field was known to have the focus. */ knownAt: number } | undefined;

  constructor(lookout: Lookout, transcript: Transcript, warn: (text: string) => void) {
    this.#lookout = lookout;
    this.#transcript = transcript;
    this.#warn = warn;
  }

  get busy(): boolean {
    return this.#run !== undefined;
  }

  /** `field` is given for a keypad of the app's own, whose field need not have the focus. */
  key(moment: Moment, { label, action }: SoftKey, field?: Element): void {
    const { act, before, fresh, after } = moment;
    const focus = fresh ? (field ?? focusedField(before.screen)) : undefined;
    // Some fields pass the focus on by themselves when they are full.
    if (focus && this.#run && this.#run.typing.in(before.screen) !== focus) this.end(act.downAt);
    const typing = this.#run?.typing;
    const now = moment.later && typing?.in(moment.later.screen);
    const left = after !== undefined && !(showsKeyboard(after) && typing?.in(after)?.focused);
    const acts = action === 'yes' ? !now?.text.includes('\n') : action === 'maybe' && left;
    if (!acts) return (this.#run ??= this.#begin(moment, field)).typing.key(label, act.upAt);
    if (!this.end(act.upAt, 'enter'))
      this.#transcript.add({ step: { key: 'enter' }, screen: fresh ? before.screen : undefined });
    this.tapped = undefined;
  }

  #begin(
    { act, before, fresh, later }: Moment,
    given: Element | undefined,
  ): { typing: Typing; knownAt: number } {
    const field = given ?? (fresh ? focusedField(before.screen) : undefined);
    if (field) return { typing: new Typing(field, before.screen, field.text), knownAt: act.downAt };
    const { tapped } = this;
    if (tapped && later && fieldAgain(tapped.field, tapped.screen, later.screen))
      return { typing: new Typing(tapped.field, tapped.screen, tapped.field.text), knownAt: act.downAt };
    const found = later && focusedField(later.screen);
    if (!found)
      throw new Missed(fresh ? 'No field has the focus, so what was typed cannot be read' : TOO_SOON);
    const initial = fieldAgain(found, later.screen, before.screen)?.text;
    return { typing: new Typing(found, later.screen, initial), knownAt: later.endedAt };
  }

  /** Ends the run if the screen shows that it is over. */
  settle(screen: Screen): void {
    const typing = this.#run?.typing;
    if (!typing) return;
    typing.see(this.#lookout.reads, Infinity);
    const field = typing.in(screen);
    const closed = showsKeyboard(typing.screen) && !showsKeyboard(screen);
    const focus = focusedField(screen);
    if (field && !closed && (!focus || focus === field)) return;
    this.end(Infinity);
    if (field && closed) this.#transcript.add({ step: { hide_keyboard: true } });
  }

  /** Makes the step, of what the field held at `until`. False if there was nothing to make it of. */
  end(until: number, key?: 'enter'): boolean {
    if (!this.#run) return false;
    const { typing, knownAt } = this.#run;
    this.#run = undefined;
    if (knownAt > until) throw new Missed(TOO_SOON);
    const { field, screen } = typing;
    const input = this.#valueOf(typing, until);
    if (input === undefined) return false;
    this.#transcript.add({ step: { input, ...(key && { key }) }, screen, element: field });
    if (
      this.#spilled(
        typing,
        this.#lookout.reads.findLast(({ endedAt }) => endedAt <= until),
      )
    )
      this.#warn(
        'Another field changed too, and has no step. If you typed in it, undo, and type more slowly',
      );
    return true;
  }

  #valueOf(typing: Typing, until: number): string | undefined {
    const name = this.#transcript.nameFor(typing.field);
    if (typing.field.password) return `\${secrets.${name}}`;
    const value = typing.value(this.#lookout.reads, until);
    if (value !== undefined) return value === null ? undefined : asLiteral(value);
    this.#warn(
      `The field was gone or empty before its text had been read, so the variable ${name} stands for it`,
    );
    return `\${${name}}`;
  }

  #spilled({ field, screen: origin }: Typing, read: Read | undefined): boolean {
    return visibleElements(origin).some((other) => {
      const now = read && other.editable && other !== field && fieldAgain(other, origin, read.screen);
      return now && !now.focused && now.text !== '' && now.text !== other.text;
    });
  }
}
