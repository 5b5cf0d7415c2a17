import {
  actionsOf,
  clip,
  describeCount,
  describeValue,
  type Handover,
  type Interruption,
  type Step,
  type StepRecord,
} from '#contracts';
import type { Screen } from '#screen';
import { type Control, isFault } from './device.ts';
import { isVisible, reasonToSkip } from './guards.ts';
import { asserts, type Journal, type Stop, type Whereabouts } from './journal.ts';
import { Halt, outcomeOf, StepFailure, Stuck } from './outcome.ts';
import type { Bar } from './pilot.ts';
import { presence } from './presence.ts';
import { recorded, runStep } from './run-step.ts';
import type { Scope } from './scope.ts';
import type { Stage } from './stage.ts';
import { type Setting, StepRun } from './step-run.ts';

const MAX_RECORDS = 10_000;
/** How often interruptions are dealt with during one step. Permission dialogs come several in a row. */
const MAX_INTERRUPTIONS = 10;

/** What a list of steps inherits from the blocks around it. */
export interface Frame extends Whereabouts {
  control: Control;
  scope: Scope;
  interruptions: Interruption[];
  /** Its last step is the case's last. */
  last: boolean;
  /** For the one step that goes on from a pause within it. */
  begun?: Handover['begun'];
  /** For a step that a model has chosen. */
  bar?: Bar;
  why?: string;
  /** Its steps are a precondition, and so no part of what the case asserts. */
  preparing: boolean;
  /** Whether its steps go on the tape, if there is one. */
  taped: boolean;
  /** Its steps were kept under some words. */
  replayed?: true;
}

/** Runs steps, blocks and interruptions, and gives every step a record, run or not. */
export class ScriptRun {
  readonly #stage: Stage;
  readonly #journal: Journal;

  constructor(stage: Stage, journal: Journal) {
    this.#stage = stage;
    this.#journal = journal;
  }

  /** `first` is the number of the first step. */
  async list(steps: Step[], frame: Frame, first = 1): Promise<Stop | undefined> {
    let stop: Stop | undefined;
    for (const [at, step] of steps.entries()) {
      const place = `${frame.place}${frame.place && '.'}${first + at}`;
      const own = {
        ...frame,
        preparing: frame.preparing || step.precondition === true,
        place,
        last: frame.last && at === steps.length - 1,
        begun: at === 0 ? frame.begun : undefined,
      };
      if (!stop && !frame.teardown && this.#stage.steering.pauseWanted)
        stop = await this.#pause(own, own.begun).then(
          () => undefined,
          (error: unknown) => ({ error }),
        );
      if (frame.control.signal.aborted) stop ??= { error: frame.control.signal.reason };
      if (this.#journal.records.length >= MAX_RECORDS)
        stop ??= { error: new Halt('blocked', 'A run can have at most 10,000 steps, counting every round') };
      const { doubt } = this.#journal;
      if (doubt !== undefined && !frame.teardown && !onlyLooks(step)) stop ??= { error: new Stuck(doubt) };
      if (stop) this.#journal.addUnrun(step, own);
      else stop = unmet(step, await (step.steps ? this.#block(step, own) : this.#step(step, own)));
    }
    return stop;
  }

  async #step(step: Step, frame: Frame): Promise<Stop | undefined> {
    const { error, record } = await this.#record(step, frame);
    return error === undefined ? undefined : { error, record };
  }

  async #record(step: Step, frame: Frame): Promise<{ error: unknown; record: StepRecord }> {
    const end = await runStep(this.#begin(step, frame));
    const report = { replayed: frame.replayed, ...end.report, why: frame.why };
    const record = this.#journal.add(step, frame, {
      ...end,
      report,
      asserted: end.asserted && !frame.preparing,
    });
    this.#stage.pilot?.stepped(record, end.evidence?.read);
    return { error: end.error, record };
  }

