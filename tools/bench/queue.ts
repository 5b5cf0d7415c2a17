import { Phone } from '#simulator';
import { openDatabase } from '../../tests/support/database.ts';
import { startEmbedded } from '../../tests/support/farm.ts';
import { attach } from '../../tests/support/phones.ts';
import { Sandbox } from '../../tests/support/sandbox.ts';
import { fillQueue } from './fill-queue.ts';
import { median } from './median.ts';

const WAITING = 100_000;
const ROUNDS = 9;

/** The queue and a diagnosis through REST, on the embedded database, while the one phone is held. */
export async function benchQueue(): Promise<void> {
  const sandbox = new Sandbox();
  try {
    const pool = await openDatabase(sandbox);
    await attach(sandbox, [new Phone({ serial: 'one' })]);
    const farm = await startEmbedded(sandbox);
    const { client } = farm;
    await farm.idle(1);
    await client.lease({ device: { pool: 'simulated' }, idle_ms: 1_800_000 });
    const { id } = await farm.submit([{ key: 'home' }]);
    await fillQueue(pool, id, WAITING);
    const last = (await client.queue({ offset: WAITING - 1 })).tasks[0]?.wait?.ahead;
    if (last !== WAITING - 1) throw new Error(`The last task has ${last} ahead of it`);

    console.log(`| With ${WAITING.toLocaleString('en')} waiting | Median |\n| --- | --- |`);
    for (const [what, ask] of Object.entries({
      'The first 50': () => client.queue(),
      '50 from the 1,000th': () => client.queue({ offset: 1000 }),
      'The last 200': () => client.queue({ offset: WAITING - 200, limit: 200 }),
      'A diagnosis': () => client.diagnose(),
    })) {
      const times: number[] = [];
      while (times.length < ROUNDS) {
        const start = performance.now();
        await ask();
        times.push(performance.now() - start);
      }
      console.log(`| ${what} | ${median(times).toFixed(0)} ms |`);
    }
  } finally {
    await sandbox.close();
  }
}
