import { z } from 'zod';
import type { FarmClient } from '#client';
import { DEFAULT_POOL, Id, type Limits, RunSettings, strict, TaskRequest, overlay } from '#contracts';
import { checked } from './fields.ts';
import { onlyPool, selectorOf, type Wanted } from './holder.ts';

const seconds = z.number().positive().optional();

/** The usual settings under one flat name each, which a model gets right more often than a nested one. */
export const SHORTHAND = {
  model: z.string().optional(),
  timeout_seconds: seconds,
  observation_timeout_seconds: seconds,
  observation_max_attempts: z.int().optional(),
  device_command_timeout_seconds: seconds,
  recording: TaskRequest.shape.video,
};
type Shorthand = z.infer<z.ZodObject<typeof SHORTHAND>>;

const TaskConfig = strict({
  ...RunSettings.shape,
  ...SHORTHAND,
  build_id: Id.optional(),
  branch: TaskRequest.shape.branch,
});

export const SETTINGS_HELP =
  'Any of: execution_target (android|computer), plugins, model (API name), timeout_seconds, recording, tape, variables, build_id, branch, autopilot, limits, replay';

type Nested = Pick<RunSettings, 'limits' | 'autopilot' | 'video'>;

export function spelledOut<Config extends Shorthand & Nested>(
  config: Config,
  mode?: 'flash' | 'pro',
): Omit<Config, keyof Shorthand> {
  const {
    model,
    recording,
    timeout_seconds: task,
    observation_timeout_seconds: observation,
    observation_max_attempts: tries,
    device_command_timeout_seconds: command,
    ...rest
  } = config;
  const [taskMs, observationMs, commandMs] = [task, observation, command].map(
    (s) => s && Math.round(s * 1000),
  );
  const limits: Limits = {
    task_ms: taskMs,
    observation_ms: observationMs,
    observation_tries: tries,
    command_ms: commandMs,
  };
  return {
    ...rest,
    limits: overlay(config.limits, limits),
    autopilot: overlay(config.autopilot, { model, mode }),
    video: recording ?? config.video,
  };
}

interface Configured {
  settings: RunSettings;
  build_id?: string;
  branch?: string;
}

/** What a call says of how to run, in the REST API's terms. `path` is the place of `config` in the call. */
export function configured(
  config: unknown,
  { model: mode, ...wanted }: Wanted & { model?: 'flash' | 'pro' },
  ...path: (string | number)[]
): Configured {
  const {
    build_id: buildId,
    branch,
    ...settings
  } = spelledOut(checked(TaskConfig, config ?? {}, ...path), mode);
  return {
    settings: { ...settings, device: overlay(settings.device, selectorOf(wanted) ?? {}) },
    build_id: buildId,
    branch,
  };
}

/** Where a call says nothing of devices, its run goes where its steps on a screen would: to the farm's only pool. */
export async function onSomePool(
  farm: FarmClient,
  settings: RunSettings,
  args: object,
): Promise<RunSettings> {
  if (/"(?:device|pool|matrix|execution_target)":/.test(JSON.stringify(args))) return settings;
  const pool = await onlyPool(farm);
  return pool === undefined || pool === DEFAULT_POOL ? settings : { ...settings, device: { pool } };
}