  #begin(step: Step, frame: Frame): StepRun {
    let [interrupted, chosen] = [0, 0];
    const interrupt = async (screen: Screen): Promise<boolean> => {
      if (await this.#interrupt(screen, frame, () => ++interrupted)) return true;
      const barred = frame.bar?.(screen);
      if (barred !== undefined) throw new StepFailure(barred);
      return false;
    };
    const runChosen: Setting['runChosen'] = async (exact, reason, { taped, bar }) => {
      const why = clip(this.#stage.redactor.text(reason));
      const place = `${frame.place}.${++chosen}`;
      const inner = { ...frame, place, last: false, begun: undefined, replayed: undefined, why, taped, bar };
      const { error, record } = await this.#record(exact, inner);
      // The model can try something else after a miss or a refusal, and after nothing else.
      if (error === undefined || error instanceof StepFailure || isFault(error, 'refused')) return record;
      throw error as Error;
    };
    const runKept: Setting['runKept'] = (steps, own = []) => {
      const interruptions = [...own, ...frame.interruptions];
      const first = chosen + 1;
      chosen += steps.length;
      return this.list(
        steps,
        { ...frame, interruptions, last: false, begun: undefined, replayed: true },
        first,
      );
    };
    const setting = {
      ...frame,
      resumed: frame.begun !== undefined,
      runKept,
      interrupt: frame.interruptions.length > 0 || frame.bar ? interrupt : undefined,
      runChosen,
      pause: (begun: Handover['begun'], why?: string) => this.#pause(frame, begun, why),
    };
    return new StepRun(this.#stage, setting, step);
  }

  /** A later attempt can go on from between two of the case's own steps, or from within a `do` among them. */
  async #pause(frame: Frame, begun: Handover['begun'], why?: string): Promise<void> {
    const { place, scope, control } = frame;
    const { steering, observer, pilot, plugins, start, app, watched } = this.#stage;
    // A later checker needs to see what the last input led to.
    if (pilot) await this.#begin({}, { ...frame, interruptions: [] }).letLastInputFinish();
    await this.#journal.reported;
    // A page that a plugin has open would not be there for it.
    const handover =
      place.includes('.') || plugins.holdsState
        ? undefined
        : {
            step: Number(place) - 1,
            begun,
            variables: scope.variables,
            journal: this.#journal.state,
            stage: { start, app, watched: [...watched] },
            pilot: pilot?.save(),
          };
    await steering.pause(handover, control, why);
    // Someone may have had the phone in their hands.
    observer.trustLastInput();
    observer.forget();
  }

  /** Asks one of a block's conditions. It gets a record only if it ends the block, by its answer or by a fault. */
  async #gate(
    step: Step,
    frame: Frame,
    ask: (run: StepRun) => Promise<string | undefined>,
    receipt: 'skipped' | 'done' = 'skipped',
  ): Promise<{ stop?: Stop } | undefined> {
    const run = this.#begin({ ...step, optional: false }, frame);
    const answer = ask(run);
    if ((await answer.catch(() => '')) === undefined) return undefined;
    const end = await recorded(run, () => answer);
    if (end.error === undefined) end.report.receipt = receipt;
    const record = this.#journal.add(step, frame, end);
    return { stop: end.error === undefined ? undefined : { error: end.error, record } };
  }

