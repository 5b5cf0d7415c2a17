import { z } from 'zod';
import type { FarmClient } from '#client';
import {
  clip,
  describeCount,
  describeUsage,
  type ModelCall,
  originOf,
  type Trace,
  type TraceStep,
  usageOf,
  stepToShow,
  whereItStopped,
} from '#contracts';
import type { Facts } from '../answer.ts';
import { flag, numbered, pageOf, paging } from '../fields.ts';
import { boundedImage } from '../image.ts';
import { Refusal } from '../refusal.ts';
import { action, toolOfActions } from '../tool.ts';
import { sentences, stepLine, taskAnswer, taskFacts } from '../views.ts';
import { patchActions, patchesOf } from './patches.ts';

const PROMPT_CHARACTERS = 3000;
const named = { trace_id: numbered };
export const attemptNumber = z.int().optional().describe('Default: the last');
const ofAttempt = { ...named, attempt: attemptNumber };
export const place = z.coerce
  .string()
  .meta({ type: 'string' })
  .optional()
  .describe('Such as 3 or 2.1. Default: where it failed');

type Attempt = Trace['attempts'][number];
interface Opened {
  trace: Trace;
  /** A task that never got a device has none. */
  attempt: Attempt | undefined;
  steps: TraceStep[];
}

export async function open(farm: FarmClient, args: { trace_id: string; attempt?: number }): Promise<Opened> {
  const trace = await farm.trace((await farm.findTask(args.trace_id)).id);
  const attempt = trace.attempts.findLast(({ number }) => number === (args.attempt ?? number));
  if (!attempt && args.attempt !== undefined)
    throw new Refusal(`The task has ${describeCount(trace.attempts.length, 'attempt')}`);
  return { trace, attempt, steps: attempt?.steps ?? [] };
}

export function stepAt({ steps }: Opened, at: string | undefined): TraceStep {
  const step = stepToShow(steps, at);
  if (!step)
    throw new Refusal(
      steps.length > 0
        ? `This attempt has no step ${at}. mobile_inspect_trace summary lists them`
        : 'No step has run',
    );
  return step;
}

function failureFacts(step: TraceStep | undefined): Facts | undefined {
  return (
    step && {
      step: step.place,
      activity: step.activity,
      on_screen: step.on_screen?.slice(0, 40).map((label) => clip(label, 100)),
      crash: step.log && clip(step.log, 1500),
    }
  );
}

function requestFacts(call: ModelCall): Facts {
  const { number, role, place: step, prompt, reply, fault, meter } = call;
  const texts = [prompt.map((message) => message.text).join('\n'), JSON.stringify(reply?.calls ?? [])];
  const [asked, calls] = texts.map((each) => clip(each, PROMPT_CHARACTERS));
  const { model, input_tokens: input, cached_tokens: cached, output_tokens: output, duration_ms: ms } = meter;
  const cut = texts.some(({ length }) => length > PROMPT_CHARACTERS) || undefined;
  return {
    number,
    role,
    step,
    model,
    input,
    cached,
    output,
    ms,
    tries: meter.tries,
    append_only: call.append_only,
    transport: meter.transport,
    sent_bytes: meter.sent_bytes,
    request_id: meter.request_id,
    prompt: asked,
    reply: clip(reply?.text ?? '', 1000) || null,
    calls,
    fault,
    text_truncated: cut,
  };
}

