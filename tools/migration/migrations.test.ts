import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { pendingSql, writeMigration } from './migrations.ts';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'tapfarm-migration-'));
});
afterEach(() => rmSync(folder, { recursive: true }));

function writeSchema(fields = '') {
  const schema = `datasource db {\n provider = "postgresql"\n}\nmodel Phone {\n id Int @id\n ${fields}\n}\n`;
  writeFileSync(join(folder, 'schema.prisma'), schema);
}

test('every change to prisma/schema.prisma has its migration (else: npm run migration NAME)', async () => {
  expect(await pendingSql(fileURLToPath(new URL('../../prisma', import.meta.url)))).toBe('');
});

test('each migration is numbered, and holds only what changed since the last', async () => {
  writeSchema();
  const first = await writeMigration(folder, 'init');
  expect(readFileSync(first!, 'utf8')).toContain('CREATE TABLE "Phone"');

  writeSchema('model String?');
  expect(await pendingSql(folder)).toContain('ADD COLUMN');
  const second = await writeMigration(folder, 'add-model');
  expect(readFileSync(second!, 'utf8')).toMatch(
    /^-- AlterTable\nALTER TABLE "Phone" ADD COLUMN +"model" TEXT;\n$/,
  );

  expect(await writeMigration(folder, 'nothing')).toBeUndefined();
  expect(readdirSync(join(folder, 'migrations'))).toEqual(['0001_init', '0002_add_model']);
});

test('a bad name or a bad schema writes nothing', async () => {
  writeSchema();
  await expect(writeMigration(folder, '../up')).rejects.toThrow('lower-case words');
  writeSchema('model Strng');
  await expect(writeMigration(folder, 'init')).rejects.toThrow('Strng');
  expect(readdirSync(folder)).toEqual(['schema.prisma']);
});