  async #block(step: Step, outer: Frame): Promise<Stop | undefined> {
    let scope = outer.scope;
    const shut = await this.#gate(step, outer, async (run) => {
      const skip = await reasonToSkip(run);
      if (skip === undefined) scope = scope.with(scope.fill(step.with));
      return skip;
    });
    if (shut) return shut.stop;

    // Its steps are taped one by one, and still need its parameters.
    if (step.with && outer.taped) this.#stage.tape?.add({ set: step.with }, { screen: undefined });
    const label = step.name ?? step.run;
    const frame: Frame = {
      ...outer,
      scope,
      within: label === undefined ? outer.within : [...outer.within, label],
      interruptions: [...(step.interruptions ?? []), ...outer.interruptions],
    };
    let stop = await this.#rounds(step, frame);
    for (let retry = 1; retry <= (step.retry ?? 0) && this.#mayPassOver(stop); retry++) {
      this.#journal.retried();
      stop = await this.#rounds(step, { ...frame, within: [...frame.within, `retry ${retry}`] });
    }
    if (step.optional && stop?.record && this.#mayPassOver(stop)) {
      if (asserts(step)) this.#journal.letOff(stop.record);
      stop = undefined;
    }
    const tidied = await this.list(step.teardown ?? [], frame, (step.steps?.length ?? 0) + 1);
    return stop ?? tidied;
  }

  /** Only the app's own miss. After a lost reply, running steps again could send that input twice. */
  #mayPassOver(stop: Stop | undefined): boolean {
    return stop?.error instanceof StepFailure && !this.#journal.inDoubt;
  }

  async #rounds(step: Step, frame: Frame): Promise<Stop | undefined> {
    const { steps = [], repeat, while: during, until } = step;
    if (repeat === undefined) return this.list(steps, frame);
    for (let round = 1; ; round++) {
      const rounds = describeCount(round - 1, 'round');
      const ask = async (run: StepRun): Promise<string | undefined> => {
        if (during !== undefined && !(await isVisible(run, frame.scope.fill(during))))
          return `After ${rounds}, ${describeValue(during)} is not on the screen`;
        if (until !== undefined && (await isVisible(run, frame.scope.fill(until))))
          return `After ${rounds}, ${describeValue(until)} is on the screen`;
        return round > repeat ? `It ended at its limit of ${rounds}, not by its condition` : undefined;
      };
      if ((during ?? until) === undefined) {
        if (round > repeat) return undefined;
      } else {
        const ended = await this.#gate(step, frame, ask, round === 1 ? 'skipped' : 'done');
        if (ended) return ended.stop;
      }
      const last = frame.last && round === repeat && (during ?? until) === undefined;
      const stop = await this.list(steps, { ...frame, last, within: [...frame.within, `round ${round}`] });
      if (stop) return stop;
    }
  }

  async #interrupt(screen: Screen, frame: Frame, count: () => number): Promise<boolean> {
    const handler = frame.interruptions.find(
      ({ when }) => 'value' in presence(frame.scope.fill(when), true).look(screen),
    );
    if (!handler) return false;
    const label = `interruption ${describeValue(handler.when)}`;
    if (count() > MAX_INTERRUPTIONS)
      throw new Halt(
        'failed',
        `The ${label} was still there after it was dealt with ${MAX_INTERRUPTIONS} times`,
      );

    const { observer } = this.#stage;
    const [pending, toasts] = [observer.lastInput, [...observer.toasts.fresh]];
    const inner: Frame = {
      ...frame,
      within: [...frame.within, label],
      interruptions: [],
      last: false,
      bar: undefined,
      why: undefined,
      taped: false,
    };
    const stop = await this.list(handler.steps, inner);
    if (stop) {
      const { verdict, reason } = outcomeOf(stop.error);
      throw verdict === 'failed'
        ? new Halt('failed', `The ${label} could not be dealt with. ${reason}`)
        : stop.error;
    }
    await this.#begin({}, inner).letLastInputFinish();
    // The page that comes back may still be the one that the interrupted input is about to replace.
    if (pending) observer.lastInput = { ...pending, at: performance.now() };
    for (const toast of toasts) observer.toasts.fresh.add(toast);
    return true;
  }
}

function onlyLooks(step: Step): boolean {
  return !step.steps && actionsOf(step).every((name) => name.startsWith('expect') || name === 'check');
}

/** What the app does before the case can begin says nothing of what the case tests. A crash is still its own. */
function unmet({ precondition }: Step, stop: Stop | undefined): Stop | undefined {
  if (!precondition || !(stop?.error instanceof StepFailure) || stop.record?.log !== undefined) return stop;
  return { ...stop, error: new Halt('blocked', stop.error.message), lead: 'A precondition is not met. ' };
}
