import {
  DEFAULT_WAIT_MS,
  describeDuration,
  describeValue,
  type Interruption,
  type Step,
  type StepRecord,
  type Handover,
  type Target,
} from '#contracts';
import { isSlider, isSpinner, present, sameLayout, type Screen, type Sighting } from '#screen';
import { type Control, DeviceFault, type Input, isFault, type Screenshot, type Sense } from './device.ts';
import { provesEffect } from './effect.ts';
import type { Evidence } from './evidence.ts';
import type { Stop } from './journal.ts';
import type { Wait, Waited, WaitOptions } from './observer.ts';
import { StepFailure, timedOut } from './outcome.ts';
import type { Bar } from './pilot.ts';
import { presence } from './presence.ts';
import type { Scope } from './scope.ts';
import type { Stage } from './stage.ts';

/** How long a screen gets to come to rest, where there is no target to watch. */
export const REST_MS = 3000;

/** Where in a script a step runs. */
export interface Setting {
  place: string;
  control: Control;
  scope: Scope;
  interrupt: WaitOptions['interrupt'];
  /** It shows the screen that the case ends on. */
  last: boolean;
  teardown: boolean;
  /** It goes on from a pause within its words. */
  resumed: boolean;
  /** Whether it goes on the tape, if there is one. */
  taped: boolean;
  /** For a step that was chosen during the run: the reason. */
  why?: string;
  /** Runs a step within this one. A miss or a refusal is in its record; what ends the run is thrown. */
  runChosen: (step: Step, why: string, how: { taped: boolean; bar?: Bar }) => Promise<StepRecord>;
  runKept: (steps: Step[], interruptions?: Interruption[]) => Promise<Stop | undefined>;
  pause: (begun: Handover['begun'], why?: string) => Promise<void>;
}

type Findings = Pick<
  StepRecord,
  | 'target'
  | 'touch'
  | 'completed_taps'
  | 'output'
  | 'files'
  | 'plugin'
  | 'source'
  | 'call'
  | 'outcome'
  | 'judgement'
  | 'heal'
  | 'step_key'
  | 'replayed'
  | 'unreviewed'
>;

/** One step as it runs: what an action may do, and what it has to tell. */
export class StepRun {
  readonly stage: Stage;
  readonly setting: Setting;
  /** As the case has it. */
  readonly written: Step;
  /** With its variables filled in, once it has begun. */
  step: Step;
  readonly notes = new Set<string>();
  readonly found: Findings = {};
  /** How many inputs it has sent. */
  sent = 0;
  lostReply = false;
  typedSecret = false;
  /** What it types in a password field. */
  password: string | undefined;
  /** The screen that a judgement rests on, which may have gone by the time that it is given. */
  pinned: Evidence | undefined;
  /** What its call showed. */
  image: Screenshot | undefined;
  /** It has assertions, and all have been seen to hold. */
  asserted = false;
  /** The screen that the current action's first input was sent to. */
  sentTo: Screen | undefined;
  /** Why the steps that a model has chosen for its words cannot be kept. */
  unkeepable: string | undefined;
  /** Healing has acted, whether or not the step then ended well. */
  healed = false;
  /** Its effect was not the recorded one. */
  doubt: string | undefined;
  /** Called when an action has found its place, just before the input that ends it. */
  onAimed: (() => void) | undefined;

  constructor(stage: Stage, setting: Setting, step: Step) {
    this.stage = stage;
    this.setting = setting;
    this.step = this.written = step;
  }

  get signal(): AbortSignal {
    return this.setting.control.signal;
  }

  get waitMs(): number {
    return this.step.timeout_ms ?? DEFAULT_WAIT_MS;
  }

  need(sense: Sense): void {
    const remedy = this.stage.device.lacks(sense);
    if (remedy !== undefined) throw new DeviceFault('refused', remedy);
  }

