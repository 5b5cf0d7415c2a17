import { z } from 'zod';
import { Batch } from './batch.ts';
import { Id } from './primitives.ts';
import { Task } from './task.ts';
import { TraceStep } from './trace.ts';

/** What the event stream carries. Missed events are not sent again: read afresh after each `ready`. */
export const FarmEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('devices') }),
  z.object({ type: z.literal('task'), task: Task }),
  z.object({ type: z.literal('batch'), batch: Batch }),
  z.object({ type: z.literal('exploration'), id: Id.describe('It has begun, changed, ended or gone') }),
  z.object({ type: z.literal('steps'), task_id: Id, attempt_id: Id, steps: z.array(TraceStep) }),
]);
export type FarmEvent = z.infer<typeof FarmEvent>;
