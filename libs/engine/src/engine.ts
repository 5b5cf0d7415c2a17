import { type Case, clip, type Outcome, type ScreenView, type StepRecord, type Values } from '#contracts';
import { viewOf } from '#screen';
import type { Control, Device } from './device.ts';
import { Observer } from './observer.ts';
import { outcomeOf } from './outcome.ts';
import { Redactor } from './redactor.ts';
import { type PlannedStep, runStep, type StepResult, unrunRecord } from './run-step.ts';
import type { Stage } from './step-run.ts';

export interface RunOptions {
  control: Control;
  values: Values;
  /** Whether steps get images. They do by default. */
  screenshots?: boolean;
  /** Called for every step, run or not, in order, once its evidence is in. */
  onStep: (result: StepResult) => void;
}

type Script = Pick<Case, 'steps' | 'teardown' | 'start'>;

/** Runs steps on one device for one holder. It remembers the last input from one call to the next. */
export class Engine {
  readonly #stage: Stage;
  /** Set once an input's reply is lost. From then on, a failure may be the farm's. */
  #inDoubt = false;

  constructor(device: Device) {
    this.#stage = {
      device,
      observer: new Observer(device),
      redactor: new Redactor(),
      start: 'keep',
      screenshots: true,
    };
  }

  async run(script: Script, { control, values, screenshots = true, onStep }: RunOptions): Promise<Outcome> {
    this.#stage.screenshots = screenshots;
    this.#stage.start = script.start ?? 'restart';
    this.#stage.redactor.hide(values.secrets);
    this.#stage.observer.forget();
    this.#inDoubt = false;

    const records: StepRecord[] = [];
    let reported = Promise.resolve();
    let stop: Outcome | undefined;
    let stoppedIn: PlannedStep | undefined;
    for (const planned of plan(script)) {
      const skip = control.signal.aborted || stoppedIn?.teardown === planned.teardown;
      const end = skip ? undefined : await runStep(this.#stage, planned, values, control);
      const record = end?.record ?? unrunRecord(planned);
      records.push(record);
      reported = reported.then(async () => onStep((await end?.result) ?? { record }));
      this.#inDoubt ||= end?.lostReply === true;
      if (end?.error === undefined) continue;
      stop ??= this.#stopAt(record, end.error);
      stoppedIn = planned;
    }
    await reported;
    if (!stop && records.some(({ receipt }) => receipt === 'not_run'))
      return outcomeOf(control.signal.reason);
    return stop ?? conclude(script, records);
  }

  /** The screen now, with any secret that this holder has used taken out. */
  async look(signal: AbortSignal): Promise<ScreenView> {
    const screen = await this.#stage.observer.read(signal);
    const view = viewOf(screen);
    const mask = (text?: string): string | undefined => text && this.#stage.redactor.text(text);
    return {
      ...view,
      elements: view.elements.map((element) => ({
        ...element,
        text: mask(element.text),
        desc: mask(element.desc),
        hint: mask(element.hint),
      })),
      toasts: view.toasts.map((toast) => this.#stage.redactor.text(toast)),
    };
  }

  #stopAt(record: StepRecord, error: unknown): Outcome {
    const outcome = outcomeOf(error);
    const shown = record.on_screen?.slice(0, 20).map((label) => `"${clip(label, 60)}"`);
    const screen = shown ? ` On the screen (${record.screen?.app}): ${shown.join(', ') || 'no text'}.` : '';
    const reason = `${nameOf(record)}: ${clip(record.error ?? '', 1500)}.${screen}`;
    if (outcome.verdict !== 'failed' || !this.#inDoubt) return { ...outcome, reason: clip(reason) };
    const doubt = 'The reply to an input was lost, so the app may not be at fault.';
    return { verdict: 'blocked', reason: clip(`${doubt} ${reason}`), transient: true };
  }
}

function plan({ steps, teardown = [] }: Script): PlannedStep[] {
  return [...steps, ...teardown].map((step, index) => ({
    step,
    index,
    teardown: index >= steps.length,
    last: index === steps.length - 1,
  }));
}

function nameOf({ index, teardown, summary }: StepRecord): string {
  return `Step ${index + 1} (${teardown ? 'teardown: ' : ''}${clip(summary, 300)})`;
}

/** No step failed. It is a pass only if what the case asserts was seen. */
function conclude({ steps }: Script, records: StepRecord[]): Outcome {
  const skipped = records.filter(({ receipt }) => receipt === 'skipped');
  const unseen = skipped.find(({ index }) => steps[index]?.expect !== undefined);
  if (unseen) {
    const reason = `${nameOf(unseen)} was skipped, so what it expects was not seen. For something that may not come, use wait_for`;
    return { verdict: 'inconclusive', reason, transient: false };
  }
  if (skipped.filter(({ teardown }) => !teardown).length === steps.length) {
    return {
      verdict: 'inconclusive',
      reason: 'Every step was optional, and every one was skipped',
      transient: false,
    };
  }
  const ran = records.length - skipped.length;
  const tail = skipped.length > 0 ? `, ${skipped.length} optional skipped` : '';
  return {
    verdict: 'passed',
    reason: `${ran} ${ran === 1 ? 'step' : 'steps'} done${tail}`,
    transient: false,
  };
}
