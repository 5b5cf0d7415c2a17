import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { asLiteral, MAX_STEPS, Step } from '#contracts';
import { DeviceFault } from '#engine';
import { sameWords, type Screen, sight } from '#screen';
import { Capture } from './capture.ts';
import { DOUBLE_TAP_MS, Interpreter } from './interpreter.ts';
import { Lookout } from './lookout.ts';
import { Missed, TOO_SOON } from './missed.ts';
import type { Act } from './raw/acts.ts';
import { Secrets } from './secrets.ts';
import type { Manner, Subject } from './subject.ts';
import { Surroundings } from './surroundings.ts';
import { Transcript } from './transcript.ts';

/** How long a command waits for the screen to be read. */
const CATCH_UP_MS = 30_000;

interface News {
  /** The steps may have changed. */
  steps: [];
  warning: [text: string];
  /** Something could not be made a step, and so the recording has paused. */
  missed: [why: string];
  /** Whether a touch would now find the screen read. */
  ready: [boolean];
}

/** Follows a person's hands on a device, and makes steps of what they do. It sends no input. */
export class Recorder extends EventEmitter<News> {
  /** While it is, acts are passed over. */
  paused = false;
  readonly #capture: Capture;
  readonly #secrets = new Secrets();
  readonly #transcript = new Transcript(this.#secrets.isPrivate);
  readonly #lookout: Lookout;
  readonly #surroundings: Surroundings;
  readonly #interpreter: Interpreter;
  readonly #stopped = new AbortController();
  readonly #reads = new EventEmitter<{ settled: [] }>();
  /** Acts wait for the screen that they lead to. */
  #pending: Act[] = [];
  /** When the last act ended that is no longer pending. */
  #upAt = -Infinity;
  #warnings: string[] = [];
  /** Why the last read failed, if it did. */
  #unreadable: string | undefined;

