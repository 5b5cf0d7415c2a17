import type { Autopilot as Settings, Judgement, StepRecord } from '#contracts';
import type { Cockpit, Pilot } from '#engine';
import type { Screen } from '#screen';
import { judge } from './checker.ts';
import { Crew } from './crew.ts';
import { Flight, type FlightState } from './flight.ts';
import type { Model } from './model-line.ts';
import { Privacy } from './privacy/index.ts';
import type { Exhibit } from './witness.ts';

/** How much of the evidence goes with a pause, for the checker of the attempt that goes on. */
const EXHIBITS_HANDED_OVER = 30;

interface State {
  flight?: FlightState;
  privacy: [string, string][];
  guidance: string[];
  tokensUsed: number;
  exhibits: Exhibit[];
}

/** Runs the steps in words of one attempt. */
export class Autopilot implements Pilot {
  readonly #crew: Crew;

  constructor(model: Model, settings: Settings = {}) {
    this.#crew = new Crew(model, settings);
  }

  begin(hide: (text: string) => string): void {
    this.#crew.eyes.hideSecrets = hide;
  }

  see(screen: Screen): void {
    this.#crew.eyes.see(screen);
    this.#crew.witness.see(screen);
  }

  stepped(record: StepRecord, screen: Screen | undefined): void {
    this.#crew.witness.stepped(record, screen);
  }

  do(words: string, cockpit: Cockpit): Promise<Judgement | undefined> {
    const earlier = this.#resume(cockpit);
    const flight = new Flight(this.#crew, cockpit, this.#crew.eyes.mask(words), earlier);
    this.#crew.state = () => this.#state(flight.state);
    return flight.fly();
  }

  async check(words: string, cockpit: Cockpit): Promise<Judgement | undefined> {
    const crew = this.#crew;
    this.#resume(cockpit);
    // If this is the `check` of a step that has a `do` too, a later attempt must not start that over.
    if (!this.#flown(cockpit.place)) crew.state = () => this.#state();
    return crew.settings.checker ? judge(crew, cockpit, crew.eyes.mask(words)) : undefined;
  }

  #flown(place: string): boolean {
    return this.#crew.witness.exhibits.at(-1)?.step.startsWith(`${place}.`) ?? false;
  }

  #state(flight?: FlightState): State {
    const { eyes, guidance, line, witness } = this.#crew;
    return {
      flight,
      guidance,
      privacy: eyes.privacy.toJSON(),
      tokensUsed: line.tokensUsed,
      exhibits: witness.exhibits.slice(-EXHIBITS_HANDED_OVER),
    };
  }

  #resume(cockpit: Cockpit): FlightState | undefined {
    const crew = this.#crew;
    const state = cockpit.resumed as State | undefined;
    if (!state || crew.line.tokensUsed > 0) return undefined;
    crew.eyes.privacy = new Privacy(state.privacy);
    crew.guidance = state.guidance;
    crew.line.tokensUsed = state.tokensUsed;
    // This attempt numbers its own steps from the start again.
    crew.witness.exhibits.push(
      ...state.exhibits.map((exhibit) => ({ ...exhibit, step: `before-${exhibit.step}` })),
    );
    return state.flight && { ...state.flight, log: state.flight.log.map((line) => `before-${line}`) };
  }
}
