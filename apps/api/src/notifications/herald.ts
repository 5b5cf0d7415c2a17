import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Injectable, Logger } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import {
  type Batch,
  type BatchNotice,
  clip,
  itemTitle,
  MAIN_LINE,
  type Notice,
  dashboardPath,
} from '#contracts';
import { optionsOf, toBatch, VISIBLE } from '../batch-state/batch-view.ts';
import { Conductor } from '../batches/conductor.ts';
import { ApiConfig } from '../config.ts';
import { Database, type Transaction, transition } from '../database/database.ts';
import type { Batch as BatchRow, Firing, Schedule } from '../database/generated/client.ts';
import { ownUrl } from '../http/own-url.ts';
import { Jobs } from '../jobs/jobs.ts';
import { planOf } from '../schedule-state/schedule-view.ts';
import { Courier } from './courier.ts';

const PATROL_MS = 5000;
const LISTED = 10;

/** What a channel's filters look at. */
interface Subject {
  projectId: string;
  batchId?: string;
  branch: string;
  schedule: string | undefined;
  failure: boolean;
}

/** A batch that was cancelled or superseded before anything went wrong is no failure. */
function isFailure({ status, verdict }: Batch): boolean {
  return verdict !== 'passed' && !(status === 'cancelled' && verdict === 'inconclusive');
}

/** Turns what has happened into deliveries, in the transaction that marks it as told. */
@Injectable()
export class Herald {
  readonly #telling = new Set<Promise<unknown>>();

  constructor(
    private readonly db: Database,
    private readonly config: ApiConfig,
    private readonly http: HttpAdapterHost,
    private readonly courier: Courier,
    conductor: Conductor,
    jobs: Jobs,
  ) {
    conductor.onFinal(({ id }) => {
      const telling = this.#tellFinal(id).finally(() => this.#telling.delete(telling));
      this.#telling.add(telling);
    });
    jobs.patrol(PATROL_MS, async () => {
      const where = { notifiedAt: null, finishedAt: { not: null }, ...VISIBLE };
      for (const { id } of await this.db.batch.findMany({ where, select: { id: true }, take: 200 }))
        await this.#tellFinal(id);
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all(this.#telling);
  }

  /** A page of the dashboard, as people reach it. */
  link(path: string): string {
    const { publicUrl, host, port } = this.config;
    const bound = (this.http.httpAdapter.getHttpServer() as Server).address() as AddressInfo | null;
    return (publicUrl ?? ownUrl({ address: host, port: bound?.port ?? port })) + path;
  }

  /** For a firing that made no batch. Call it within a transition, and `Courier.postNew` after the commit. */
  async notRun(tx: Transaction, schedule: Schedule, firing: Firing): Promise<void> {
    const { projectId, name, timeZone } = schedule;
    const { branch = MAIN_LINE } = planOf(schedule);
    const { outcome, reason, dueAt } = firing;
    if (outcome === 'starting' || outcome === 'started') return;
    const project = await tx.project.findUniqueOrThrow({ where: { id: projectId } });
    await address(
      tx,
      { projectId, branch, schedule: name, failure: true },
      {
        type: 'schedule.not_run',
        timestamp: new Date().toISOString(),
        data: {
          project: project.name,
          url: this.link('/'),
          schedule: name,
          branch,
          time_zone: timeZone,
          due_at: dueAt.toISOString(),
          outcome,
          reason: reason ?? '',
        },
      },
    );
  }

  async #tellFinal(id: string): Promise<void> {
    try {
      // In one transition, so that no review comes between the totals and the list of failures.
      await transition(this.db, async (tx) => {
        const [row] = await tx.batch.updateManyAndReturn({
          where: { id, notifiedAt: null, finishedAt: { not: null } },
          data: { notifiedAt: new Date() },
        });
        if (!row || (await tx.channel.count({ where: { projectId: row.projectId } })) === 0) return;
        const batch = await toBatch(tx, row);
        const { branch, trigger } = batch;
        const schedule = trigger.kind === 'schedule' ? trigger.name : undefined;
        const subject = {
          projectId: row.projectId,
          batchId: id,
          branch,
          schedule,
          failure: isFailure(batch),
        };
        await address(tx, subject, await this.#noticeOf(tx, row, batch));
      });
      await this.courier.postNew();
    } catch (error) {
      Logger.warn(String(error), 'Notifications');
    }
  }

  /** The options stay behind, since they hold variables. */
  async #noticeOf(
    tx: Transaction,
    row: BatchRow,
    { options: _options, ...batch }: Batch,
  ): Promise<BatchNotice> {
    const project = await tx.project.findUniqueOrThrow({ where: { id: row.projectId } });
    const build = row.buildId === null ? null : await tx.build.findUnique({ where: { id: row.buildId } });
    const items = await tx.batchItem.findMany({
      where: { batchId: row.id, quarantined: false, result: { in: ['failed', 'inconclusive', 'blocked'] } },
      orderBy: [{ result: 'asc' }, { position: 'asc' }],
      take: LISTED,
    });
    const failures = items.map(({ caseNumber, name, row: dataRow, cell, result, reason, label, taskId }) => {
      const selector = optionsOf(row).matrix?.[cell - 1] ?? null;
      const title = itemTitle({ case_number: caseNumber, name, row: dataRow || null, selector });
      return { title: clip(title, 200), result, reason: reason && clip(reason, 300), label, task_id: taskId };
    });
    return {
      type: 'batch.finished',
      timestamp: batch.finished_at ?? batch.created_at,
      data: {
        project: project.name,
        url: this.link(dashboardPath('batch', row.id, project.name)),
        batch,
        build: build && {
          app: build.app,
          version: build.versionName ?? build.versionCode?.toString() ?? null,
        },
        failures,
      },
    };
  }
}

/** Makes a delivery for each channel that wants to hear of this. */
async function address(tx: Transaction, subject: Subject, notice: Notice): Promise<void> {
  const { projectId, batchId, branch, schedule = '', failure } = subject;
  const fits = (only: string[], value: string): boolean => only.length === 0 || only.includes(value);
  const data = (await tx.channel.findMany({ where: { projectId, paused: false } }))
    .filter(
      (each) =>
        (failure || each.on === 'always') && fits(each.branches, branch) && fits(each.schedules, schedule),
    )
    .map(({ id: channelId }) => ({ channelId, batchId, notice, dueAt: new Date() }));
  await tx.delivery.createMany({ data });
}
