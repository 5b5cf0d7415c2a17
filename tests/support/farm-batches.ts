import { describe, expect, test } from '@jest/globals';
import type { StreamEvent } from '#client';
import { PROJECT_HEADER, type Task, totalsOf } from '#contracts';
import { batchDesk, failing, HOME, pause } from './batch-desk.ts';
import { ADMIN_TOKEN, type TestFarm } from './farm.ts';
import { POOL } from './library-desk.ts';
import { until } from './until.ts';

/** What batches must do whichever stores they stand on: all that races, or has SQL of its own. */
export function describeBatches(farm: () => TestFarm) {
  describe('batches', () => {
    test('makes one batch of racing requests, runs each row on each cell once, and is final with totals that add up', async () => {
      const { client, create, waited, batches, phones } = await batchDesk(farm());
      const events: StreamEvent[] = [];
      const stop = new AbortController();
      const following = client.follow((event) => events.push(event), stop.signal);
      await until('the stream', () => events.length > 0);
      const data = [{ KIND: 'good' }, { KIND: 'bad' }, { KIND: 'good' }];
      const steps = [{ key: 'home' }, { if: { equals: ['${KIND}', 'bad'] }, steps: failing('').case.steps }];
      await client.saveCase({
        number: 'TC-1',
        folder: 'Shop/Pay',
        case: { name: 'Pay', data, steps: [...steps, { expect_gone: 'Nowhere' }] as never },
      });
      const matrix = (await phones()).map(({ id }) => ({ id }));
      const request = {
        request_id: 'nightly',
        select: { folders: ['Shop'] },
        cases: [pause('Idle')],
        matrix,
      };
      const made = await Promise.all([1, 2, 3].map(() => create(request)));
      expect(new Set(made.map(({ id }) => id)).size).toBe(1);
      await expect(create({ ...request, name: 'Other' })).rejects.toMatchObject({
        code: 'request_id_reused',
      });

      const batch = await waited(made[0]!);
      expect(batch).toMatchObject({ final: true, status: 'finished', verdict: 'failed' });
      expect(batch.totals).toMatchObject({ total: 8, passed: 6, failed: 2, pending: 0 });
      expect(batch.totals).toEqual(totalsOf(batch.items));
      expect(batch.items.filter(({ result }) => result === 'failed')).toMatchObject(
        [1, 2].map((cell) => ({
          case_number: 'TC-1',
          folder: 'Shop/Pay',
          row: 2,
          data: { KIND: 'bad' },
          cell,
        })),
      );
      const { tasks } = await client.tasks();
      expect(tasks).toHaveLength(8);
      for (const { name, batch: its, attempts } of tasks) {
        const item = batch.items[its!.item - 1]!;
        expect(attempts.map(({ device }) => device.id)).toEqual([item.selector!.id]);
        expect(name).toMatch(item.row ? `TC-1 Pay [row ${item.row}]` : 'Idle');
      }
      const told = await until('the event', () =>
        events.find((event) => event.type === 'batch' && event.batch.final),
      );
      expect(told).toMatchObject({ batch: { totals: batch.totals, finished_at: batch.finished_at } });
      expect((await batches.list()).batches).toHaveLength(1);
      stop.abort();
      await following;
    });

    test('runs the longest first, lets a branch overtake a nightly, and goes by past times once it has them', async () => {
      const { client, create, waited, holdPhones, phones } = await batchDesk(farm());
      const settings = { device: { id: (await phones())[0]!.id } };
      const skipped = { if: { equals: ['a', 'b'] as [string, string] }, sleep: 600_000 };
      const cases = [
        pause('Seems long', 1, { id: 'a', steps: [{ key: 'home' }, skipped] }),
        pause('Short', 2, { id: 'b' }),
        pause('Long', 2500, { id: 'c' }),
      ];
      const nameOf = ({ name }: Task) => name.replace(/^TF-\d+ /, '');
      const order = async () =>
        (await client.tasks()).tasks
          .toSorted((a, b) => a.attempts[0]!.created_at.localeCompare(b.attempts[0]!.created_at))
          .map(nameOf);
      const free = await holdPhones();
      const nightly = await create({ cases, settings, trigger: { kind: 'schedule' } });
      const review = await create({ cases: [pause('Pull request')], settings, branch: 'fix' });
      await until('the queue', async () => (await client.tasks()).tasks.length === 4);
      await free();
      await Promise.all([nightly, review].map(waited));
      expect(await order()).toEqual(['Pull request', 'Seems long', 'Long', 'Short']);

      // It is "Long", unless the machine stalled in another.
      const took = ({ attempts: [attempt] }: Task) =>
        Date.parse(attempt!.finished_at!) - Date.parse(attempt!.begun_at!);
      const [slowest] = (await client.tasks()).tasks
        .filter(({ batch }) => batch!.id === nightly.id)
        .sort((a, b) => took(b) - took(a));
      await waited(await create({ cases, settings }));
      expect((await order())[4]).toBe(nameOf(slowest!));
    });

    test('holds its tasks while it is paused, and a newer batch of the branch supersedes it in mid-run', async () => {
      const { client, batches, create, waited, holdPhones, runBatch } = await batchDesk(farm());
      const request = { name: 'Checks', branch: 'fix', supersede: true };
      const free = await holdPhones();
      const cases = Array.from({ length: 12 }, (_, at) => pause(`Slow ${at}`, 600_000));
      const old = await create({ ...request, cases });
      await until('the queue', async () => (await client.tasks()).tasks.length > 0);
      expect(await batches.pause(old.number)).toMatchObject({
        status: 'paused',
        final: false,
        verdict: null,
      });
      await free();
      expect(
        await runBatch({ ...request, name: 'Other', priority: -100, cases: [pause('Quick')] }),
      ).toMatchObject({ verdict: 'passed' });
      expect(await batches.get(old.id)).toMatchObject({ status: 'paused', running: 0 });
      await expect(batches.delete(old.id)).rejects.toMatchObject({ code: 'running' });

      await batches.continue(old.id);
      const busy = await until('two to run', async () => {
        const batch = await batches.get(old.id);
        return batch.running === 2 && batch;
      });
      expect(busy.remaining_ms).toBeGreaterThan(3_000_000);
      const next = await runBatch({ ...request, cases: [pause('Quick')] });
      expect(next.verdict).toBe('passed');
      expect(await waited(old)).toMatchObject({
        status: 'cancelled',
        verdict: 'inconclusive',
        superseded_by: next.id,
        totals: { total: 12, not_run: 12 },
      });
    });

    test('keeps every try, calls a pass on retry flaky, and never retries what is not repeatable', async () => {
      const { app, clubBuild, runBatch, phones } = await batchDesk(farm());
      const steps = [HOME, { tap: 'Visit' }, { expect: 'Visits: 2', timeout_ms: 1500 }];
      const batch = await runBatch({
        build_id: await clubBuild(),
        settings: { retries: 2, device: { id: (await phones())[0]!.id } },
        cases: [
          { case: { name: 'Second time', app, steps } },
          failing('Broken'),
          failing('Once', { repeatable: false }),
        ],
      });
      expect(
        batch.items.map(({ result, flaky, tasks }) => [result, flaky, tasks.map(({ verdict }) => verdict)]),
      ).toEqual([
        ['passed', true, ['failed', 'passed']],
        ['failed', false, ['failed', 'failed', 'failed']],
        ['failed', false, ['failed']],
      ]);
      expect(batch.totals).toMatchObject({ total: 3, passed: 1, failed: 2, flaky: 1 });
    });

    test('deletes the blobs that only it uses, and does not free its request_id', async () => {
      const { client, project, app, batches, clubBuild, create, runBatch, ended, phones } =
        await batchDesk(farm());
      const [build, device] = [await clubBuild(), { id: (await phones())[0]!.id }];
      const look = { name: 'Look', app, steps: [HOME, { expect: 'Not signed in' }] };
      const other = await ended(
        await client.submit({ request_id: 'one', case: look, build_id: build, device }),
      );
      const steps = [...look.steps, { tap: 'Visit' }, { expect: 'Visits: 1' }, { screenshot: 'visit.png' }];
      const request = {
        request_id: 'two',
        build_id: build,
        settings: { device },
        cases: [{ case: { ...look, steps } }],
      };
      const batch = await runBatch(request);
      const trace = await client.trace(batch.items[0]!.task_id!);
      const urlsOf = ({ attempts }: typeof trace) =>
        attempts[0]!.steps
          .flatMap((step) => [
            step.tree_url,
            step.screenshot_url,
            step.files?.[0] && `/api/v1/files/${step.files[0].sha256}`,
          ])
          .filter((url) => typeof url === 'string');
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, [PROJECT_HEADER]: project };
      const stored = async (urls: string[]) => {
        const found = await Promise.all(
          urls.map(async (url) => (await fetch(farm().url + url, { headers })).ok),
        );
        return new Set(urls.filter((_, at) => found[at]));
      };
      const shared = new Set(urlsOf(trace).filter((url) => urlsOf(other).includes(url)));
      expect(shared.size).toBeGreaterThan(0);

      await expect(batches.deleteTask(trace.id)).rejects.toMatchObject({ code: 'in_batch' });
      const preview = await batches.delete(batch.id, { dry_run: true });
      expect(preview).toMatchObject({
        deleted: false,
        items: 1,
        tasks: 1,
        steps: 6,
        shared_blobs: shared.size,
      });
      expect(await stored(urlsOf(trace))).toEqual(new Set(urlsOf(trace)));
      expect(await batches.delete(batch.id)).toEqual({ ...preview, deleted: true });
      expect(await stored(urlsOf(trace))).toEqual(shared);
      await expect(client.task(trace.id)).rejects.toMatchObject({ status: 404 });
      await expect(create(request)).rejects.toMatchObject({ status: 410, code: 'deleted' });

      await batches.deleteTask(other.id);
      expect((await stored(urlsOf(other))).size).toBe(0);
      await expect(client.submit({ request_id: 'one', case: look, device: POOL })).rejects.toMatchObject({
        code: 'deleted',
      });
    });
  });
}
