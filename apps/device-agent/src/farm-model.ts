import type { Model } from '#autopilot';
import { FarmError, Transport } from '#client';
import type { Claim, ModelAnswer, ModelRequest } from '#contracts';
import { Halt, pause } from '#engine';

const RETRY_MS = 1000;
const MAX_RETRIES = 60;

/** The model, through the farm's relay. This host never has its key. */
export function farmModel(url: string, { token, ...traits }: NonNullable<Claim['relay']>): Model {
  const http = new Transport({ url, token });
  const ask = async (request: ModelRequest, signal: AbortSignal): Promise<ModelAnswer | undefined> => {
    // The relay retries the model. This only outlasts a restart of the farm.
    for (let retries = 0; !signal.aborted; retries++) {
      try {
        return await http.json<ModelAnswer>('POST', '/relay', { json: request, signal });
      } catch (error) {
        if (signal.aborted) break;
        if (!(error instanceof FarmError && error.transient) || retries === MAX_RETRIES)
          throw new Halt('blocked', (error as Error).message);
        await pause(RETRY_MS, signal).catch(() => undefined);
      }
    }
    return undefined;
  };
  return { ...traits, ask };
}
