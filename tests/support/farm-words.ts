import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { HELD_BY_RATE_LIMIT, type ModelSettings, type TaskRequest } from '#contracts';
import type { Phone } from '#simulator';
import { leaseOne, onOne } from './farm-one.ts';
import { SHOP, type TestFarm } from './farm.ts';
import { literalModel, roleOf, stepsDone, allText } from './literal-model.ts';
import { type Seen, startModelServer } from './model-server/index.ts';
import type { Sandbox } from './sandbox.ts';
import { until } from './until.ts';

const KEY = 'sk-the-key-of-a-test';
const SEARCH = 'tap "Browse as guest"; tap "Search"; type "kettle" in "Search products"; expect "2 results"';

/** What a farm must do with steps in words. `phone` is the device "one". */
export function describeWords(sandbox: Sandbox, phone: Phone, farm: () => TestFarm) {
  let server: Awaited<ReturnType<typeof startModelServer>>;
  /** While set, the pilot thinks for ever once it has done this many steps. */
  let stallAt: number | undefined;
  let stalled = 0;
  const brain = (seen: Seen) => {
    if (roleOf(seen) !== 'pilot' || stepsDone(allText(seen)) !== stallAt) return literalModel(seen);
    stalled++;
    return new Promise<never>(() => {});
  };
  const useModel = (more: Partial<ModelSettings> = {}) =>
    farm().client.model.set({ model: 'first', base_url: server.url, api_key: KEY, retry_ms: 1, ...more });
  const search = (request: Partial<TaskRequest> = {}) =>
    farm().submit([{ do: SEARCH }], { app: SHOP, ...onOne, replay: { kept: 'none' } }, request);
  const reaches = (id: string, status: string) =>
    until(status, async () => (await farm().client.task(id)).status === status);
  const stalling = async (request?: Partial<TaskRequest>, submit = () => search(request)) => {
    [stallAt, stalled] = [1, 0];
    const task = await submit();
    await until('the model to stall', () => stalled > 0);
    stallAt = undefined;
    return task;
  };
  const tapsSince = (count: number) => phone.inputs.slice(count).filter(({ kind }) => kind === 'tap').length;

  describe('steps in words', () => {
    beforeAll(async () => void (server = await startModelServer({ brain, key: KEY })));
    afterAll(() => server.close());

    test('are refused at submission while the farm has no model', async () => {
      await expect(search()).rejects.toThrow('need a model');
      expect(await sandbox.run(['run', 'open the shop'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('OPENAI_MODEL'),
      });
    });

    describe('with a model', () => {
      beforeEach(() => useModel());

      test.each(
        ['chat', 'responses', 'websocket'].flatMap((transport) =>
          ['flash', 'pro'].map((mode) => [transport, mode]),
        ),
      )('pass over %s in %s mode', async (transport, mode) => {
        expect((await sandbox.run(['model', 'set', `transport=${transport}`])).stdout).toContain('key: set');
        const goal = 'open Settings and check that dark mode can be turned on';
        const { code, tasks } = await sandbox.json([
          'run',
          goal,
          '--mode',
          mode,
          '--device',
          'one',
          '--app',
          'com.android.settings',
        ]);
        expect([code, tasks[0].reason]).toEqual([0, expect.stringContaining('Dark theme is shown')]);
        expect(tasks[0].reason).not.toContain('failed on the way');
        expect(tasks[0].usage.cache_rate).toBeGreaterThan(0);

        const { calls } = await farm().client.modelCalls(tasks[0].task_id);
        expect(calls[0]).toMatchObject({
          role: 'pilot',
          meter: { transport },
          prompt: [{ text: expect.stringContaining(goal) }, {}],
        });
        expect(calls.slice(1, 3).map(({ append_only: only, meter }) => [only, meter.incremental])).toEqual(
          Array(2).fill([true, transport === 'websocket']),
        );
        expect(server.violations).toEqual([]);
      });

      test('never give the key back, nor send it to a new address', async () => {
        expect(JSON.stringify(await farm().client.model.get())).not.toContain(KEY);
        expect(
          (await farm().client.model.set({ model: 'first', base_url: `${server.url}/other` })).has_key,
        ).toBe(false);
      });

      test('have a doctor who tries the model', async () => {
        const { findings } = await sandbox.json(['doctor']);
        expect(findings.filter(({ about }: { about: string }) => about.startsWith('model '))).toMatchObject([
          { about: 'model transport', state: 'ok' },
          { about: 'model tool calls', state: 'ok' },
          { about: 'model images', state: 'note' },
        ]);
      });

      test('take guidance in the middle of a wait for the model', async () => {
        const task = await stalling();
        await sandbox.run([
          'tasks',
          'guide',
          task.id,
          'type "zzz" in "Search products"; expect "Search products"',
        ]);
        const { verdict, guidance } = await farm().ended(task);
        expect([verdict, guidance, phone.inputs.at(-1)?.text]).toEqual([
          'passed',
          [expect.objectContaining({ taken_at: expect.any(String) })],
          'zzz',
        ]);
      });

      test("keep the task's secrets out of its guidance", async () => {
        await farm().client.setSecret('WORD', 'Hunter2-Zebra');
        const task = await farm().submit([{ sleep: 600_000 }, { do: 'type "${secrets.WORD}"' }]);
        await farm().client.guide(task.id, 'It is hunter2-zebra');
        await farm().client.cancel(task.id);
        expect((await farm().ended(task)).guidance[0]?.text).toBe('It is [secret WORD]');
      });

      test('take a goal with its app, and go on at once when the model is changed during a wait', async () => {
        const task = await stalling({}, () => farm().client.submit({ goal: SEARCH, app: SHOP, ...onOne }));
        await useModel({ model: 'second' });
        expect([(await farm().ended(task)).verdict, server.requests.at(-1)?.model]).toEqual([
          'passed',
          'second',
        ]);
      });

      test('pause without using up their time, and look afresh when resumed', async () => {
        // The work has to fit in this on a busy machine, and the pause outlasts it.
        const limit = 20_000;
        const task = await stalling({ limits: { task_ms: limit } });
        expect((await farm().client.pause(task.id)).status).toBe('pausing');
        await reaches(task.id, 'paused');
        const inputs = phone.inputs.length;
        expect((await farm().client.task(task.id, { wait_ms: limit })).status).toBe('paused');
        expect(phone.inputs.length).toBe(inputs);
        await farm().client.resume(task.id);
        expect((await farm().ended(task)).verdict).toBe('passed');
        expect(server.requests.some((seen) => allText(seen).includes('The task was paused'))).toBe(true);
      });

      test('end blocked when a pause outlasts its hold on the device', async () => {
        const task = await stalling({ limits: { pause_ms: 1000 } });
        await farm().client.pause(task.id);
        expect(await farm().ended(task)).toMatchObject({
          verdict: 'blocked',
          reason: expect.stringContaining('A pause that keeps its device'),
        });
      });

      test('go on after a release with nothing done twice, and ask first if the device was used', async () => {
        const before = phone.inputs.length;
        const task = await stalling({ tape: true });
        expect((await sandbox.run(['tasks', 'pause', task.id, '--release'])).stdout).toContain('is paused');
        const lease = await leaseOne(farm().client);
        await farm().client.release(lease.id);
        await expect(farm().client.resume(task.id)).rejects.toMatchObject({ code: 'device_used' });
        await sandbox.run(['tasks', 'resume', task.id, '--confirm']);
        const { verdict, attempts } = await farm().ended(task);
        expect([verdict, attempts.length, attempts[1]?.steps[0]?.notes]).toEqual([
          'passed',
          2,
          ['It ran before the pause'],
        ]);
        expect(phone.inputs.slice(before).filter(({ label }) => label === 'Browse as guest')).toHaveLength(1);
        expect(tapsSince(before)).toBeLessThanOrEqual(3);
        // Its second attempt alone would make a case that lacks its first steps.
        await expect(farm().client.saveTask(task.id, { exact: true })).rejects.toMatchObject({
          code: 'no_tape',
        });
      });

      test('pause when the model stays away and someone is watching, and are blocked when nobody is', async () => {
        await useModel({ retries: 0 });
        server.inject({ kind: 'status', status: 503 });
        expect((await farm().ended(await search())).verdict).toBe('blocked');
        server.inject({ kind: 'status', status: 503 });
        const task = await search({ interactive: true });
        await reaches(task.id, 'paused');
        await farm().client.resume(task.id);
        expect((await farm().ended(task)).verdict).toBe('passed');
      });

      test('say that a rate limit holds them, as they wait and when their time runs out', async () => {
        server.inject({ kind: 'status', status: 429, headers: { 'retry-after': '300' } });
        let seconds = 0;
        // With too little time, a task ends before it has asked.
        const held = await until('a task that is held', async () => {
          const task = await farm().ended(await search({ limits: { task_ms: (seconds += 3) * 1000 } }));
          return task.reason?.includes('rate limit') && task;
        });
        expect(held).toMatchObject({
          verdict: 'blocked',
          reason: expect.stringContaining(`at most ${seconds} s`),
        });
        const run = sandbox.start(['run', SEARCH, '--app', SHOP, '--device', 'one']);
        await run.prints(/waiting for the model's rate limit/);
        await useModel();
        expect([await run.exited, run.stdout]).toEqual([
          0,
          expect.stringMatching(/held \d+ s by the rate limit/),
        ]);
      });

      test('no longer say so once they have given up the wait and gone on', async () => {
        const { client } = farm();
        server.inject({ kind: 'status', status: 429, headers: { 'retry-after': '300' } });
        const { id } = await stalling(undefined, async () => {
          const task = await search();
          await until('the hold', async () => (await client.task(task.id)).reason === HELD_BY_RATE_LIMIT);
          // The limit passes while it reads the screen for its next question.
          phone.inject({ kind: 'slow-read', ms: 2000 });
          const sent = phone.commands.length;
          await client.guide(task.id, 'expect "Search"');
          await until('a read', () =>
            phone.commands.slice(sent).some(({ line }) => line.endsWith('/source')),
          );
          await useModel();
          return task;
        });
        const { reason } = await client.task(id);
        await client.cancel(id);
        await farm().ended({ id });
        expect(reason).toBeNull();
      });

      test("are cancelled while paused, and a person's review wins over the checker", async () => {
        const paused = await stalling();
        await farm().client.pause(paused.id);
        await reaches(paused.id, 'paused');
        await farm().client.cancel(paused.id);
        expect((await farm().ended(paused)).status).toBe('cancelled');

        const { id } = await farm().ended(await search());
        await sandbox.run(['tasks', 'review', id, 'failed', 'The prices are wrong']);
        const [listed] = (await farm().client.tasks({ verdict: 'failed', limit: 1 })).tasks;
        expect(listed).toMatchObject({
          id,
          reason: 'The prices are wrong',
          review: { earlier_verdict: 'passed' },
        });
      });
    });
  });
}
