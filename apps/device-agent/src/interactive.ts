import type { AndroidDevice } from '#android';
import { type Command, type CommandResult, DRIVE_LIMIT_MS, type StepRecord } from '#contracts';
import { type Control, Engine, outcomeOf, withTimeLimit } from '#engine';
import type { FarmFolder } from './farm-folder.ts';
import type { Hold } from './hold.ts';
import type { Slot } from './slot.ts';

/** Serves the commands of one interactive lease, one at a time. */
export class Interactive {
  readonly #hold: Hold;
  readonly #slot: Slot;
  readonly #folder: FarmFolder;
  /** Kept between commands, so that the first step of one settles after the last input of the other. */
  #driving: { device: AndroidDevice; engine: Engine } | undefined;
  #needsPreparing = true;

  constructor(hold: Hold, slot: Slot, folder: FarmFolder) {
    this.#folder = folder;
    this.#hold = hold;
    this.#slot = slot;
  }

  /** It never rejects. */
  answer(command: Command): Promise<CommandResult> {
    return withTimeLimit(this.#hold, DRIVE_LIMIT_MS, 'One call', (control) =>
      this.#slot.turn(() => this.#perform(command, control)),
    ).catch((error: unknown) => {
      this.#needsPreparing = true;
      return { kind: 'error', message: outcomeOf(error).reason };
    });
  }

  async #perform(command: Command, control: Control): Promise<CommandResult> {
    control.permit();
    if (!this.#driving || this.#needsPreparing) {
      const device = await this.#slot.device(this.#hold.grant.driver);
      await device.prepare(control);
      if (device !== this.#driving?.device)
        this.#driving = { device, engine: new Engine(device, this.#folder) };
      this.#needsPreparing = false;
    }
    const { engine } = this.#driving;
    if (command.kind === 'screen')
      return { kind: 'screen', screen: await engine.look(control.signal, command.query) };
    if (command.kind === 'screenshot') {
      const { jpeg } = await engine.screenshot(control.signal);
      return { kind: 'screenshot', jpeg: Buffer.from(jpeg).toString('base64') };
    }

    const { request, secrets } = command;
    const values = { variables: request.variables ?? {}, secrets };
    const steps: StepRecord[] = [];
    this.#folder.add(request.files);
    const { verdict, reason } = await engine.run(
      { steps: request.steps, interruptions: request.interruptions, start: 'keep' },
      { control, values, screenshots: false, onStep: ({ record }) => steps.push(record) },
    );
    this.#needsPreparing = verdict === 'blocked';
    const screen =
      verdict === 'blocked' ? null : await engine.look(control.signal, request.screen).catch(() => null);
    return { kind: 'steps', result: { verdict, reason, steps, screen } };
  }
}
