import { Role } from '#contracts';
import type { Transaction } from '../database/database.ts';
import type { Person } from '../database/generated/client.ts';
import { ApiError } from '../http/api-error.ts';
import type { OpenPass } from './passes.ts';

type Newcomer = Pick<Person, 'email' | 'name'> & Partial<Pick<Person, 'passwordHash' | 'identity'>>;

/** Makes a person, or brings back one who was removed, with nothing of what they had. */
export async function addPerson(tx: Transaction, newcomer: Newcomer): Promise<Person> {
  const { email, identity } = newcomer;
  if (await tx.person.findUnique({ where: { email, removedAt: null } }))
    throw new ApiError(409, 'has_account', 'This email has an account. Sign in to it in its usual way');
  if (identity)
    await tx.person.updateMany({ where: { identity, removedAt: { not: null } }, data: { identity: null } });
  const update = { identity: null, ...newcomer, removedAt: null };
  return tx.person.upsert({ where: { email }, create: newcomer, update });
}

/** A reset link from a project's admin must not come to open more than that project. */
async function dropResets(tx: Transaction, { email }: Person): Promise<void> {
  await tx.pass.deleteMany({ where: { kind: 'reset', email } });
}

export async function giveRole(
  tx: Transaction,
  person: Person,
  projectId: string,
  role: Role,
): Promise<void> {
  const key = { personId: person.id, projectId };
  await tx.membership.upsert({
    where: { personId_projectId: key },
    create: { ...key, role },
    update: { role },
  });
}

/** An invitation adds to what a person has, and takes nothing away. */
export async function honour(
  tx: Transaction,
  person: Person,
  { projectId, role, farmAdmin, createdBy, makerId }: OpenPass,
): Promise<Person> {
  const asGood = { in: Role.options.slice(Role.options.indexOf(role)) };
  const where = { personId: person.id, projectId };
  const raises = (await tx.membership.count({ where: { ...where, role: asGood } })) === 0;
  if (raises) await giveRole(tx, person, projectId, role);
  if (raises || (farmAdmin && !person.farmAdmin))
    await tx.membership.updateMany({ where, data: { invitedBy: createdBy, inviterId: makerId } });
  await dropResets(tx, person);
  if (!farmAdmin) return person;
  await tx.person.update({ where: { id: person.id }, data: { farmAdmin } });
  return { ...person, farmAdmin };
}