  /** To a driver that reads no slider's value, a slider or a progress bar never has the one that a target asks for. */
  #needValueOf(target: Target, screen: Screen): void {
    if (typeof target === 'string' || !/\d/.test(String(target.value ?? ''))) return;
    const named = present(screen, { ...target, value: undefined }, {});
    if (named.some((element) => isSlider(element) || isSpinner(element))) this.need('slider values');
  }

  /** Waits, and leaves it to the caller what a miss means. */
  async watch<Value>(wait: Wait<Value>, timeoutMs: number = this.waitMs): Promise<Waited<Value>> {
    const { observer } = this.stage;
    const look = (screen: Screen): Sighting<Value> => {
      for (const target of wait.targets ?? []) this.#needValueOf(target, screen);
      return wait.look(screen);
    };
    const waited = await observer.until(
      { ...wait, look },
      {
        timeoutMs,
        signal: this.signal,
        interrupt: this.setting.interrupt,
      },
    );
    if (observer.unchanged && observer.heldBefore(wait)) this.notes.add(this.#noEffect);
    return waited;
  }

  /** `what` completes "Waited 10 s for …". */
  async until<Value>(what: string, wait: Wait<Value>): Promise<Value> {
    const { observer, device } = this.stage;
    let waited = await this.watch(wait);
    // A tree that an input left as it was may be a cached one.
    if ('why' in waited && observer.unmoved && !this.step.optional && device.refresh()) {
      observer.forget();
      waited = await this.watch(wait, 0);
      if ('value' in waited)
        this.notes.add('The UI tree had gone stale, and the on-device server was restarted');
    }
    if ('value' in waited && waited.settled) return waited.value;
    const why = 'why' in waited ? waited.why() : 'it never held still';
    const cause = observer.unchanged ? `. ${this.#noEffect}` : '';
    throw timedOut(this.waitMs, what, why + cause);
  }

  get #noEffect(): string {
    return `The ${this.stage.observer.lastInput?.input.kind.replace('_', ' ')} before this had no visible effect`;
  }

  /** The screen once the last input has played out. One that never rests is noted, and given back as it is. */
  async settle(): Promise<Screen> {
    const look = (screen: Screen): Sighting<Screen> => ({ value: screen });
    const waited = await this.watch({ look, agree: sameLayout }, REST_MS);
    if ('why' in waited) throw new StepFailure(waited.why());
    if (!waited.settled) this.notes.add('The screen never came to rest');
    return waited.value;
  }

  /** For what must not cut off what the last input began, and yet needs no screen. */
  async letLastInputFinish(): Promise<void> {
    if (this.stage.observer.lastInput?.before && !this.stage.asleep) await this.settle();
  }

  /** Sends the input that the action is for. Its evidence is the screen that it was aimed at. */
  async act(input: Input): Promise<void> {
    this.onAimed?.();
    await this.send(input);
  }

  async send(input: Input): Promise<void> {
    const { device, observer } = this.stage;
    this.requireVisible();
    this.sentTo ??= observer.lastSeen;
    this.stage.lastInputOn = observer.lastSeen;
    let lost: DeviceFault | undefined;
    try {
      await device.send(input, this.setting.control);
    } catch (error) {
      if (!isFault(error, 'lost_reply')) throw error;
      lost = error;
    }
    this.sent++;
    this.stage.meant = undefined;
    observer.sent(input);
    if (lost) await this.#seeEffect(input, lost);
  }

  /** Judged on the read that the input was aimed by, so that it costs no time. */
  requireVisible(): void {
    const { require_visible: target } = this.step;
    const screen = this.stage.observer.lastSeen;
    if (target === undefined || !screen) return;
    const seen = presence(target, true).look(screen);
    if ('why' in seen) throw new StepFailure(`It requires ${describeValue(target)}, but ${seen.why()}`);
  }

  /** The input may have arrived, so it is never sent again. Only its effect can tell. */
  async #seeEffect(input: Input, lost: DeviceFault): Promise<void> {
    const { observer } = this.stage;
    this.lostReply = true;
    const what = `The reply to the ${input.kind.replace('_', ' ')} was lost (${lost.message})`;
    const before = observer.lastInput?.before;
    if (before) {
      const timeoutMs = Math.max(this.waitMs, DEFAULT_WAIT_MS);
      const look = (screen: Screen): Sighting<Screen> =>
        provesEffect(input, before, screen) ? { value: screen } : { why: () => 'nothing changed' };
      // A pop-up is no effect of the input, so it is cleared away first.
      const waited = await this.watch({ look, agree: sameLayout }, timeoutMs);
      if ('why' in waited)
        throw new DeviceFault('lost_reply', `${what}, and nothing changed in ${describeDuration(timeoutMs)}`);
    }
    this.notes.add(`${what}. It was not sent again`);
  }
}
