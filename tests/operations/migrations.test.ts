import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { Client } from 'pg';
import { applyMigrations, readMigrations } from '../../apps/api/src/database/migrate.ts';
import { startDatabase } from '../support/database.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';

const sandbox = new Sandbox();
afterAll(() => sandbox.close());

test('a stored token is tied to the person or token that made it, and to none if the name fits two', async () => {
  const client = new Client((await startDatabase(sandbox)).connection);
  await client.connect();
  sandbox.defer(() => client.end());
  const known = await readMigrations(join(ROOT, 'prisma/migrations'));
  await applyMigrations(
    client,
    known.filter(({ name }) => name < '0020'),
  );
  await client.query(`
    INSERT INTO "Project" (id, name) VALUES (gen_random_uuid(), 'shop'), (gen_random_uuid(), 'bank');
    INSERT INTO "Person" (id, email, name) VALUES (gen_random_uuid(), 'admin@example.com', 'Admin')`);
  const stored = [
    ['root', null, null],
    ['twin', null, null],
    ['twin', null, null],
    ['banker', 'bank', null],
    ['of a person', 'shop', 'admin@example.com'],
    ['of root', 'shop', 'root'],
    ['of a twin', 'shop', 'twin'],
    ['of another project', 'shop', 'banker'],
    ['of a later one', 'shop', 'later'],
    ['later', null, null],
  ];
  for (const [day, token] of stored.entries())
    await client.query(
      `INSERT INTO "Token" (id, hash, role, name, "projectId", "createdBy", "createdAt")
       VALUES (gen_random_uuid(), gen_random_uuid(), 'admin', $1, (SELECT id FROM "Project" WHERE name = $2), $3,
         date '2020-01-01' + $4::int)`,
      [...token, day],
    );

  await applyMigrations(client, known);

  const { rows } = await client.query(`
    SELECT t.name, p.email AS sponsor, m.name AS maker FROM "Token" t
    LEFT JOIN "Person" p ON p.id = t."sponsorId" LEFT JOIN "Token" m ON m.id = t."makerId"
    ORDER BY t."createdAt"`);
  expect(rows.map(({ name }) => name)).toEqual(stored.map(([name]) => name));
  expect(rows.filter(({ sponsor, maker }) => sponsor ?? maker)).toEqual([
    { name: 'of a person', sponsor: 'admin@example.com', maker: null },
    { name: 'of root', sponsor: null, maker: 'root' },
  ]);
});
