import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { buildApk, Phone } from '#simulator';
import { Checkout, withRelease } from '../support/checkout.ts';
import { ADMIN_TOKEN, startEmbedded, type TestFarm } from '../support/farm.ts';
import { basket } from '../support/library-desk.ts';
import { literalModel } from '../support/literal-model.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { attach, freePort } from '../support/phones.ts';
import { ROOT, Running, Sandbox } from '../support/sandbox.ts';
import { until } from '../support/until.ts';
import { APP } from '../support/workbench.ts';

const sandbox = new Sandbox();
let farm: TestFarm;
let port: number;

beforeAll(async () => {
  await attach(sandbox, [new Phone({ serial: 'a' }), new Phone({ serial: 'b' })]);
  farm = await startEmbedded(sandbox, undefined, (port = await freePort()));
  await farm.idle(2);
});
afterAll(() => sandbox.close());

const POOL = ['--pool', 'simulated'];
const flow = (steps: object[], more: object = {}) =>
  JSON.stringify({ device: { pool: 'simulated' }, steps, ...more });
const QUICK = [{ key: 'home' }];
const ENDLESS = [...QUICK, { sleep: 600_000 }];
const read = (name: string) => readFileSync(join(sandbox.home, name), 'utf8');
const newest = async () => (await farm.client.batches.list({ limit: 1 })).batches[0]!;
const running = (name: string) =>
  until('it to run', async () => {
    const batch = await newest();
    return batch?.name === name && batch.running > 0 && batch;
  });

