import { DAY_MS, type PassLink, Role } from '#contracts';
import { type Member, signatureOf } from '../access/caller.ts';
import { publicLink } from '../access/links.ts';
import { hashToken, newTokenText } from '../access/token-text.ts';
import type { ApiConfig } from '../config.ts';
import type { Transaction } from '../database/database.ts';
import type { PassKind, Prisma } from '../database/generated/client.ts';
import { ApiError } from '../http/api-error.ts';

const LASTS_MS = { invitation: 7 * DAY_MS, reset: DAY_MS };

export type OpenPass = Prisma.PassGetPayload<{ include: { project: true } }> & { role: Role };

export function stillOpen(): Prisma.PassWhereInput {
  const later = { expiresAt: { gt: new Date() } };
  return { ...later, maker: { OR: [{ expiresAt: null }, later] } };
}

export async function issuePass(
  tx: Transaction,
  config: ApiConfig,
  maker: Member,
  terms: { kind: PassKind; email: string; role?: Role; farmAdmin?: boolean },
): Promise<PassLink> {
  const { kind, email } = terms;
  const projectId = maker.project.id;
  const replaced = { kind, email, ...(kind === 'invitation' && { projectId }) };
  await tx.pass.deleteMany({ where: { OR: [replaced, { expiresAt: { lt: new Date() } }] } });
  const [code, expiresAt] = [newTokenText(), new Date(Date.now() + LASTS_MS[kind])];
  await tx.pass.create({
    data: {
      ...terms,
      hash: hashToken(code),
      projectId,
      makerId: maker.tokenId,
      createdBy: signatureOf(maker),
      expiresAt,
    },
  });
  // After the #, the code reaches no server's log.
  const path = `/${kind}/#${code}`;
  return { email, path, url: publicLink(config, path), expires_at: expiresAt.toISOString() };
}

export async function findPass(tx: Transaction, code: string, kind?: PassKind): Promise<OpenPass> {
  const where = { hash: hashToken(code.trim()), kind, ...stillOpen() };
  const pass = await tx.pass.findFirst({ where, include: { project: true } });
  if (pass) return { ...pass, role: Role.parse(pass.role) };
  throw new ApiError(
    410,
    'link_ended',
    'This link is used up, expired or withdrawn. Ask an admin for a new one',
  );
}

/** Call it within a transition, so that a link works once. */
export async function spendPass(tx: Transaction, code: string, kind: PassKind): Promise<OpenPass> {
  const pass = await findPass(tx, code, kind);
  await tx.pass.delete({ where: { id: pass.id } });
  return pass;
}