  private constructor(subject: Subject, capture: Capture, manner: Manner, apps: string[]) {
    super();
    this.#capture = capture;
    this.#lookout = new Lookout(subject, this.#secrets);
    this.#surroundings = new Surroundings(this.#transcript, apps, manner.launcher);
    this.#interpreter = new Interpreter({
      lookout: this.#lookout,
      transcript: this.#transcript,
      surroundings: this.#surroundings,
      secrets: this.#secrets,
      manner,
      warn: (text) => this.#warnings.push(text),
    });
  }

  /** Rejects if the device's touches cannot be read. */
  static async for(subject: Subject, signal: AbortSignal): Promise<Recorder> {
    const [capture, manner, apps] = await Promise.all([
      Capture.of(subject, signal),
      subject.touches.manner(signal),
      subject.apps(signal),
    ]);
    return new Recorder(subject, capture, manner, apps);
  }

  get steps(): Step[] {
    return this.#transcript.steps;
  }

  /**
   * Resolves once touches are followed and the screen has been read. The first step launches `app`, or else the
   * app in front, if one is. `lost` resolves if the device can no longer be followed; the steps so far are kept.
   */
  async start(app: string | undefined, signal: AbortSignal): Promise<{ lost: Promise<Error> }> {
    const { signal: running } = this.#stopped;
    const open = Promise.withResolvers<void>();
    this.paused = true;
    const lost = Promise.race([
      this.#capture.run(open.resolve, (act) => this.#onAct(act), running),
      this.#lookout.run((failure) => this.#onRead(failure), running),
    ]).catch((error: Error) => {
      this.stop();
      return error;
    });
    const silent = sleep(CATCH_UP_MS, undefined, { signal, ref: false }).then(
      () => new DeviceFault('unreachable', 'getevent does not answer'),
    );
    const failure = await Promise.race([open.promise, lost, silent]);
    if (failure) throw failure;
    const screen = await this.catchUp(signal);
    signal.throwIfAborted();
    if (!screen)
      throw running.aborted
        ? await lost
        : new DeviceFault('unreadable', this.#unreadable ?? 'The screen could not be read');
    const launch = app ?? this.#surroundings.appOn(screen);
    if (launch !== undefined) this.#transcript.add({ step: { launch } });
    this.resume();
    return { lost };
  }

  /** Adds an assertion if the screen shows these words now, and otherwise says why it does not. */
  async expect(words: string): Promise<string | undefined> {
    const screen = await this.catchUp();
    if (!screen) return 'the screen could not be read';
    if (this.#secrets.isPrivate(words)) return 'it would give away a password';
    const seen = sight(screen, words, {});
    if ('value' in seen) return this.#write({ expect: asLiteral(words) });
    const toast = screen.toasts.some((each) => sameWords(each, words));
    return toast ? this.#write({ expect_toast: asLiteral(words) }) : seen.why();
  }

  /** Adds words for the checker to judge at each replay, or says why it cannot. */
  async check(words: string): Promise<string | undefined> {
    await this.catchUp();
    return this.#write({ check: asLiteral(words) });
  }

  #write(step: Step): string | undefined {
    const problem = Step.safeParse(step).error?.issues[0]?.message;
    if (problem === undefined) {
      this.#attempt(() => {
        this.#interpreter.interrupt();
        this.#transcript.add({ step });
      });
    }
    return problem;
  }

  /** Takes back the last step. The device stays as it is. */
  async undo(): Promise<void> {
    await this.catchUp();
    this.#attempt(() => this.#interpreter.interrupt());
    this.#attempt(() => this.#transcript.pop());
  }

  async pause(): Promise<void> {
    await this.catchUp();
    this.#attempt(() => this.#interpreter.interrupt());
    this.#transcript.close();
    this.paused = true;
  }

  resume(): void {
    this.paused = false;
    this.#onRead();
  }

  /** Makes steps of what is still pending, with the reads that there are, and lets go of the device. */
  stop(): void {
    if (this.#stopped.signal.aborted) return;
    this.#stopped.abort();
    this.#attempt(() => {
      this.#takePending();
      this.#interpreter.interrupt();
    });
  }

  /** Waits until all that has been done so far is among the steps, and gives the screen as it then is. */
  async catchUp(cancel?: AbortSignal): Promise<Screen | undefined> {
    const [asked, limit] = [performance.now(), new AbortController()];
    const signal = AbortSignal.any([this.#stopped.signal, limit.signal, ...(cancel ? [cancel] : [])]);
    const timer = setTimeout(() => limit.abort(), CATCH_UP_MS);
    try {
      do await once(this.#reads, 'settled', { signal });
      while ((this.#lookout.reads.at(-1)?.startedAt ?? 0) < asked);
      return this.#lookout.reads.at(-1)?.screen;
    } catch {
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  #onAct(act: Act): void {
    if (this.paused) this.#upAt = act.upAt;
    else this.#pending.push(act);
    this.emit('ready', false);
    if (act.kind === 'unknown' && !this.paused) this.#attempt(() => this.#takePending());
  }

  #settled(): Screen | undefined {
    const upAt = this.#pending.at(-1)?.upAt ?? this.#upAt;
    const mayGoOn = this.#capture.touching || performance.now() - upAt < DOUBLE_TAP_MS;
    return mayGoOn ? undefined : this.#lookout.settledSince(upAt);
  }

  #onRead(failure?: string): void {
    if (this.#stopped.signal.aborted) return;
    if (failure !== undefined && !this.#unreadable) this.emit('warning', failure);
    this.#unreadable = failure;
    const screen = this.#unreadable ? undefined : this.#settled();
    if (screen) {
      this.#attempt(() => {
        this.#takePending();
        if (!this.paused) this.#interpreter.settle(screen);
      });
      this.#reads.emit('settled');
    }
    if (screen ?? this.paused) this.#lookout.trim();
    this.emit('ready', screen !== undefined);
  }

  #takePending(): void {
    const acts = this.#pending.splice(0);
    let previousUpAt = this.#upAt;
    this.#upAt = acts.at(-1)?.upAt ?? previousUpAt;
    for (const [at, act] of acts.entries()) {
      const moment = this.#lookout.momentOf(act, previousUpAt, acts[at + 1]?.downAt);
      try {
        if (this.#transcript.entries.length >= MAX_STEPS - 2)
          throw new Missed('A case holds at most 2,000 steps');
        if (!moment) throw new Missed(TOO_SOON);
        this.#interpreter.take(moment);
      } catch (error) {
        // What was typed before it is still good.
        this.#interpreter.interrupt(act.upAt);
        throw error;
      }
      previousUpAt = act.upAt;
    }
  }

  /** Does something to the steps, and tells of it. After a miss it pauses, so that the steps never have a gap. */
  #attempt(change: () => void): void {
    let missed: Missed | undefined;
    try {
      change();
    } catch (error) {
      if (!(error instanceof Missed)) throw error;
      missed = error;
      this.#transcript.close();
      this.paused = true;
    }
    this.emit('steps');
    for (const text of this.#warnings.splice(0)) this.emit('warning', text);
    if (missed) this.emit('missed', missed.message);
  }
}
