import { z } from 'zod';
import {
  describeCount,
  describeTotals,
  REPORT_FORMATS,
  type ReportFile,
  type ReportFormat,
} from '#contracts';
import type { Answer, Facts } from '../answer.ts';
import { deliver, deliveryNews } from '../delivery.ts';
import { numbered, saveTo, text, waitSeconds } from '../fields.ts';
import { Refusal } from '../refusal.ts';
import { action, type Call, tool } from '../tool.ts';
import { sentences } from '../views.ts';
import { USUAL_WAIT_S, waitFor } from '../waiting.ts';
import { attemptNumber, open, place, stepAt } from './inspect-trace.ts';

async function report(
  call: Call,
  first: ReportFile,
  seconds: number,
  folder: string | undefined,
): Promise<Facts> {
  const [made] = await waitFor(call, first, seconds, {
    read: (ms) => call.farm.reports.get(first.id, { wait_ms: ms }),
    isOver: ({ finished_at: at }) => at !== null,
    say: ({ format, status }) => `The ${format} report is ${status}`,
  });
  if (made.status === 'failed') throw new Refusal(made.reason ?? 'It failed');
  // The ZIP of a thousand cases takes minutes.
  if (made.url === null) return { format: made.format, status: made.status, report_id: made.id };
  const file = await deliver(call, made.url, made.name ?? made.id, folder);
  const snapshot = made.snapshot ? 'The run had not ended' : null;
  return { ...file, size: made.size, totals: made.totals && describeTotals(made.totals), snapshot };
}

interface EvidenceRequest {
  trace_id?: string;
  attempt?: number;
  step?: string;
  save_to?: string;
}

async function evidence(
  call: Call,
  kind: 'screenshot' | 'video',
  { trace_id: task, attempt: number, step: at, save_to: folder }: EvidenceRequest,
): Promise<Facts> {
  if (task === undefined) throw new Refusal("It goes with trace_id. A batch's are in its zip");
  const opened = await open(call.farm, { trace_id: task, attempt: number });
  const { attempt, trace } = opened;
  const step = kind === 'screenshot' || at !== undefined ? stepAt(opened, at) : undefined;
  const clip = step ? attempt?.cuts.find((cut) => cut.step === step.index)?.clip_url : attempt?.video_url;
  const path = kind === 'screenshot' ? step?.screenshot_url : clip;
  if (!path)
    throw new Refusal(
      kind === 'video'
        ? (attempt?.video_note ?? 'It was not filmed')
        : sentences('That step has no screenshot', ...(step?.notes ?? [])),
    );
  const name = [`task-${trace.number}`, number && `attempt-${number}`, step && `step-${step.place}`];
  return deliver(
    call,
    path,
    `${name.filter(Boolean).join('-')}.${kind === 'video' ? 'webm' : 'jpg'}`,
    folder,
  );
}

function answerOf(call: Call, files: Facts[], folder: string | undefined): Answer {
  const count = (key: string): number => files.filter((file) => key in file).length;
  return {
    summary: sentences(
      `${count('url')} of ${describeCount(files.length, 'file')} ready`,
      count('error') > 0 && `${count('error')} cannot be made`,
      count('url') > 0 && deliveryNews(call, folder),
      count('report_id') > 0 && 'For one that is still being made, call again with its report_id',
    ),
    facts: { files },
    failed: count('error') > 0,
  };
}

export const exportReport = tool(
  {
    name: 'mobile_export_report',
    description:
      "Make a task's or a batch's reports, and give links that need no token. zip holds all evidence; sheet is the imported spreadsheet with results.",
    effect: 'adds',
  },
  action(
    {
      trace_id: numbered.optional(),
      batch_id: numbered.optional(),
      formats: z
        .array(z.enum([...REPORT_FORMATS, 'screenshot', 'video']))
        .min(1)
        .optional(),
      report_id: text.optional().describe('In place of those: one that was not ready'),
      wait_s: waitSeconds,
      step: place.describe('For screenshot or video'),
      attempt: attemptNumber.describe('Likewise. Default: the last'),
      language: z.enum(['en', 'zh']).optional(),
      time_zone: text.optional(),
      save_to: saveTo,
    },
    async (args, call) => {
      const {
        trace_id: task,
        batch_id: batch,
        formats,
        save_to: folder,
        report_id: id,
        wait_s: seconds = USUAL_WAIT_S,
        language,
        time_zone: zone = call.local?.timeZone,
      } = args;
      const { reports } = call.farm;
      if (id !== undefined)
        return answerOf(call, [await report(call, await reports.get(id), seconds, folder)], folder);
      if ((task === undefined) === (batch === undefined))
        throw new Refusal('Give trace_id or batch_id, and only one');
      if (!formats) throw new Refusal('Give formats');
      if (
        args.attempt !== undefined &&
        !formats.some((format) => format === 'screenshot' || format === 'video')
      )
        throw new Refusal('attempt goes only with screenshot or video');
      const subject =
        task === undefined
          ? { batch_id: (await call.farm.batches.get(batch ?? '')).id }
          : { task_id: (await call.farm.findTask(task)).id };
      const request = { language, time_zone: zone, ...subject };
      const make = async (format: ReportFormat | 'screenshot' | 'video'): Promise<Facts> =>
        format === 'screenshot' || format === 'video'
          ? evidence(call, format, args)
          : report(call, await reports.create({ ...request, format }), seconds, folder);
      // One that fails must not hide the files that the others have written.
      const files = await Promise.all(
        [...new Set(formats)].map((format) =>
          make(format).catch((error: Error): Facts => ({ format, error: error.message })),
        ),
      );
      return answerOf(call, files, folder);
    },
  ),
);
