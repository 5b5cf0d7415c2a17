import { Injectable } from '@nestjs/common';
import {
  carryOver,
  type Case,
  clip,
  MAIN_LINE,
  MAX_RERUNS,
  MAX_SAVES,
  referencesIn,
  type RerunRequest,
  revisionOf,
  type SaveStretchRequest,
  stepsIn,
  type Stretch,
  type StretchPreview,
  type StretchRevision,
  type Task,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { readDetail } from '../cases/case-view.ts';
import { findCase } from '../cases/find-case.ts';
import { sameContent } from '../cases/kept.ts';
import { contentOf, readLine, whyUnfit } from '../cases/line.ts';
import { saveCase } from '../cases/save.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import { Announcer } from '../events/announcer.ts';
import { type ExplorationRow, findExploration, SAVE_SHAPE } from '../exploration-state/exploration-view.ts';
import { FilesService } from '../files/files.service.ts';
import { ApiError, invalid } from '../http/api-error.ts';
import { SecretsService, howToSetSecret } from '../secrets/secrets.service.ts';
import { SubmitService } from '../tasks/submit.service.ts';
import { buildFor } from './build-for.ts';
import { compose } from './compose.ts';
import { isRunning, PART_SHAPE, partOf } from './parts.ts';

const NOT_ARCHIVED = { savedCase: { archived: false } };

/** Makes cases of an exploration's entries, and runs them again. */
@Injectable()
export class StretchesService {
  constructor(
    private readonly db: Database,
    private readonly files: FilesService,
    private readonly secrets: SecretsService,
    private readonly submissions: SubmitService,
    private readonly announcer: Announcer,
  ) {}

  async preview(member: Member, name: string, stretch: Stretch): Promise<StretchPreview> {
    return this.#compose(await findExploration(this.db, member, name), stretch);
  }

  async save(member: Member, name: string, request: SaveStretchRequest): Promise<StretchRevision> {
    const { number, folder, based_on: base, branch = MAIN_LINE, note } = request;
    const row = await findExploration(this.db, member, name);
    const known =
      number === undefined
        ? null
        : await this.db.savedCase.findFirst({ where: { projectId: row.projectId, number } });
    const { case: content, ...facts } = await this.#compose(row, {
      ...request,
      name: request.name ?? known?.name,
    });
    await this.files.require(row.projectId, content.files, ['files']);
    const stretch = { explorationId: row.id, first: facts.from, last: facts.to };

    const { caseId, version, changed, warnings } = await transition(this.db, async (tx) => {
      // So that a request whose answer was lost is safe to send again.
      const earlier = number === undefined && (await savedAlready(tx, stretch, branch, content));
      if (earlier) return { ...earlier, changed: false, warnings: [] };
      await findExploration(tx, member, name);
      if ((await tx.savedStretch.count({ where: { explorationId: row.id } })) >= MAX_SAVES)
        throw new ApiError(409, 'full', `An exploration can be saved at most ${MAX_SAVES} times`);
      const line = known && (await readLine(tx, known.id, branch));
      const whole = line ? carryOver(line.content, content) : { content, warnings: [] };
      const saved = await saveCase(tx, member, {
        case: whole.content,
        origin: 'recorded',
        number,
        folder,
        based_on: base,
        branch,
        note: note ?? `From entries ${facts.from} to ${facts.to} of exploration ${row.number}`,
      });
      const made = { caseId: saved.row.id, version: saved.version };
      await tx.savedStretch.createMany({ data: { ...stretch, ...made }, skipDuplicates: true });
      return { ...made, changed: saved.changed, warnings: whole.warnings };
    });
    this.announcer.exploration(row.projectId, row.id);
    return {
      ...revisionOf(await readDetail(this.db, caseId, version), changed),
      ...facts,
      warnings: [...facts.warnings, ...warnings],
    };
  }

  /** An ordinary task. It waits for another device, or for this one to be released. */
  async rerun(member: Member, name: string, request: RerunRequest): Promise<Task> {
    const { case: wanted, mode = 'replay', ...rest } = request;
    const row = await findExploration(this.db, member, name);
    const caseId = wanted === undefined ? undefined : (await findCase(this.db, row.projectId, wanted)).id;
    const stretch = await this.db.savedStretch.findFirst({
      where: { explorationId: row.id, ...(caseId === undefined ? { saved: NOT_ARCHIVED } : { caseId }) },
      orderBy: { id: 'desc' },
      include: SAVE_SHAPE.include,
    });
    if (!stretch) throw nothingSaved(row, wanted);
    if (stretch.reruns.length >= MAX_RERUNS)
      throw new ApiError(
        409,
        'full',
        `A stretch keeps at most ${MAX_RERUNS} reruns. Submit its case as a task`,
      );
    const content = await contentOf(this.db, stretch.caseId, stretch.version);
    if (mode !== 'replay' && ![...stepsIn(content)].some(({ step }) => step.do !== undefined))
      throw new ApiError(
        409,
        'no_words',
        'Its steps are all exact, so the autopilot has nothing to run afresh. Replay it',
      );

    const { task } = await this.submissions.submit(member, {
      ...rest,
      device: rest.device ?? { pool: row.device.pool },
      build_id: await buildFor(this.db, row, [stretch], rest.build_id),
      saved_case: stretch.caseId,
      version: stretch.version,
      branch: stretch.saved.branch,
      ...(mode !== 'replay' && { replay: { kept: 'none' }, autopilot: { mode } }),
    });
    await this.db.savedStretch.updateMany({
      where: { id: stretch.id, OR: [{ reruns: { equals: null } }, { NOT: { reruns: { has: task.id } } }] },
      data: { reruns: { push: task.id } },
    });
    this.announcer.exploration(row.projectId, row.id);
    return task;
  }

  async #compose(row: ExplorationRow, stretch: Stretch): Promise<StretchPreview> {
    const { from = 1, to = row.lastEntry, exact = false } = stretch;
    if (row.lastEntry > 0 && (to > row.lastEntry || from > to)) {
      const message = `Give a stretch within entries 1 to ${row.lastEntry}, with its first entry first`;
      throw invalid([{ path: [to > row.lastEntry ? 'to' : 'from'], message }]);
    }
    const entries = await this.db.entry.findMany({
      where: { explorationId: row.id, number: { gte: from, lte: to } },
      ...PART_SHAPE,
    });
    const running = entries.find(isRunning);
    if (running) {
      const message = `Entry ${running.number} is still running. Wait for its goal, pause it, or end the stretch before it`;
      throw new ApiError(409, 'goal_running', message);
    }
    const goal = entries
      .find(({ kind }) => kind === 'goal')
      ?.text?.trim()
      .replace(/\s+/g, ' ');
    const name = stretch.name ?? row.name ?? clip(goal ?? `Exploration ${row.number}`, 200);
    const made = compose(
      name,
      entries.map((entry) => partOf(entry, exact)),
    );
    if (made.case.steps.length === 0) throw new ApiError(409, 'no_steps', 'No step was done in this stretch');
    const unfit = whyUnfit(made.case);
    if (unfit !== undefined) throw new ApiError(409, 'case_too_large', `${unfit}. Save a shorter stretch`);

    const { secrets } = await this.secrets.list(row.projectId);
    const used = referencesIn(made.case, made.case.variables).filter(({ secret }) => secret);
    const unset = new Set(
      used.map((each) => each.name).filter((each) => !secrets.some((secret) => secret.name === each)),
    );
    const reminders = [...unset].map(
      (each) => `It needs the secret ${each}. Give it a value with ${howToSetSecret(each)}`,
    );
    return { ...made, from, to, warnings: [...made.warnings, ...reminders] };
  }
}

export function nothingSaved({ number }: ExplorationRow, name?: string): ApiError {
  const what = name === undefined ? 'No case has' : `Case ${name} has not`;
  return new ApiError(
    409,
    'not_saved',
    `${what} been saved from exploration ${number}. Save a stretch first`,
  );
}

async function savedAlready(
  tx: Transaction,
  stretch: { explorationId: string; first: number; last: number },
  branch: string,
  content: Case,
): Promise<{ caseId: string; version: number } | undefined> {
  const earlier = await tx.savedStretch.findMany({
    where: { ...stretch, saved: { branch, ...NOT_ARCHIVED } },
    include: { saved: true },
  });
  return earlier.find(({ saved }) => sameContent(saved.content as Case, content));
}
