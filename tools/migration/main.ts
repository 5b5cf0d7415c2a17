import { writeMigration } from './migrations.ts';

try {
  const file = await writeMigration('prisma', process.argv.slice(2).join('_'));
  console.log(
    file === undefined ? 'The schema needs no migration.' : `Wrote ${file}. Read it before you commit it.`,
  );
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
