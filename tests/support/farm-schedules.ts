import type { ServerResponse } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Redis } from 'ioredis';
import { Client } from 'pg';
import { type ChatServices, signedBy, startChatServices } from './chat-services.ts';
import type { TestFarm } from './farm.ts';
import { dailyAt, scheduleDesk } from './schedule-desk.ts';
import { until } from './until.ts';

/** What schedules and notifications must do with two replicas, and a Redis that forgets. */
export function describeReplicas(farm: () => TestFarm) {
  describe('schedules and notifications', () => {
    let chat: ChatServices;
    let redis: Redis;
    let database: Client;
    beforeAll(async () => {
      chat = await startChatServices();
      redis = new Redis(farm().stores!.REDIS_URL);
      database = new Client(farm().stores!.DATABASE_URL);
      await database.connect();
    });
    afterAll(async () => {
      chat.close();
      redis.disconnect();
      await database.end();
    });
    const wipe = async (queue: string) => redis.del('nothing', ...(await redis.keys(`tapfarm:${queue}:*`)));

    test('each firing makes one batch, and each batch one message', async () => {
      const { schedule, fireSoon, fired, sent, notifications, schedules, batches } =
        await scheduleDesk(farm());
      const { secret } = await notifications.create({
        name: 'hook',
        kind: 'webhook',
        url: chat.url('webhook', 'once'),
      });
      const names = ['a', 'b', 'c'];
      for (const name of names) await schedule(name, { overlap: 'allow' });
      const due = await Promise.all(names.map((name) => fireSoon(name)));
      for (const [at, name] of names.entries())
        expect(await fired(name, 1)).toMatchObject([{ outcome: 'started', due_at: due[at] }]);
      const racing = await Promise.all([1, 2, 3, 4].map(() => schedules.run('a', { request_id: 'one' })));
      expect(new Set(racing.map(({ batch }) => batch!.id)).size).toBe(1);

      expect(await sent(4)).toMatchObject(Array(4).fill({ status: 'delivered', tries: 1 }));
      const made = (await batches.list()).batches.map(({ id }) => id).sort();
      expect(
        chat
          .got('once')
          .map(({ body }) => body.data.batch.id as string)
          .sort(),
      ).toEqual(made);
      expect(chat.got('once').map((got) => signedBy(secret!, got))).toEqual([true, true, true, true]);
    });

    test('mends lost jobs, an outage and a crash from the database, once', async () => {
      const { schedule, fired, sent, notifications, schedules, batches, runBatch } =
        await scheduleDesk(farm());
      const sql = (text: string, ...values: unknown[]) => database.query(text, values);
      const untold = await runBatch({ cases: [{ case: { name: 'Untold', steps: [{ key: 'home' }] } }] });
      await until(
        'it to be told to nobody',
        async () =>
          (await sql('SELECT 1 FROM "Batch" WHERE id = $1 AND "notifiedAt" IS NOT NULL', untold.id)).rowCount,
      );
      await notifications.create({ name: 'hook', kind: 'webhook', url: chat.url('webhook', 'mended') });
      const hourAgo = Math.floor(Date.now() / 1000) * 1000 - 3_600_000;
      const threeDaysBefore = new Date(hourAgo - 3 * 86_400_000);
      const late = await schedule('late', { cron: dailyAt(hourAgo) });
      const lost = await schedule('lost', { cron: dailyAt(hourAgo), catch_up_ms: 60_000 });
      const crashed = await schedule('crashed');
      const { id: firingId, batch } = await schedules.run('crashed');
      await sent(1);
      // The receiver stays down until the retry's job is lost, however long that takes.
      chat.fail('mended', ...Array(20).fill((response: ServerResponse) => response.writeHead(503).end()));
      await notifications.resend((await sent(1))[0]!.id);
      await until('a retry to wait', async () => (await notifications.deliveries()).deliveries[0]!.reason);

      await Promise.all([wipe('schedules'), wipe('deliveries')]);
      chat.fail('mended');
      await sql('UPDATE "Schedule" SET "nextAt" = $1 WHERE id = ANY($2)', threeDaysBefore, [
        late.id,
        lost.id,
      ]);
      await sql('UPDATE "Batch" SET "notifiedAt" = NULL WHERE id = $1', untold.id);
      await sql(
        `UPDATE "Firing" SET outcome = 'starting', "batchId" = NULL, "createdAt" = $1 WHERE id = $2`,
        new Date(hourAgo),
        firingId,
      );

      const missed = { outcome: 'missed', due_at: threeDaysBefore.toISOString(), batch: null };
      expect(await fired('late', 2)).toMatchObject([
        missed,
        { outcome: 'started', due_at: new Date(hourAgo).toISOString() },
      ]);
      expect(await fired('lost', 1)).toMatchObject([missed]);
      expect(await fired('crashed', 1)).toMatchObject([{ outcome: 'started', batch: { id: batch!.id } }]);
      await until('the job schedulers', async () =>
        (await redis.zmscore('tapfarm:schedules:repeat', late.id, lost.id, crashed.id)).every(Boolean),
      );
      expect(await sent(5)).toMatchObject(Array(5).fill({ status: 'delivered' }));
      expect((await batches.list()).batches).toHaveLength(3);
      // One of the five was sent again on request.
      expect(chat.got('mended').filter(({ taken }) => taken)).toHaveLength(6);
    });
  });
}
