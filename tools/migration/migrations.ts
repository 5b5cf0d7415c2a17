import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffSchemas } from './schema-diff.ts';

/** The schema as of the last migration. Not named `.prisma`, or editors would see every model twice. */
const SNAPSHOT = 'schema.snapshot';

function readSchema(prismaFolder: string): string {
  return readFileSync(join(prismaFolder, 'schema.prisma'), 'utf8');
}

/** The SQL for what the schema has and no migration does; empty when they agree. */
export function pendingSql(prismaFolder: string): Promise<string> {
  const snapshot = join(prismaFolder, SNAPSHOT);
  return diffSchemas(
    existsSync(snapshot) ? readFileSync(snapshot, 'utf8') : undefined,
    readSchema(prismaFolder),
  );
}

/** Writes the next migration and returns its file, or nothing if the database would not change. */
export async function writeMigration(prismaFolder: string, name: string): Promise<string | undefined> {
  if (!/^[a-z0-9]+([_-][a-z0-9]+)*$/.test(name)) {
    throw new Error('Name the migration in lower-case words, as in: npm run migration add_schedules');
  }
  const sql = await pendingSql(prismaFolder);
  let file: string | undefined;
  if (sql !== '') {
    const migrations = join(prismaFolder, 'migrations');
    const folder = join(migrations, `${nextNumber(migrations)}_${name.replaceAll('-', '_')}`);
    file = join(folder, 'migration.sql');
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, sql);
  }
  writeFileSync(join(prismaFolder, SNAPSHOT), readSchema(prismaFolder));
  return file;
}

function nextNumber(migrations: string): string {
  const taken = existsSync(migrations) ? readdirSync(migrations).map((name) => parseInt(name, 10) || 0) : [];
  return String(Math.max(0, ...taken) + 1).padStart(4, '0');
}
