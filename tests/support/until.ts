import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until the probe gives something. The limit guards against a hang, and measures nothing. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>) {
  const deadline = Date.now() + 90_000;
  while (Date.now() < deadline) {
    const value = await probe();
    if (value) return value as NonNullable<Exclude<Value, false>>;
    await sleep(25);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