export const inspectTrace = toolOfActions(
  {
    name: 'mobile_inspect_trace',
    description:
      "Read a past task's steps and evidence, the patches to cases that heals propose, and the inbox of what waits for a person. Runs nothing. Page by next_offset until it is null.",
    effect: 'reads',
  },
  {
    summary: action({ ...ofAttempt, ...paging }, async (args, { farm }) => {
      const { trace, attempt, steps } = await open(farm, args);
      const { items, ...page } = pageOf(steps, args, 40);
      const earlier =
        attempt && attempt !== trace.attempts.at(-1)
          ? `These steps are of its earlier attempt ${attempt.number}, on ${attempt.device.serial}, which ended ${attempt.verdict}: ${attempt.reason}`
          : undefined;
      return {
        ...taskAnswer(trace, earlier),
        facts: {
          ...taskFacts(trace),
          attempt: trace.attempts.length > 1 ? attempt?.number : null,
          patches: await patchesOf(farm, trace),
          failure: failureFacts(whereItStopped(steps)),
          steps: items.map(stepLine),
          ...page,
        },
      };
    }),
    step: action(
      { ...ofAttempt, step: place, image: flag.describe('Default true') },
      async (args, { farm }) => {
        const step = stepAt(await open(farm, args), args.step);
        const {
          screenshot_url: url,
          tree_url: _tree,
          index: _index,
          step_key: _key,
          heal,
          log,
          output,
          ...record
        } = step;
        const image =
          url && args.image !== false ? await boundedImage(await farm.download(url), step.screen) : undefined;
        return {
          summary: sentences(
            `Step ${step.place}: ${step.receipt}`,
            !url && 'It has no screenshot',
            image && 'The image is of that run, and not of the device now',
          ),
          facts: {
            ...record,
            ...failureFacts(step),
            step: undefined,
            healed: heal?.reason,
            output: output && clip(output),
            image: image?.facts,
            has_log: log === undefined ? null : true,
          },
          image: image?.jpeg,
        };
      },
    ),
    report: action(named, async (args, { farm }) => {
      const { trace, steps } = await open(farm, args);
      const lines = (keep: (step: TraceStep) => unknown): string[] =>
        steps.filter(keep).slice(0, 20).map(stepLine);
      const judged = steps.flatMap(({ place: step, judgement }) => (judgement ? { step, ...judgement } : []));
      return {
        ...taskAnswer(trace),
        facts: {
          ...taskFacts(trace),
          attempts: trace.attempts.map(({ number, device, verdict, reason }) => ({
            number,
            device: device.serial,
            verdict,
            reason,
          })),
          judgements: judged.slice(-20),
          heals: lines(({ heal }) => heal),
          patches: await patchesOf(farm, trace),
          not_done: lines(({ receipt }) => receipt !== 'done'),
          evidence_sources: trace.evidence_sources.map(({ source, plugin, steps: { length } }) => ({
            source,
            plugin,
            steps: length,
          })),
          usage: describeUsage(trace.usage),
        },
      };
    }),
    usage: action(named, async ({ trace_id: name }, { farm }) => {
      const calls = await farm.allModelCalls((await farm.findTask(name)).id);
      const total = (some: ModelCall[]): ReturnType<typeof usageOf> =>
        usageOf(some.map(({ meter }) => meter));
      const groups = [...Map.groupBy(calls, ({ role, meter }) => `${role} ${meter.model}`)];
      return {
        summary: describeUsage(total(calls)),
        facts: { total: total(calls), by_role: groups.map(([of, some]) => ({ of, ...total(some) })) },
      };
    }),
    requests: action({ ...named, ...paging }, async ({ trace_id: name, offset, limit = 3 }, { farm }) => {
      const { calls, next_after: next } = await farm.modelCalls((await farm.findTask(name)).id, {
        after: offset,
        limit: Math.min(limit, 10),
      });
      return {
        summary: `${describeCount(calls.length, 'model request')}, masked as when sent`,
        facts: { requests: calls.map(requestFacts), next_offset: next },
      };
    }),
    logs: action({ ...ofAttempt, step: place, ...paging }, async (args, { farm }) => {
      const opened = await open(farm, args);
      const { attempt } = opened;
      if (!attempt?.logcat_url)
        return { summary: sentences('There is no logcat', attempt?.logcat_note ?? undefined) };
      const step = args.step === undefined ? undefined : stepAt(opened, args.step).index;
      const all = (await farm.recordings.logcat(attempt.id, { step })).split('\n').filter(Boolean);
      const { items, ...page } = pageOf(all.toReversed(), args, 50);
      const lines = items.toReversed().map((line) => clip(line, 300));
      const cut = items.some(({ length }) => length > 300) || undefined;
      return {
        summary: sentences(
          'The end of the logcat. Each next page is earlier',
          attempt.logcat_note ?? undefined,
        ),
        facts: { lines, text_truncated: cut, ...page },
      };
    }),
    evidence: action({ ...ofAttempt, ...paging }, async (args, { farm }) => {
      const { attempt, steps } = await open(farm, args);
      const rows = steps.flatMap((step) => {
        const has = [
          step.screenshot_url && 'screenshot',
          step.tree_url && 'tree',
          step.output !== undefined && 'output',
          ...(step.files ?? []).map(({ name }) => name),
        ].filter(Boolean);
        return has.length > 0
          ? { step: step.place, source: originOf(step)?.source ?? 'unknown', plugin: step.plugin, has }
          : [];
      });
      const { items, ...page } = pageOf(rows, args, 40);
      const recordings = {
        logcat: Boolean(attempt?.logcat_url),
        video: Boolean(attempt?.video_url),
        video_note: attempt?.video_note,
      };
      return {
        summary: 'The action step shows one, and mobile_export_report gives the files',
        facts: { ...recordings, evidence: items, ...page },
      };
    }),
    ...patchActions,
  },
);
