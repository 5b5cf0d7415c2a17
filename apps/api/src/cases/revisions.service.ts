import { Injectable } from '@nestjs/common';
import {
  appOf,
  type ApproveRequest,
  carryOver,
  type Case,
  type ForgetRequest,
  keptIn,
  MAIN_LINE,
  type RestoreRequest,
  type Revision,
  revisionOf,
  type SaveRequest,
  type SaveTaskRequest,
  type TaskRevision,
  wordsKey,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Task } from '../database/generated/client.ts';
import { FilesService } from '../files/files.service.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { readDetail } from './case-view.ts';
import { findCase } from './find-case.ts';
import { approving, sameContent, stepsKey, wordsIn } from './kept.ts';
import { caseWithLearned } from './learn.ts';
import { advance, contentOf, type Line, readLine, requireLine, reviseLine } from './line.ts';
import { saveCase } from './save.ts';
import { tapedCase } from './taped-case.ts';

/** What a person does to make a version of a case. */
@Injectable()
export class RevisionsService {
  constructor(
    private readonly db: Database,
    private readonly files: FilesService,
  ) {}

  async save(member: Member, request: SaveRequest): Promise<Revision> {
    await this.files.require(member.project.id, request.case.files, ['case', 'files']);
    const { row, version, changed } = await transition(this.db, (tx) => saveCase(tx, member, request));
    return this.#revision(row.id, version, changed);
  }

  async saveTask(
    member: Member,
    id: string,
    { name, exact, ...filing }: SaveTaskRequest,
  ): Promise<TaskRevision> {
    const { caseId, version, changed, warnings } = await transition(this.db, async (tx) => {
      const task = await tx.task.findUnique({ where: { id, projectId: member.project.id } });
      if (!task) throw notFound(`task ${id}`);
      if (task.verdict === null) throw new ApiError(409, 'wrong_state', `Task ${task.number} has not ended`);
      if (task.row !== null && task.caseId === null && !(task.case as Case).data) {
        const message = `Task ${task.number} holds only one of its case's data rows. Save the case itself, or give it an "id" and run it again`;
        throw new ApiError(409, 'wrong_state', message);
      }
      const { number, branch = MAIN_LINE } = filing;
      const known =
        number && (await tx.savedCase.findFirst({ where: { projectId: task.projectId, number } }));
      const old = known ? (await readLine(tx, known.id, branch))?.content : undefined;
      const source = await caseWithLearned(tx, task);
      const ran = { ...(exact ? tapedCase(task, source) : source), name: name ?? old?.name ?? source.name };
      const { content, warnings } = old
        ? carryOver(besideRun(old, task, exact === true), withoutSettings(ran))
        : { content: ran, warnings: [] };

      // So that a request whose answer was lost is safe to send again.
      const earlier =
        number === undefined
          ? await tx.caseVersion.findMany({
              where: { taskId: id, number: 1, branch, savedCase: { archived: false } },
            })
          : [];
      const same = earlier.find((each) => sameContent(each.content as Case, content));
      if (same) return { caseId: same.caseId, version: same.number, changed: false, warnings };

      const origin = exact ? 'recorded' : 'written';
      const saved = await saveCase(
        tx,
        member,
        { note: `From task ${task.number}`, ...filing, origin, case: content },
        id,
      );
      return { ...saved, caseId: saved.row.id, warnings };
    });
    return { ...(await this.#revision(caseId, version, changed)), warnings };
  }

  /** Approves only the very steps that the reviewer saw. */
  async approve(member: Member, name: string, { version, branch, note }: ApproveRequest): Promise<Revision> {
    const { id } = await findCase(this.db, member.project.id, name);
    const seen = await readDetail(this.db, id, version);
    return this.#revise(member, name, branch ?? seen.version.branch, (tx, line) => {
      const held = [...keptIn(line.content), ...line.shelf];
      const keys = new Set(keptIn(seen.case).map(stepsKey));
      const waiting = keptIn(line.content).some(({ reviewed }) => !reviewed);
      if (waiting && !held.some((kept) => keys.has(stepsKey(kept)))) {
        const message = `What is kept now is not in version ${version}. Read version ${line.head}, and approve that`;
        throw new ApiError(409, 'stale', message);
      }
      return reviseLine(tx, line, approving(keptIn(seen.case)), {
        origin: 'approved',
        by: member.name,
        note,
      });
    });
  }

  forget(member: Member, name: string, { words, branch, note }: ForgetRequest): Promise<Revision> {
    return this.#revise(member, name, branch, (tx, line) => {
      const app = appOf(line.content);
      const keys = wordsIn(line.content)
        .filter(({ kind, key }) => words !== undefined && key === wordsKey(kind, words, app))
        .map(({ key }) => key);
      if (words !== undefined && keys.length === 0)
        throw notFound('do or check with these words in this case');
      const mark = { origin: 'forgotten', by: member.name, note } as const;
      return reviseLine(
        tx,
        line,
        (kept) => (words === undefined || keys.includes(kept.for) ? undefined : kept),
        mark,
      );
    });
  }

  /** The old content becomes the line's head as it was, kept steps and all. */
  restore(member: Member, name: string, { version, branch, note }: RestoreRequest): Promise<Revision> {
    return this.#revise(member, name, branch, async (tx, line) => {
      const mark = { origin: 'restored', by: member.name, note: note ?? `As version ${version}` } as const;
      return advance(tx, line, { content: await contentOf(tx, line.caseId, version) }, mark);
    });
  }

  async #revise(
    { project }: Member,
    name: string,
    branch: string | undefined,
    change: (tx: Transaction, line: Line) => Promise<Line>,
  ): Promise<Revision> {
    const [before, after] = await transition(this.db, async (tx) => {
      const line = await requireLine(tx, (await findCase(tx, project.id, name)).id, branch);
      return [line, await change(tx, line)] as const;
    });
    return this.#revision(after.caseId, after.head, after.head !== before.head);
  }

  async #revision(caseId: string, version: number, changed: boolean): Promise<Revision> {
    return revisionOf(await readDetail(this.db, caseId, version), changed);
  }
}

/** What a task brings to a case that is there. Its own tags and settings may be another case's, or an older version's. */
function withoutSettings({
  tags: _tags,
  priority: _priority,
  fields: _fields,
  device: _device,
  limits: _limits,
  autopilot: _autopilot,
  replay: _replay,
  video: _video,
  repeatable,
  ...script
}: Case): Case {
  // Steps that are not safe to run twice stay so.
  return { ...script, ...(repeatable === false && { repeatable }) };
}

/** What is saved may hold the steps of its task's set-up, and a tape those of its teardown too. Neither must run twice. */
function besideRun({ setup, teardown, ...rest }: Case, task: Task, taped: boolean): Case {
  const hasSetup = (taped || task.caseId === null) && Array.isArray(task.setups) && task.setups.length > 0;
  const hasTeardown = taped && Boolean((task.case as Case).teardown?.length);
  return { ...rest, ...(setup && !hasSetup && { setup }), ...(teardown && !hasTeardown && { teardown }) };
}
