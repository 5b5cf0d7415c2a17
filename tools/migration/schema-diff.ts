import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import {
  bindMigrationAwareSqlAdapterFactory,
  ColumnTypeEnum,
  type SqlResultSet,
} from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';

/** What the generated bindings and Node have, but their type declarations leave out. */
interface Bindings {
  __wbg_set_wasm(exports: object): void;
}
declare const WebAssembly: {
  instantiate(
    bytes: Buffer,
    imports: object,
  ): Promise<{ instance: { exports: { __wbindgen_start(): void } } }>;
};

/** The answer to the engine's only query. An old version is named so that the SQL runs on any later one. */
const SERVER_DESCRIPTION: SqlResultSet = {
  columnNames: ['exists', 'version', 'numeric_version'],
  columnTypes: [ColumnTypeEnum.Boolean, ColumnTypeEnum.Text, ColumnTypeEnum.Int32],
  rows: [[true, 'PostgreSQL 14.0', 140000]],
};

let loaded: Promise<void> | undefined;

async function loadEngine(): Promise<void> {
  const folder = dirname(createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm'));
  const { instance } = await WebAssembly.instantiate(readFileSync(join(folder, 'schema_engine_bg.wasm')), {
    './schema_engine_bg.js': bindings,
  });
  (bindings as unknown as Bindings).__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();
}

function refuse(): Promise<never> {
  return Promise.reject(new Error('Comparing two schemas needs no database.'));
}

/** The engine insists on a connection, from which it learns no more than the SQL dialect. */
function dialectOnlyAdapter(): object {
  const dialect = { provider: 'postgres', adapterName: 'tapfarm-migration' } as const;
  return bindMigrationAwareSqlAdapterFactory({
    ...dialect,
    connectToShadowDb: refuse,
    connect: () =>
      Promise.resolve({
        ...dialect,
        queryRaw: () => Promise.resolve(SERVER_DESCRIPTION),
        executeRaw: refuse,
        executeScript: refuse,
        startTransaction: refuse,
        dispose: () => Promise.resolve(),
      }),
  });
}

function asTarget(content: string): bindings.DiffTarget {
  return { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content }] };
}

/** The SQL that takes a database from one Prisma schema (or from nothing) to another; empty if none is needed. */
export async function diffSchemas(before: string | undefined, after: string): Promise<string> {
  await (loaded ??= loadEngine());
  const engine = await bindings.SchemaEngine.new(
    { datamodels: [['schema.prisma', after]] },
    () => {},
    dialectOnlyAdapter(),
  );
  const { stdout } = await engine.diff({
    from: before === undefined ? { tag: 'empty' } : asTarget(before),
    to: asTarget(after),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  const sql = (stdout ?? '').trim();
  // With nothing to do, the engine still writes a comment.
  return sql.split('\n').every((line) => line.startsWith('--') || line === '') ? '' : `${sql}\n`;
}
