import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  overrideSelector,
  referencesIn,
  stepCount,
  type Task,
  type TaskRequest,
  withLaunch,
  withSettings,
  caseOfGoal,
  needsModel,
} from '#contracts';
import type { Member } from '../access/caller.ts';
import { BuildsService } from '../builds/builds.service.ts';
import { Database, isDuplicate } from '../database/database.ts';
import { DevicesService } from '../devices/devices.service.ts';
import { Dispatcher } from '../dispatch/dispatcher.ts';
import { Announcer } from '../events/announcer.ts';
import { FilesService } from '../files/files.service.ts';
import { ApiError } from '../http/api-error.ts';
import { ModelsService } from '../models/models.service.ts';
import { SecretsService } from '../secrets/secrets.service.ts';
import { TASK_SHAPE, toTask } from './task-view.ts';

@Injectable()
export class SubmitService {
  constructor(
    private readonly db: Database,
    private readonly builds: BuildsService,
    private readonly devices: DevicesService,
    private readonly files: FilesService,
    private readonly models: ModelsService,
    private readonly secrets: SecretsService,
    private readonly dispatcher: Dispatcher,
    private readonly announcer: Announcer,
  ) {}

  /** The task is committed before this returns. */
  async submit(member: Member, request: TaskRequest): Promise<{ task: Task; created: boolean }> {
    const requestHash = hashOf(request);
    // First, so that a repeat is answered alike even if a device or secret has gone since.
    const earlier = await this.#earlier(member, request, requestHash);
    if (earlier) return { task: earlier, created: false };
    try {
      return { task: await this.#create(member, request, requestHash), created: true };
    } catch (error) {
      const racing = isDuplicate(error) && (await this.#earlier(member, request, requestHash));
      if (!racing) throw error;
      return { task: racing, created: false };
    }
  }

  async #earlier(
    { project }: Member,
    { request_id: requestId }: TaskRequest,
    hash: string,
  ): Promise<Task | undefined> {
    if (requestId === undefined) return undefined;
    const row = await this.db.task.findUnique({
      where: { projectId_requestId: { projectId: project.id, requestId } },
      ...TASK_SHAPE,
    });
    if (!row) return undefined;
    if (row.requestHash === hash) return toTask(row);
    throw new ApiError(
      409,
      'request_id_reused',
      `This request_id already names task ${row.number}, which has other content`,
    );
  }

  async #create({ project, name }: Member, request: TaskRequest, requestHash: string): Promise<Task> {
    const source = request.case ?? caseOfGoal(request.goal ?? '', request.app);
    if (needsModel(source)) await this.models.relay();
    const variables = { ...source.variables, ...request.variables };
    await this.secrets.require(project.id, referencesIn(source, variables), variables, ['case']);
    const build =
      request.build_id === undefined ? undefined : await this.builds.find(project.id, request.build_id);
    await this.files.require(project.id, source.files, ['case', 'files']);
    const runnable = withSettings(withLaunch(source, build?.app), request);
    const want = await this.devices.resolve(project.id, overrideSelector(source.device, request.device));
    const unfit = await this.devices.whyNoneFits(want);

    const row = await this.db.task.create({
      data: {
        projectId: project.id,
        requestId: request.request_id,
        requestHash,
        name: runnable.name,
        case: runnable,
        variables,
        stepCount: stepCount(runnable),
        repeatable: runnable.repeatable ?? true,
        buildId: build?.id,
        priority: request.priority ?? 0,
        submittedBy: name,
        interactive: request.interactive,
        ...want,
        ...(unfit !== undefined && {
          status: 'finished',
          verdict: 'blocked',
          reason: unfit,
          finishedAt: new Date(),
        }),
      },
      omit: TASK_SHAPE.omit,
    });
    this.dispatcher.wake();
    this.announcer.task(row.id);
    return toTask({ ...row, attempts: [] });
  }
}

/** The same for the same content, in whatever order its keys came. */
function hashOf(request: TaskRequest): string {
  const canonical = JSON.stringify(request, (_key, value: unknown) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return createHash('sha256').update(canonical).digest('hex');
}
