import { Id } from '#contracts';
import type { Transaction } from '../database/database.ts';
import type { SavedCase } from '../database/generated/client.ts';
import { notFound } from '../http/api-error.ts';

/** By its id, or else its number, or else its identity. */
export async function findCase(tx: Transaction, projectId: string, name: string): Promise<SavedCase> {
  const id = Id.safeParse(name).data;
  const rows = await tx.savedCase.findMany({
    where: { projectId, OR: [id === undefined ? { number: name } : { id }, { identity: name }] },
  });
  const row = rows.find((each) => each.id === id || each.number === name) ?? rows[0];
  if (!row) throw notFound(`case ${name}. "tapfarm cases" lists them`);
  return row;
}
