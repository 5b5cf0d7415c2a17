// The part of the journey benchmark that runs inside the network namespace.
import { once } from 'node:events';
import { Lab } from './lab.ts';
import { type Plan, race } from './race.ts';

const plan = JSON.parse(process.argv[2] ?? '') as Plan;
const lab = new Lab(plan.adb, plan.logs);
const stopped = ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal).then(() => false));
const right = await Promise.race([race(lab, plan), ...stopped]).catch(console.error);
await lab.close();
process.exit(right ? 0 : 1);