/** Gives the environment of a command that reaches the farm through a proxy, which may spoil an answer. */
async function throughProxy(fateOf: (call: IncomingMessage) => 'lost' | 'held' | undefined) {
  const proxy = createServer((from, to) => {
    const [{ method, headers, url }, fate] = [from, fateOf(from)];
    const onward = request(`${farm.url}${url}`, { method, headers }, (answer) => {
      if (fate === 'lost') to.destroy();
      if (fate) return;
      to.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.pipe(to);
    });
    to.on('close', () => onward.destroy());
    from.pipe(onward.on('error', () => to.destroy()));
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  sandbox.defer(() => proxy.close().closeAllConnections());
  const { port: own } = proxy.address() as AddressInfo;
  return { TAPFARM_URL: `http://127.0.0.1:${own}`, TAPFARM_TOKEN: ADMIN_TOKEN };
}

test("a pull request's folder, with rows and a set-up, is one batch whose totals agree everywhere", async () => {
  const repo = Checkout.of(sandbox, 'shop', {
    'flows/parts/help.json': flow([{ tap: 'Help' }], { done_when: 'Questions and answers' }),
    'flows/words.json': flow([{ expect: '${WORD}', timeout_ms: 100 }], {
      setup: 'parts/help.json',
      data: [{ WORD: 'Back' }, { WORD: '##[error]Gone' }],
    }),
    'flows/pay.json': flow([{ tap: 'Pay' }, { expect: 'Paid in full' }], { tags: ['smoke'] }),
  });
  const env = {
    GITHUB_ACTIONS: 'true',
    GITHUB_REF: 'refs/pull/12/merge',
    GITHUB_HEAD_REF: 'kettles',
    GITHUB_SERVER_URL: 'https://github.example',
    GITHUB_REPOSITORY: 'us/shop',
    GITHUB_RUN_ID: '7',
    GITHUB_STEP_SUMMARY: sandbox.write('step.md', 'Earlier'),
  };
  const args = ['run', 'flows', ...withRelease(sandbox), '--junit', 'out/j.xml', '--summary', 's.md'];
  const { code, stdout } = await repo.run(args, env);
  expect(stdout).toMatch(/Uploaded[^]*failed +words \[row 2\][^]*2 passed, 1 failed in/);
  expect([code, stdout.includes('##['), stdout.includes('\x1B')]).toEqual([1, false, false]);
  expect(await newest()).toMatchObject({
    verdict: 'failed',
    branch: 'kettles',
    priority: 20,
    totals: { total: 3, passed: 2, failed: 1 },
    trigger: {
      kind: 'ci',
      name: 'Pull request 12: us/shop',
      url: 'https://github.example/us/shop/actions/runs/7',
    },
  });
  expect(repo.read('out/j.xml')).toMatch(/tests="3" failures="1" errors="0"[^]*file="flows.pay.json"/);
  expect(repo.read('s.md')).toContain('| 3 | 2 | 1 | 0 | 0 |');
  expect(read('step.md')).toBe(`Earlier\n${repo.read('s.md')}`);

  await farm.client.batches.quarantine('flows/words.json', { reason: 'Known' });
  const again = await repo.json(
    [...args.slice(0, 1), '--folder', 'flows', '--without-tag', 'none', ...args.slice(2)],
    env,
  );
  expect(again).toMatchObject({
    code: 0,
    verdict: 'passed',
    counts: { failed: 1 },
    totals: { quarantined: 2 },
  });
  expect(again.stderr).not.toContain('Uploaded');

  repo.write('flows/pay.json', '{ "steps": [{ "tpa": "Pay" }] }');
  expect([(await repo.run(args, env)).code, existsSync(join(repo.path, 'out/j.xml'))]).toEqual([2, false]);
});

test("from outside a checkout, a flow's build and a sheet go on that checkout's branch", async () => {
  const repo = Checkout.of(sandbox, 'outside', {
    'f.json': flow(QUICK),
    'c.csv': 'ID,Title,Steps\nOUT-1,From a branch,Open it\n',
  });
  repo.git('checkout', '-b', 'feature');
  const nowhere = ['--app', APP, '--pool', 'nowhere'];
  await sandbox.run(['run', join(repo.path, 'f.json'), ...withRelease(sandbox, { receipt: 'Outside' })]);
  expect((await farm.client.builds.list({ limit: 1 })).builds).toMatchObject([{ branch: 'feature' }]);
  await sandbox.run(['run', join(repo.path, 'c.csv'), ...nowhere]);
  expect(await farm.client.case('OUT-1', { branch: 'feature' })).toMatchObject({
    lines: [{ branch: 'feature' }],
  });
});

test("a build from a changed checkout does not become the main line's newest", async () => {
  const repo = Checkout.of(sandbox, 'changed', { 'notes.txt': 'First' });
  const [, apk] = withRelease(sandbox, { receipt: 'Unfinished' });
  const upload = async (...more: string[]) => (await repo.json(['builds', 'upload', apk!, ...more])).branch;
  repo.write('notes.txt', 'Second');
  expect([await upload(), await upload('--branch', 'main')]).toEqual(['changed:main', 'main']);
});

test("a sheet is imported on the run's branch, and a run that reaches its cap says so and is no pass", async () => {
  const server = await startModelServer({ brain: literalModel });
  sandbox.defer(() => server.close());
  const prices = { first: { input: 1000, output: 1000 } };
  await farm.client.model.set({ model: 'first', base_url: server.url, api_key: 'a-key', prices });
  const sheet = (...steps: string[]) =>
    sandbox.write(
      'cases.csv',
      `ID,Title,Steps\n${steps.map((step, at) => `S-${at},Case ${at},"${step.replaceAll('"', '""')}"\n`).join('')}`,
    );
  const run = (file: string, ...more: string[]) =>
    sandbox.json(['run', file, '--app', APP, ...POOL, ...withRelease(sandbox), ...more]);
  const [pay, help] = ['expect "Pay"', 'expect "Help"'];

  expect(await run(sheet(pay))).toMatchObject({
    code: 0,
    tasks: [{ case_number: 'S-0' }],
    batch: { branch: 'main' },
  });
  const capped = await run(
    sheet(help, help, help),
    '--branch',
    'next',
    '--max-cost',
    '0.001',
    '--junit',
    'cap.xml',
  );
  expect(capped).toMatchObject({
    code: 3,
    reason: expect.stringContaining('batches continue'),
    batch: { status: 'paused' },
  });
  expect(read('cap.xml')).toMatch(/tests="3"[^]*name="snapshot"/);
  const words = async (branch?: string) => (await farm.client.case('S-0', { branch })).case.steps[0]?.do;
  expect([await words(), await words('next')]).toEqual([pay, help]);
  await farm.client.batches.cancel(capped.batch.id);

  // The branch goes back to the main line's words, and its file comes back with results.
  const { code, batch } = await run(sheet(pay), '--branch', 'next');
  expect([code, await words('next')]).toEqual([0, pay]);
  const theirs = await run(sheet(help), '--branch', 'other');
  const report = ['report', '--batch', String(theirs.batch.number), '--format', 'sheet', '--out', 'back.csv'];
  const { stdout, stderr } = await sandbox.run(report);
  expect(stdout + stderr).toContain('Wrote back.csv');
  expect([batch.branch, read('back.csv')]).toEqual(['next', expect.stringMatching(/Help.*passed/i)]);
});

test('a build of another app is bad usage, however the cases and the build are given', async () => {
  const file = sandbox.write('other.json', flow(QUICK, { app: 'com.example.other', tags: ['other'] }));
  const [{ number }] = (await sandbox.json(['cases', 'save', file])).cases;
  const { id } = await sandbox.json(['builds', 'upload', withRelease(sandbox)[1]!]);
  for (const cases of [
    [file, sandbox.write('fits.json', flow(QUICK))],
    ['--case', number],
    ['--tag', 'other'],
  ])
    expect(await sandbox.run(['run', ...cases, '--build', id])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('this case tests com.example.other'),
    });
});

test('a hand-written flow that ran with --tape is saved as recorded steps', async () => {
  const file = sandbox.write('taped.json', flow([{ tap: 'Pay' }, { expect: 'Paid in full' }]));
  const { stdout } = await sandbox.run(['run', file, '--tape', ...withRelease(sandbox)]);
  const { number, name } = await sandbox.json(/tapfarm (cases save .*)/.exec(stdout)![1]!.split(' '));
  expect(name).toBe('taped');
  expect((await farm.client.case(number)).case.steps).toContainEqual(
    expect.objectContaining({ tap: 'Pay', seen: expect.anything() }),
  );
});

test("a machine whose time zone has no name lists tasks, and is asked for a schedule's zone", async () => {
  expect((await sandbox.run(['tasks', '--since', '7d'], { TZ: '' })).code).toBe(0);
  expect(await sandbox.run(['schedules', 'preview', '0 2 * * *'], { TZ: 'CST-8' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give --time-zone'),
  });
});

test('a run with a request id runs once, though its CI job is tried again under another id', async () => {
  const args = ['run', sandbox.write('once.json', flow(QUICK)), '--request-id', 'pipeline-1'];
  const tried = (id: string) => sandbox.run(args, { GITLAB_CI: 'true', CI_JOB_ID: id });
  const first = await tried('1');
  const { number } = await newest();
  const second = await tried('2');
  expect([first.code, second.code, (await newest()).number]).toEqual([0, 0, number]);
  expect(second.stdout + second.stderr).toContain(`already names batch ${number}`);
  sandbox.write('once.json', flow([{ key: 'back' }]));
  expect(await tried('3')).toMatchObject({ code: 2, stderr: expect.stringContaining('other content') });
});

test('a request id does not stand for a sheet that has been edited, and imports none', async () => {
  const tried = (words: string) => {
    const file = sandbox.write('once.csv', `ID,Title,Steps\nONCE-1,Once,${words}\n`);
    return sandbox.run([
      'run',
      file,
      '--app',
      APP,
      '--pool',
      'nowhere',
      '--branch',
      'once',
      '--request-id',
      'sheet-1',
    ]);
  };
  await farm.client.model.set({ model: 'unused', base_url: farm.url, api_key: 'a-key' });
  const codes = [await tried('Open it'), await tried('Open it'), await tried('Close it')].map(
    ({ code }) => code,
  );
  expect(codes).toEqual([3, 3, 2]);
  expect((await farm.client.case('ONCE-1', { branch: 'once' })).case.steps).toEqual([{ do: 'Open it' }]);
});

test('a run that is too large for one request starts once, though the first answer to every change is lost', async () => {
  const lost = new Set<string>();
  const env = await throughProxy(({ method, url, headers }) => {
    const call = `${method} ${url} ${headers['content-length']}`;
    if (method === 'GET' || lost.has(call)) return undefined;
    lost.add(call);
    return 'lost';
  });
  const fields = Object.fromEntries(Array.from({ length: 25 }, (_, at) => [at, 'x'.repeat(32_000)]));
  for (const name of ['a', 'b', 'c']) sandbox.write(`large/${name}.json`, flow(QUICK, { fields }));

  const number = (await newest())?.number ?? 0;
  expect(await sandbox.json(['run', 'large'], env)).toMatchObject({
    code: 0,
    batch: { number: number + 1, totals: { total: 3 } },
  });
  expect([...lost].join()).toMatch(/POST \S+batches .*\/cases .*\/start /);
});

test('a newer run supersedes the older, and a signal that comes twice cancels it and leaves the files', async () => {
  for (const name of ['a', 'b', 'c']) sandbox.write(`endless/${name}.json`, flow(ENDLESS));
  const args = ['run', 'endless', '--branch', 'pr', '--supersede'];
  const older = sandbox.start(args);
  await running('endless');
  const newer = sandbox.start([...args, '--junit', 'cancelled.xml']);
  expect([await older.exited, older.stdout]).toEqual([3, expect.stringContaining('Superseded by batch')]);

  await newer.prints(/started/);
  newer.child.kill('SIGINT');
  expect(await newer.stop('SIGTERM')).toBe(3);
  expect(await newest()).toMatchObject({ status: 'cancelled', running: 0 });
  expect(read('cancelled.xml')).toMatch(/tests="3" failures="0" errors="3".*skipped="0"/);
});

test('a run that no device can take says why, and goes on when one can', async () => {
  const [{ id }] = await farm.idle(2);
  await farm.client.service.quarantine(id, { reason: 'It is on the bench' });
  const run = sandbox.start(['run', sandbox.write('waits.json', { steps: QUICK }), '--device', id]);
  await run.prints(/The device that fits is not online and in service/);
  await farm.client.service.restore(id);
  expect(await run.exited).toBe(0);
});

test('a signal cancels a batch whose making the farm has not answered', async () => {
  const env = await throughProxy(({ method, url }) =>
    method === 'POST' && url?.endsWith('/batches') ? 'held' : undefined,
  );
  sandbox.write('unanswered.json', flow(ENDLESS));
  const run = sandbox.start(['run', 'unanswered.json', '--name', 'unanswered'], env);
  await running('unanswered');
  expect(await run.stop('SIGTERM')).toBe(3);
  expect((await newest()).reason).toContain('Cancelled by');
});

(process.platform === 'win32' ? describe.skip : describe)('the scripts for CI', () => {
  const source = (path: string) => readFileSync(join(ROOT, path), 'utf8');
  const shell = (script: string, env: object) => {
    const file = sandbox.write('script.sh', script);
    const options = { cwd: sandbox.home, env: { ...sandbox.env, ...env } };
    const started = new Running(
      spawn('bash', ['--noprofile', '--norc', '-e', '-o', 'pipefail', file], options),
    );
    sandbox.defer(() => started.stop());
    return started;
  };

  async function action(given: Record<string, string>) {
    const { inputs, runs } = parse(source('action.yml'));
    const step = ({ run, env }: { run: string; env: Record<string, string> }) => {
      expect(run).not.toContain('${{');
      const filled = Object.entries(env).map(([name, value]) => {
        const [, input] = /^\$\{\{ inputs\.(\w+) \}\}$/.exec(value) ?? [];
        return [
          name,
          input ? (given[input] ?? inputs[input].default ?? '') : read('output').trim().slice('bin='.length),
        ];
      });
      return shell(run, { ...Object.fromEntries(filled), GITHUB_ACTION_PATH: ROOT, GITHUB_OUTPUT: 'output' });
    };
    sandbox.write('output', '');
    expect(await step(runs.steps[0]).exited).toBe(0);
    return step(runs.steps[1]);
  }

  test("the action's inputs stay text, and cancelling its step cancels the batch", async () => {
    expect(await (await action({ url: farm.url, paths: 'a.json' })).exited).toBe(2);
    const name = `it's "$(touch made)" *`;
    sandbox.write('my flows/long.json', flow(ENDLESS));
    const step = await action({
      url: farm.url,
      token: ADMIN_TOKEN,
      paths: 'my flows\n',
      args: `--name=${name}\n\n--retries\n1\n`,
    });
    await running(name);
    expect(await step.stop('SIGINT')).toBe(3);
    expect(await newest()).toMatchObject({ status: 'cancelled', options: { settings: { retries: 1 } } });
    expect([read('tapfarm-junit.xml'), existsSync(join(sandbox.home, 'made'))]).toEqual([
      expect.stringContaining('<error'),
      false,
    ]);
  });

  test('the commands of the GitLab and Jenkins examples run a folder', async () => {
    mkdirSync(join(sandbox.home, '.tapfarm/node_modules/.bin'), { recursive: true });
    symlinkSync(sandbox.bin, join(sandbox.home, '.tapfarm/node_modules/.bin/tapfarm'));
    sandbox.write('flows/pay.json', flow([{ expect: 'Pay' }]));
    sandbox.write(
      'app/build/outputs/apk/debug/app-debug.apk',
      Buffer.from(buildApk({ app: basket(), versionCode: 1 })),
    );
    const scripts = {
      GITLAB_CI: parse(source('examples/ci/.gitlab-ci.yml'))['device-tests'].script[1],
      JENKINS_URL: /'''([^]*)'''/.exec(source('examples/ci/Jenkinsfile'))![1],
    };
    for (const [service, script] of Object.entries(scripts)) {
      expect(await shell(script, { [service]: 'true' }).exited).toBe(0);
      expect([read('tapfarm-summary.md'), (await newest()).trigger.kind]).toEqual([
        expect.stringContaining('Passed'),
        'ci',
      ]);
    }
  });
});

test('one run outlasts a restart of the farm, one begins during it, and one that gives up reports what it saw', async () => {
  const env = { TAPFARM_URL: farm.url, TAPFARM_TOKEN: ADMIN_TOKEN, CI: 'true' };
  sandbox.write('held/quick.json', flow(QUICK));
  sandbox.write('held/endless.json', flow(ENDLESS, { repeatable: false }));
  const hasty = sandbox.start(['run', 'held', '--patience', '0', '--junit', 'hasty.xml'], env);
  await hasty.prints(/passed +quick/);
  for (const name of ['a', 'b', 'c']) sandbox.write(`slow/${name}.json`, flow([...QUICK, { sleep: 700 }]));
  const patient = sandbox.start(['run', 'slow', '--junit', 'patient.xml'], env);
  await patient.prints(/passed/);

  // In an orderly stop, the farm may or may not end the first batch before it goes.
  await farm.process.stop('SIGKILL');
  const late = sandbox.start(['run', 'held/quick.json'], env);
  expect([await hasty.exited, hasty.stdout]).toEqual([
    3,
    expect.stringMatching(/1 passed, 1 pending[^]*may still run/),
  ]);
  expect(read('hasty.xml')).toMatch(/tests="2" failures="0" errors="1"/);
  await late.prints(/Waiting up to 300 s/);
  farm = await startEmbedded(sandbox, undefined, port);

  expect([await patient.exited, await late.exited]).toEqual([0, 0]);
  expect(patient.stdout.match(/^passed/gm)).toHaveLength(3);
  expect(read('patient.xml')).toMatch(/tests="3" failures="0" errors="0".*skipped="0"/);
});
