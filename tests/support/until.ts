import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until the probe gives something. The limit guards against a hang, and measures nothing. */
export async function until<Value>(what: string, probe: () => Value | Promise<Value>) {
  const deadline = Date.now() + 90_000;
  while (Date.now() < deadline) {
    const asked = performance.now();
    const value = await probe();
    if (value) return value as NonNullable<Exclude<Value, false>>;
    // A probe that asks a farm costs it work, and would keep it busy with little else.
    await sleep(Math.min(250, Math.max(25, 8 * (performance.now() - asked))));
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
