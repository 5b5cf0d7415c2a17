// One simulated phone behind adbd. It has a process to itself, so that no tool's work delays its clock.
import { type LatencyName, Phone, serveAdbd } from '#simulator';
import { APP } from './app.ts';
import { drawsOf } from './floor.ts';
import type { PhoneLog } from './judge.ts';
import { INPUTS, LOST_TAP } from './steps.ts';

export interface Conditions {
  latency: LatencyName;
  seed: number;
  loseReply?: boolean;
}

const phone = new Phone({ serial: 'bench', apps: [APP] });
let began = 0;
let launchedAt: number | undefined;

phone.device.log.on('entry', ({ at, message }) => {
  if (message.startsWith('Start proc') && message.includes(APP.package)) launchedAt ??= at;
});

/** What a tool has installed or left running stays, as it would on a phone in daily use. */
function begin({ latency, seed, loseReply }: Conditions): void {
  phone.device.activities.forceStop(APP.package);
  phone.clearFaults();
  Object.assign(phone.device, { latency: drawsOf(latency, seed) });
  if (loseReply) phone.inject({ kind: 'lost-reply', after: INPUTS.findIndex(({ id }) => id === LOST_TAP) });
  began = Date.now();
  launchedAt = undefined;
}

process.on('message', (request: Conditions | 'log') => {
  if (request !== 'log') begin(request);
  process.send?.({
    launchedAt,
    inputs: phone.inputs.filter(({ at }) => at >= began),
    commands: phone.commands.filter(({ at }) => at >= began),
    order: phone.state(APP.package).order,
  } satisfies PhoneLog);
});
process.on('disconnect', () => process.exit());
process.send?.((await serveAdbd(phone)).port);
