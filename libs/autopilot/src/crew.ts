import { type Autopilot, DEFAULT_AUTOPILOT, type ModelFault, type Judgement } from '#contracts';
import { type Cockpit, Halt } from '#engine';
import { Eyes } from './eyes.ts';
import { type Model, ModelLine } from './model-line.ts';
import { Witness } from './witness.ts';

/** Of a model's own window, this much is left for its reply and its reasoning. */
const WINDOW_SHARE = 0.8;

/** What the pilot and the checker of one task share. */
export class Crew {
  readonly settings: Autopilot & Required<Pick<Autopilot, keyof typeof DEFAULT_AUTOPILOT>>;
  readonly line: ModelLine;
  readonly eyes: Eyes;
  readonly witness: Witness;
  /** What the user has said since the start, masked. */
  guidance: string[] = [];
  /** What the checker has not passed, by claim and evidence. */
  readonly judged = new Map<string, Judgement>();
  contextTokens: number;

  constructor(model: Model, settings: Autopilot) {
    this.settings = { ...DEFAULT_AUTOPILOT, ...settings };
    this.line = new ModelLine(model, this.settings.max_tokens);
    this.eyes = new Eyes(settings.apps);
    this.witness = new Witness(this.eyes, this.settings.frames);
    this.contextTokens = Math.min(
      this.settings.context_tokens,
      Math.floor((model.context_window ?? Infinity) * WINDOW_SHARE),
    );
  }

  /** Takes up a pause and any guidance, and gives what the pilot is to be told of them. */
  async heedUser({ steering, pause }: Cockpit): Promise<string[]> {
    const news: string[] = [];
    if (steering.pauseWanted) {
      await pause();
      news.push('The task was paused, and the phone may have been used.');
    }
    const added = steering.takeGuidance().map(this.eyes.mask);
    this.guidance.push(...added);
    return [...news, ...added.map((text) => `The user added: ${text}`)];
  }

  /** Every retry has failed. Someone who is watching can resume when the model is back. */
  async awaitModel(cockpit: Cockpit, { message }: ModelFault): Promise<void> {
    const why = `The model did not answer: ${message}`;
    if (!cockpit.steering.attended) throw new Halt('blocked', why);
    await cockpit.pause(why);
  }
}
