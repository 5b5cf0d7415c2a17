import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { type FarmClient, FarmError } from '#client';
import {
  AppId,
  describeInstallation,
  type DeviceSelector,
  type ExecutionTarget,
  type ExplorationDetail,
} from '#contracts';
import { EXIT, Failure, reportFailure } from '../failure.ts';
import { connect } from '../farm/connect.ts';
import { aborted, interruption } from '../interrupt.ts';
import { grantsOf, variablesOf } from '../pairs.ts';
import { type BuildChoice, chosenBuild } from '../run/chosen-build.ts';
import { paint, plain } from '../terminal.ts';
import { exitCodeOf } from './explorations.ts';
import { type Manner, Talk } from './explore-talk.ts';
import type { Say } from './explore-watch.ts';

const IDLE_MINUTES = 15;

interface ExploreOptions extends BuildChoice {
  device?: string;
  pool?: string;
  app?: string;
  name?: string;
  mode?: Manner['mode'];
  var?: string[];
  grant?: string[];
  target?: ExecutionTarget;
  idle?: number;
  attach?: string;
  json?: boolean;
}

/** With no wish, the farm's only pool. Of several, the farm takes the project's default. */
async function selectorOf(
  client: FarmClient,
  { device, pool, target }: ExploreOptions,
): Promise<DeviceSelector> {
  if ((device ?? pool) !== undefined || target === 'computer') return { id: device, pool };
  const { devices } = await client.devices();
  const pools = new Set(devices.filter(({ enrolled }) => enrolled).map((each) => each.pool));
  return { pool: pools.size === 1 ? [...pools][0] : undefined };
}

async function open(client: FarmClient, options: ExploreOptions): Promise<ExplorationDetail> {
  const { attach, name, grant, target, idle = IDLE_MINUTES } = options;
  if (attach === undefined) {
    const lease = await client.lease({
      device: await selectorOf(client, options),
      execution_target: target,
      plugins: grant && grantsOf(grant),
      name,
      idle_ms: idle * 60_000,
    });
    return client.explorations.get(lease.id);
  }
  const [exploration, me] = [await client.explorations.get(attach), await client.me()];
  const { number, state, reason, holder } = exploration;
  if (state === 'ended') throw new Failure('usage', `Exploration ${number} has ended. ${reason}`);
  if (holder !== me.name) throw new Failure('usage', `${holder} holds exploration ${number}`);
  return exploration;
}

async function close(client: FarmClient, { id, number }: ExplorationDetail, say: Say): Promise<void> {
  const unlessGone = (error: unknown): undefined => {
    if (!(error instanceof FarmError && error.status === 404)) throw error as Error;
  };
  await client.release(id).catch(unlessGone);
  const exploration = await client.explorations.get(id).catch(unlessGone);
  const kept = `To read or save it: tapfarm explorations show ${number}`;
  say(
    { type: 'ended', exploration },
    `Exploration ${number} has ended. ${exploration ? kept : 'It had nothing to keep.'}`,
  );
}

/** A conversation on one device, from a terminal or a pipe. */
export async function explore(options: ExploreOptions): Promise<void> {
  const { app, mode, json = false } = options;
  if (app !== undefined && !AppId.safeParse(app).success)
    throw new Failure('usage', `"${app}" is not the name of a package, such as com.example.shop`);
  const onComputer = options.target === 'computer';
  if (onComputer && (app ?? options.apk ?? options.build ?? options.pool) !== undefined)
    throw new Failure(
      'usage',
      '--app, --apk, --build and --pool need a phone, and do not go with --target computer',
    );
  const variables = variablesOf(options.var ?? []);
  const attended = process.stdin.isTTY === true;
  const client = connect();
  // Before the lease, so that no device waits for an upload.
  const build = await chosenBuild(client, options);
  const stopped = interruption();
  const exploration = await open(client, options);

  let prompt: Interface | undefined;
  const say: Say = (event, ...lines) => {
    if (prompt) void (clearLine(process.stdout, 0), cursorTo(process.stdout, 0));
    console.log(json ? JSON.stringify(event) : lines.join('\n'));
    prompt?.prompt(true);
  };
  const done = new AbortController();
  const onError = (error: unknown): void => {
    if (done.signal.aborted && (error as Error).name === 'AbortError') return;
    if (json) say({ type: 'error', code: (error as FarmError).code, message: (error as Error).message });
    reportFailure(error, false);
    // Whoever types has seen it, and goes on.
    if (attended) process.exitCode = undefined;
  };
  const talk = new Talk(client, exploration, { mode, variables, attended, say, onError }, done.signal);
  const worst = (): number => {
    const codes = attended ? [] : talk.verdicts.map(exitCodeOf);
    return Number(process.exitCode ?? (codes.includes(EXIT.failed) ? EXIT.failed : Math.max(0, ...codes)));
  };

  const prepare = async (): Promise<void> => {
    if (build) {
      const installation = await client.install(exploration.id, { build_id: build.id });
      say({ type: 'installed', installation }, plain(describeInstallation(installation)));
    }
    const launch = app ?? build?.app;
    if (launch !== undefined) await talk.drive([{ launch, start: 'restart' }]);
  };

  const converse = async (): Promise<void> => {
    const { number, device } = exploration;
    const orStep = onComputer ? '' : ', a step such as "- tap: Sign in",';
    const hint = attended ? paint('dim', ` Type a goal${orStep} or /help.`) : '';
    say({ type: 'started', exploration }, plain(`Exploration ${number} has ${device.serial}.`) + hint);
    await prepare().catch(onError);
    if (done.signal.aborted) return;
    const input = createInterface({
      input: process.stdin,
      output: attended ? process.stdout : undefined,
      signal: done.signal,
    });
    input.on('close', () => (prompt = undefined));
    // Ctrl-C stops a goal's input first, and ends the conversation only when nothing runs.
    input.on('SIGINT', () => (talk.isRunning ? void talk.obey('/pause').catch(onError) : input.close()));
    if (attended && !json) (prompt = input).prompt();
    for await (const text of input) {
      const line = text.trim();
      if (line === '/end' || worst() !== 0 || done.signal.aborted) break;
      if (!attended && !json && line !== '') console.log(paint('bold', plain(`> ${line}`)));
      await talk.obey(line).catch(onError);
      if (worst() !== 0) break;
      prompt?.prompt(true);
    }
    input.close();
    if (!attended && worst() === 0) await talk.goalStopped();
  };

  await Promise.race([converse().catch(onError), aborted(stopped)]);
  prompt = undefined;
  done.abort();
  process.stdin.destroy();
  await close(client, exploration, say);
  await Promise.race([talk.rerunsEnded(), aborted(stopped)]);
  // Reruns go on without it.
  if (stopped.aborted) process.exit(130);
  process.exitCode = worst();
}
