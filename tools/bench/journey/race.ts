import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { appium } from './appium.ts';
import { floorMs } from './floor.ts';
import { judge } from './judge.ts';
import type { Contender, Lab } from './lab.ts';
import { maestroRunner } from './maestro-runner.ts';
import type { Conditions } from './phone-process.ts';
import {
  describeRun,
  isRight,
  nameOf,
  printHeading,
  printLostReplies,
  printProfile,
  type Row,
  type Run,
} from './report.ts';
import { runLocal, warmFarm } from './tapfarm.ts';

export type Profile = 'fast' | 'usb';

export interface Plan {
  rounds: number;
  profiles: Profile[];
  adb: string;
  /** The folder that the peers are installed in. Without it, none is run. */
  peers: string | undefined;
  logs: string;
}

/** Runs the plan and prints its figures. Tells whether Tapfarm got every run right. */
export async function race(lab: Lab, { rounds, profiles, peers, logs }: Plan): Promise<boolean> {
  async function measure(contender: Contender, conditions: Conditions, label: string): Promise<Run> {
    await contender.phone.begin(conditions);
    const start = performance.now();
    const complaint = await contender.run().then(
      () => undefined,
      (error: Error) => error.message,
    );
    const wholeMs = performance.now() - start;
    const log = await contender.phone.log();
    const run = { ...judge(log), wholeMs, complaint, log };
    const name = nameOf(contender);
    await appendFile(join(logs, 'runs.jsonl'), `${JSON.stringify({ name, ...conditions, ...run })}\n`);
    console.error(`${label}: ${name}: ${describeRun(run)}`);
    return run;
  }

  await lab.startAdb();
  const farm = await warmFarm(lab);
  const contenders = [farm, await runLocal(lab)];
  if (peers) contenders.push(...(await maestroRunner(lab, peers)), ...(await appium(lab, peers)));
  const untuned = contenders.filter(({ kind }) => kind === 'defaults');

  // An untimed run installs what each tool needs on its phone, and warms the servers.
  for (const contender of untuned) await measure(contender, { latency: 'none', seed: 0 }, 'warm-up');

  const seeds = Array.from({ length: rounds }, (_, at) => at + 1);
  const results = new Map<Profile, Row[]>();
  for (const latency of profiles) {
    const rows = contenders.map((contender): Row => ({ contender, runs: [] }));
    // Every tool has its turn in each round, so that a slow minute on the machine falls on all of them.
    for (const seed of seeds) {
      for (const { contender, runs } of rows)
        runs.push(await measure(contender, { latency, seed }, `${latency} ${seed}/${rounds}`));
    }
    results.set(latency, rows);
  }
  const lost = new Map<Contender, Run>();
  for (const contender of untuned)
    lost.set(
      contender,
      await measure(contender, { latency: 'fast', seed: 0, loseReply: true }, 'lost reply'),
    );

  printHeading(rounds, peers !== undefined);
  for (const [profile, rows] of results) {
    const floors = seeds.map((seed) => floorMs(profile, seed));
    printProfile(profile, rows, farm, floors);
  }
  printLostReplies(lost);
  console.log(`\nEach tool's output and the phones' logs are in ${logs}`);
  const ours = [...results.values()].flat().filter(({ contender }) => contender.tool === 'Tapfarm');
  return ours.every(({ runs }) => runs.every(isRight));
}
