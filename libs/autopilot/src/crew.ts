import { type Autopilot, DEFAULT_AUTOPILOT, type ModelFault } from '#contracts';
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
  contextTokens: number;
  /** What the `do` that is under way would hand to a later attempt. */
  state: () => unknown = () => undefined;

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

  /** Every retry has failed. Someone who is watching can resume when the model is back. */
  async awaitModel(cockpit: Cockpit, { message }: ModelFault): Promise<void> {
    const why = `The model did not answer: ${message}`;
    if (!cockpit.steering.attended) throw new Halt('blocked', why);
    await cockpit.pause(this.state(), why);
  }
}
