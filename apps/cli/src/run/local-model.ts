import { createHash, randomUUID } from 'node:crypto';
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Model } from '#autopilot';
import {
  type Meter,
  type ModelAnswer,
  type ModelChoice,
  type ModelRequest,
  type ModelSettings,
  recordOf,
} from '#contracts';
import { Relay } from '#relay';

/** The model with no farm: a relay in this process, whose calls are kept in the case's evidence folder. */
export class LocalModel implements Model {
  readonly images: boolean | undefined;
  readonly context_window: number | undefined;
  readonly meters: Meter[] = [];
  readonly #relay: Relay;
  readonly #task: { id: string; choice?: ModelChoice };
  readonly #folder: string;

  constructor(settings: ModelSettings, choice: ModelChoice | undefined, folder: string) {
    this.images = settings.images;
    this.context_window = settings.context_window;
    this.#relay = new Relay(settings);
    this.#task = { id: randomUUID(), choice };
    this.#folder = folder;
  }

  async ask(request: ModelRequest, signal: AbortSignal): Promise<ModelAnswer> {
    const answer = await this.#relay.ask(request, this.#task, signal);
    const number = this.meters.push(answer.meter);
    await mkdir(this.#folder, { recursive: true });
    const call = await recordOf(request, answer, async (base64) => {
      const name = `prompt-${createHash('sha256').update(base64).digest('hex').slice(0, 12)}.jpg`;
      await writeFile(join(this.#folder, name), base64, 'base64');
      return name;
    });
    await appendFile(join(this.#folder, 'model-calls.jsonl'), `${JSON.stringify({ number, ...call })}\n`);
    return answer;
  }

  close(): void {
    this.#relay.close();
  }
}
