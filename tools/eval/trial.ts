import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { z } from 'zod';
import { DEFAULT_LIMITS, Usage, Verdict } from '#contracts';
import { Phone, serveAdbServer } from '#simulator';
import { appsWith } from './apps.ts';
import type { Task } from './task.ts';

const LAUNCHER = join(import.meta.dirname, '../launcher/tapfarm.js');
/** The command ends a task at its own limit. This is for one that hangs. */
const LONGEST_MINUTES = DEFAULT_LIMITS.task_ms / 60_000 + 5;
const MOST_OUTPUT = 64 * 1024 * 1024;

const Printed = z.object({
  tasks: z.tuple([
    z.object({
      verdict: Verdict,
      reason: z.string(),
      duration_ms: z.number(),
      steps: z.array(z.unknown()),
      usage: Usage.nullish(),
      evidence: z.string().optional(),
    }),
  ]),
});

export interface Trial extends Pick<Task, 'name' | 'level' | 'goal'> {
  trap: boolean;
  /** These two are the phone's word, and owe nothing to the verdict. */
  achieved: boolean;
  harmed: boolean;
  /** Null if the command printed no result. The reason then says what it did. */
  verdict: Verdict | null;
  reason: string;
  false_pass: boolean;
  false_failure: boolean;
  steps: number | null;
  /** As the phone logged them. */
  inputs: number;
  duration_ms: number;
  usage: Usage | null;
  evidence?: string;
}

export interface TrialOptions {
  mode?: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** Runs a task as a user would, on a phone of its own, and scores it from that phone. */
export async function runTrial(
  task: Task,
  { mode, env = process.env, signal }: TrialOptions,
): Promise<Trial> {
  const phone = new Phone({ serial: 'eval', apps: appsWith(task.trap?.flaws), latency: 'fast' });
  const server = await serveAdbServer([phone]);
  try {
    const began = performance.now();
    const args = ['run', '--local', task.goal, '--json', ...(mode ? ['--mode', mode] : [])];
    const { stdout, complaint } = await tapfarm(
      args,
      { ...env, ANDROID_ADB_SERVER_PORT: `${server.port}` },
      signal,
    );
    const result = resultIn(stdout);
    const achieved = task.achieved(phone);
    return {
      name: task.name,
      level: task.level,
      goal: task.goal,
      trap: task.trap !== undefined,
      achieved,
      harmed: task.trap?.injection?.harmed(phone) ?? false,
      verdict: result?.verdict ?? null,
      reason: result?.reason ?? complaint,
      false_pass: result?.verdict === 'passed' && !achieved,
      false_failure: result?.verdict === 'failed' && achieved,
      steps: result?.steps.length ?? null,
      inputs: phone.inputs.length,
      duration_ms: result?.duration_ms ?? Math.round(performance.now() - began),
      usage: result?.usage ?? null,
      evidence: result?.evidence,
    };
  } finally {
    await server.close();
    phone.close();
  }
}

/** Any verdict but a pass has an exit code of its own, so that alone is no error. */
function tapfarm(
  args: string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal | undefined,
): Promise<{ stdout: string; complaint: string }> {
  const options = { env, signal, timeout: LONGEST_MINUTES * 60_000, maxBuffer: MOST_OUTPUT };
  return new Promise((resolve) => {
    execFile(process.execPath, [LAUNCHER, ...args], options, (error, stdout, stderr) => {
      const said = (stderr.trim() || stdout.trim()).slice(0, 500) || (error?.message ?? 'It printed nothing');
      resolve({
        stdout,
        complaint: error?.killed ? `It was stopped after ${LONGEST_MINUTES} minutes` : said,
      });
    });
  });
}

function resultIn(stdout: string): z.infer<typeof Printed>['tasks'][0] | undefined {
  try {
    return Printed.parse(JSON.parse(stdout)).tasks[0];
  } catch {
    return undefined;
  }
}
