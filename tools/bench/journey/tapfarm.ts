import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FarmClient } from '#client';
import { Case } from '#contracts';
import { freePort } from '../../../tests/support/phones.ts';
import { APP } from './app.ts';
import type { Contender, Lab } from './lab.ts';
import { type Step, STEPS } from './steps.ts';

const LAUNCHER = join(import.meta.dirname, '../../launcher/tapfarm.js');
const KEYS = { tap: 'tap', wait: 'wait_for', assert: 'expect' };

function translate(step: Step): object {
  if (step.kind === 'launch') return { launch: APP.package };
  if (step.kind === 'type') return { input: step.value };
  return { [KEYS[step.kind]]: step.text ?? { id: step.id } };
}

export const FLOW = { name: 'Journey', app: APP.package, steps: STEPS.map(translate) };

/** The clock runs from the submission over REST to the verdict. */
export async function warmFarm(lab: Lab): Promise<Contender> {
  const [phone, port, token] = [await lab.phone(), await freePort(), randomUUID()];
  const client = new FarmClient({ url: `http://127.0.0.1:${port}`, token });
  const args = [LAUNCHER, 'up', '--port', String(port), '--data-dir', join(lab.folder, 'farm')];
  lab.env.TAPFARM_TOKEN = token;
  const { id } = await lab.serve('farm', process.execPath, args, async () =>
    (await client.devices()).devices.find(({ serial, model }) => serial === phone.serial && model !== null),
  );
  await client.enrol(id);
  const journey = Case.parse(FLOW);
  const run = async (): Promise<void> => {
    const task = await client.submit({ case: journey, device: { id } });
    const { verdict, reason } = await client.task(task.id, { wait_ms: 120_000 });
    if (verdict === null) await client.cancel(task.id);
    if (verdict !== 'passed') throw new Error(verdict === null ? 'no verdict came' : `${verdict}: ${reason}`);
  };
  return { tool: 'Tapfarm', setting: 'warm farm', kind: 'defaults', phone, run };
}

export async function runLocal(lab: Lab): Promise<Contender> {
  const phone = await lab.phone();
  const file = join(lab.folder, 'journey.json');
  await writeFile(file, JSON.stringify(FLOW));
  const args = [LAUNCHER, 'run', '--local', '--device', phone.serial, file];
  const run = (): Promise<void> => lab.run('tapfarm-local', process.execPath, args);
  return { tool: 'Tapfarm', setting: 'run --local', kind: 'defaults', phone, run };
}
