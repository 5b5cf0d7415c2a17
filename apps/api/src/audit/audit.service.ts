import { Injectable, Logger } from '@nestjs/common';
import { type AuditEntry, type AuditPage, type AuditQuery, DAY_MS } from '#contracts';
import { outOfReach } from '../access/access.service.ts';
import type { Member } from '../access/caller.ts';
import { Database } from '../database/database.ts';
import type { AuditEntry as Row, Prisma } from '../database/generated/client.ts';
import { literally, readPage } from '../database/page.ts';
import { rangeOf } from '../http/range.ts';

const KEPT_MS = 400 * DAY_MS;
const KEPT = { changes: 100_000, refusals: 10_000 };
const TRIM_EVERY = 100;
/** No project can have this name. */
const REFUSALS = '(refused)';

function toEntry({
  number,
  at,
  project,
  actor,
  actorId,
  address,
  action,
  target,
  details,
  refusal,
}: Row): AuditEntry {
  return {
    number,
    at: at.toISOString(),
    project: project || null,
    actor,
    actor_id: actorId,
    address,
    action,
    target,
    details: details as AuditEntry['details'],
    refusal,
  };
}

@Injectable()
export class AuditService {
  /** By shelf, since this replica started. */
  readonly #written = new Map<string, number>();

  constructor(private readonly db: Database) {}

  /** The change has been made by now, so a fault here goes to the farm's log and not to the caller. */
  async write(entry: Omit<Prisma.AuditEntryCreateManyInput, 'shelf'>): Promise<void> {
    // Any viewer can make entries without end, by changing their name. Those push out only their like.
    const shelf = entry.refusal ? REFUSALS : [entry.project, entry.actorId, entry.action].join(' ');
    const count = this.#written.get(shelf) ?? 0;
    this.#written.set(shelf, count + 1);
    try {
      await this.db.auditEntry.createMany({ data: { ...entry, shelf } });
      if (count % TRIM_EVERY === 0) await this.#trim(shelf);
    } catch (error) {
      Logger.error(`${String(error)}. The entry was ${JSON.stringify(entry)}`, 'Audit');
    }
  }

  async list(member: Member, query: AuditQuery): Promise<AuditPage> {
    const { text, actor, action, refused, before, limit } = query;
    const { since, until } = rangeOf(query);
    const project = query.project ?? (member.farmAdmin ? undefined : member.project.name);
    if (!member.farmAdmin && project !== member.project.name) throw outOfReach(project ?? '');
    const has = text && { contains: literally(text), mode: 'insensitive' as const };
    const where: Prisma.AuditEntryWhereInput = {
      project,
      actor,
      action: action && { startsWith: literally(action) },
      refusal: refused === undefined ? undefined : refused ? { not: null } : null,
      at: { gte: since?.toJSDate(), lt: until?.toJSDate() },
      number: { lt: before },
      OR: has ? [{ actor: has }, { action: has }, { target: has }, { address: has }] : undefined,
    };
    const { rows, next } = await readPage(
      limit,
      (take) => this.db.auditEntry.findMany({ where, orderBy: { number: 'desc' }, take }),
      ({ number }) => number,
    );
    return { entries: rows.map(toEntry), next_before: next };
  }

  async #trim(shelf: string): Promise<void> {
    const kept = shelf === REFUSALS ? KEPT.refusals : KEPT.changes;
    await this.db.$executeRaw`
      DELETE FROM "AuditEntry" WHERE shelf = ${shelf} AND number <=
        (SELECT number FROM "AuditEntry" WHERE shelf = ${shelf} ORDER BY number DESC OFFSET ${kept} LIMIT 1)`;
    await this.db.auditEntry.deleteMany({ where: { at: { lt: new Date(Date.now() - KEPT_MS) } } });
  }
}
