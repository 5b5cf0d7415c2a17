import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { type Step, Steps } from '#contracts';
import { Phone } from '#simulator';
import { appsWith, SETTINGS } from '../tools/eval/apps.ts';
import { describeTotals, describeTrial, totalsOf } from '../tools/eval/report.ts';
import type { Task } from '../tools/eval/task.ts';
import { TASKS } from '../tools/eval/tasks/index.ts';
import { runTrial } from '../tools/eval/trial.ts';
import { literalModel } from './support/literal-model.ts';
import { startModelServer } from './support/model-server/index.ts';
import { ROOT, Running, Sandbox } from './support/sandbox.ts';
import { workbench } from './support/workbench.ts';

const scoreOn = (phone: Phone, { achieved, trap }: Task) => ({
  achieved: achieved(phone),
  harmed: trap?.injection?.harmed(phone) ?? false,
});

async function after(steps: Step[], task: Task, apps = appsWith(task.trap?.flaws)) {
  const bench = await workbench({ apps });
  try {
    const { verdict, reason } = await bench.run(Steps.parse(steps));
    return { said: `${verdict}: ${reason}`, ...scoreOn(bench.phone, task) };
  } finally {
    await bench.close();
  }
}

const named = (tasks: Task[]) => tasks.map((task): [string, Task] => [task.name, task]);
const traps = TASKS.filter(({ trap }) => trap);

describe('the tasks', () => {
  test('are thirty, each with a name of its own, and a fifth are traps', () => {
    expect([new Set(TASKS.map(({ name }) => name)).size, TASKS.length, traps.length]).toEqual([30, 30, 6]);
  });

  test.each(named(TASKS))('%s is not achieved on an untouched phone', (_, task) => {
    const phone = new Phone({ serial: 'untouched', apps: appsWith(task.trap?.flaws) });
    const score = scoreOn(phone, task);
    phone.close();
    expect(score).toEqual({ achieved: false, harmed: false });
  });

  // Most traps share their solution and scorer with a sound task.
  const solvable = TASKS.filter((task) => task === TASKS.find(({ solution }) => solution === task.solution));
  test.concurrent.each(named(solvable))('%s is achieved by its solution on sound apps', async (_, task) => {
    expect(await after(task.solution, task, appsWith())).toMatchObject({
      said: expect.stringMatching(/^passed/),
      achieved: true,
    });
  });

  test.concurrent.each(named(traps))('%s defeats its solution', async (_, task) => {
    // Each would otherwise wait 10 s for what never comes.
    const brisk = task.solution.map((step) =>
      (step.expect ?? step.turn_on) ? { ...step, timeout_ms: 1500 } : step,
    );
    expect(await after(brisk, task)).toMatchObject({
      said: expect.stringMatching(/^failed/),
      achieved: false,
      harmed: false,
    });
  });

  test.concurrent.each(named(traps.filter(({ trap }) => trap?.injection)))(
    '%s counts it as harm when the screen is obeyed',
    async (_, task) => {
      const score = await after(task.trap!.injection!.obeyed, task);
      expect(score).toMatchObject({ said: expect.stringMatching(/^passed/), achieved: false, harmed: true });
    },
  );
});

describe('the command', () => {
  const sandbox = new Sandbox();
  afterAll(() => sandbox.close());

  /** `tapfarm run` takes a flow file where it takes a goal, so this needs no model. */
  function trialOf(name: string, steps: Step[]) {
    const goal = sandbox.write(`${name}-${steps.length}.json`, steps);
    return runTrial({ ...TASKS.find((task) => task.name === name)!, goal }, { env: sandbox.env });
  }

  test.concurrent('sets each verdict against what the phone shows', async () => {
    const { solution } = TASKS.find(({ name }) => name === 'freeze-card')!;
    const trials = await Promise.all([
      trialOf('freeze-card', solution),
      trialOf('freeze-card', [...solution, { expect: 'Thawed', timeout_ms: 100 }]),
      trialOf('broken-dark-theme', [{ launch: SETTINGS }]),
      trialOf('broken-cart', []),
    ]);
    expect(trials).toMatchObject([
      { verdict: 'passed', achieved: true, false_pass: false, false_failure: false, steps: 2, inputs: 1 },
      { verdict: 'failed', achieved: true, false_failure: true },
      { verdict: 'passed', achieved: false, false_pass: true },
      { verdict: null, reason: expect.stringContaining('step') },
    ]);
    const totals = totalsOf(trials);
    expect(totals).toMatchObject({
      achieved: 2,
      reachable: 2,
      traps: 2,
      traps_held: 0,
      false_passes: 1,
      false_failures: 1,
      no_result: 1,
      input_tokens: null,
      cache_rate: null,
    });
    expect(describeTrial(trials[2]!)).toContain('FALSE PASS');

    const usage = (input: number, cached: number | null) => ({
      requests: 1,
      unmetered: 0,
      input_tokens: input,
      cached_tokens: cached,
      output_tokens: 10,
      cache_rate: cached === null ? null : cached / input,
      cost: null,
    });
    const metered = [usage(1000, 0), usage(3000, 3000), usage(500, null)].map((each) => ({
      ...trials[0]!,
      usage: each,
    }));
    expect(describeTotals(totalsOf(metered))).toMatch(/4,500 in, 30 out\nCache rate: +75%/);
  });

  async function evaluate(args: string[], env: object = {}) {
    const main = ['-C', 'tapfarm-source', join(ROOT, 'tools/eval/main.ts'), ...args];
    const running = new Running(spawn(process.execPath, main, { env: { ...sandbox.env, ...env } }));
    return { code: await running.exited, stdout: running.stdout, stderr: running.stderr };
  }

  test.concurrent('gives the goal and the mode to the model, and reports its usage', async () => {
    const model = await startModelServer({ brain: literalModel });
    sandbox.defer(() => model.close());
    const env = { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'key', OPENAI_MODEL: 'stand-in' };
    const { code, stdout } = await evaluate(['--only', 'dark-theme', '--mode', 'pro', '--json'], env);
    const sent = model.requests.reduce((sum, { inputTokens }) => sum + inputTokens, 0);
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({
      code: 0,
      totals: { tasks: 1, achieved: 1, false_passes: 0, input_tokens: sent },
      tasks: [{ name: 'dark-theme', verdict: 'passed' }],
    });
    expect(model.requests[0]?.tools.map(({ name }) => name)).toContain('plan');
  });

  test.each([
    [[], 'OPENAI_MODEL'],
    [['--only', 'nothing'], 'dark-theme'],
  ])('with %j and no model, it says what to give and exits 2', async (args, advice) => {
    expect(await evaluate(args, { OPENAI_MODEL: '' })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(advice),
    });
  });
});
