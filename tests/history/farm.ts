import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from '@jest/globals';
import type { Pool } from 'pg';
import { Phone } from '#simulator';
import { openDatabase } from '../support/database.ts';
import { startEmbedded, type TestFarm } from '../support/farm.ts';
import { libraryDesk } from '../support/library-desk.ts';
import { literalModel } from '../support/literal-model.ts';
import { startModelServer } from '../support/model-server/index.ts';
import { attach } from '../support/phones.ts';
import { Sandbox } from '../support/sandbox.ts';

/** An embedded farm whose database the tests can reach, since only there can days be made to pass. */
export function historyFarm() {
  const sandbox = new Sandbox();
  const data = join(sandbox.home, 'data');
  let farm: TestFarm;
  let pool: Pool;

  beforeAll(async () => {
    const model = await startModelServer({ brain: literalModel, key: 'a-key' });
    sandbox.defer(() => model.close());
    [pool] = await Promise.all([openDatabase(sandbox), attach(sandbox, [new Phone({ serial: 'one' })])]);
    farm = await startEmbedded(sandbox, ['--enrol-emulators', '--data-dir', data]);
    await farm.client.model.set({
      model: 'first',
      base_url: model.url,
      api_key: 'a-key',
      prices: { first: { input: 1, output: 2 } },
    });
    await farm.idle(1);
  });
  afterAll(() => sandbox.close());

  return async function desk() {
    const made = await libraryDesk(farm);
    const { id } = (await farm.client.projects()).projects.find(({ name }) => name === made.project)!;
    const env = { TAPFARM_PROJECT: made.project, TZ: 'UTC' };
    const sql = (text: string, ...values: unknown[]) => pool.query(text, values);
    const blobs = () =>
      readdirSync(join(data, 'blobs', id), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name));
    return {
      ...made,
      id,
      farm,
      sandbox,
      pool,
      sql,
      blobs,
      as: async (role: 'viewer' | 'tester') =>
        farm.as((await made.client.createToken({ name: role, role })).token),
      cli: (...args: string[]) => sandbox.run(args, env),
      /** Has all the project's tasks indexed afresh. */
      unindex: () =>
        sql(
          `WITH gone AS (DELETE FROM "TaskFact" WHERE "projectId" = $1) INSERT INTO "StaleTask" ("taskId") SELECT id FROM "Task" WHERE "projectId" = $1`,
          id,
        ),
      /** Makes all that the project has this much older. */
      wait: async (days: number) => {
        const back = (...columns: string[]) =>
          columns.map((each) => `"${each}" = "${each}" - $2 * interval '1 day'`).join();
        for (const table of ['Task', 'Batch'])
          await sql(
            `UPDATE "${table}" SET ${back('createdAt', 'finishedAt')} WHERE "projectId" = $1`,
            id,
            days,
          );
        await sql(`UPDATE "Build" SET ${back('createdAt')} WHERE "projectId" = $1`, id, days);
        await sql(
          `UPDATE "BuildLabel" SET ${back('createdAt')} WHERE "buildId" IN (SELECT id FROM "Build" WHERE "projectId" = $1)`,
          id,
          days,
        );
        for (const path of blobs()) {
          const at = new Date(statSync(path).mtimeMs - days * 86_400_000);
          utimesSync(path, at, at);
        }
      },
    };
  };
}
