import { Injectable } from '@nestjs/common';
import { type Case, type FlowImport, type FlowImportRequest, Id, keptIn, MAIN_LINE } from '#contracts';
import { inFileThread } from '#importers';
import { sameContent, withHeld } from '../cases/kept.ts';
import { readLine, whyUnfit } from '../cases/line.ts';
import { whyOtherApp } from '../cases/other-app.ts';
import { type Author, saveCase } from '../cases/save.ts';
import { Database, type Transaction, transition } from '../database/database.ts';

type Standing = Pick<FlowImport['cases'][number], 'id' | 'number' | 'change'>;

@Injectable()
export class FlowsService {
  constructor(private readonly db: Database) {}

  /** Each flow is saved by itself, so it is safe to send them all again. */
  async import(
    author: Author,
    { files }: FlowImportRequest,
    { save }: { save: boolean },
  ): Promise<FlowImport> {
    const { cases: read, problems, notes } = await inFileThread('readSentFlows', files);
    const cases: FlowImport['cases'] = [];
    for (const { file, case: source } of read) {
      const outcome = await transition(this.db, async (tx) => {
        const standing = await standingOf(tx, author.project.id, source);
        if (!save || typeof standing === 'string') return standing;
        // Reports take a note of "Imported from" to mean a sheet.
        const { row } = await saveCase(tx, author, { case: source, note: `From ${file}` });
        return { ...standing, id: row.id, number: row.number };
      });
      if (typeof outcome === 'string') problems.push({ file, message: outcome });
      else cases.push({ file, ...outcome, case: source });
    }
    return { cases, problems, notes };
  }
}

/** What saving a case would do, or why it must not be saved. */
async function standingOf(tx: Transaction, projectId: string, source: Case): Promise<Standing | string> {
  // A case that had no identity is exported under its own id.
  const exported = Id.safeParse(source.id).success ? [{ id: source.id, identity: null }] : [];
  const row = await tx.savedCase.findFirst({
    where: { projectId, OR: [{ identity: source.id }, ...exported] },
  });
  const head = row && (await readLine(tx, row.id, MAIN_LINE))?.content;
  const content = head ? withHeld(source, keptIn(head)) : source;
  const unfit = whyUnfit(content);
  if (unfit !== undefined) return unfit;
  if (!row) return { id: null, number: null, change: 'created' };
  if (await whyOtherApp(tx, row, source, MAIN_LINE))
    return `Case ${row.number}, which tests ${row.app}, is known as "${source.id}" too. Rename this file or its folder`;
  const same = head && !row.archived && sameContent(head, content);
  return { id: row.id, number: row.number, change: same ? 'unchanged' : 'updated' };
}
