import { z } from 'zod';
import { KeptFile, MAX_TEXT_BYTES } from './files.ts';
import { Heal, Learned, Taped } from './healing.ts';
import { EvidenceSource, PluginName, PluginOutcome } from './plugin.ts';
import { Bounds, Point, text, Time } from './primitives.ts';
import { Digest } from './replay.ts';

export const Verdict = z.enum(['passed', 'failed', 'inconclusive', 'blocked']);
export type Verdict = z.infer<typeof Verdict>;

export const Receipt = z
  .enum(['done', 'skipped', 'failed', 'unknown', 'not_run'])
  .describe('"unknown" means that an input was sent and its reply was lost');
export type Receipt = z.infer<typeof Receipt>;

const MAX_SENTENCE = 4000;
export const MAX_LOG = 16_000;
export const MAX_STEP_FILES = 32;
const Sentence = text(MAX_SENTENCE);

export const Citation = z.object({ step: text(200), quote: Sentence });
export type Citation = z.infer<typeof Citation>;

export const Judgement = z.object({
  verdict: Verdict,
  reason: Sentence,
  citations: z
    .array(Citation)
    .max(20)
    .describe('Each has been found in the evidence of the step that it names'),
});
export type Judgement = z.infer<typeof Judgement>;

export const StepRecord = z.object({
  index: z.int().min(0).describe('From 0, in the order in which the steps ended'),
  place: text(200).describe("Its number in the case, from 1: 3.2 is the second step of the third's block"),
  within: z.array(Sentence).max(50).optional().describe('The sub-flows, rounds and interruptions around it'),
  teardown: z.boolean(),
  summary: Sentence,
  receipt: Receipt,
  started_at: Time,
  duration_ms: z.int().min(0),
  notes: z.array(Sentence).max(50),
  error: Sentence.optional().describe('What it waited for, and why it gave up'),
  doubt: Sentence.optional().describe('It was done, and had another effect than the recorded one'),
  on_screen: z.array(Sentence).max(100).optional().describe('The text on the screen when it gave up'),
  activity: text(300).optional().describe('The Activity in front when it gave up, as PACKAGE/CLASS'),
  screen: z.object({ width: z.int(), height: z.int(), app: text(300) }).optional(),
  shows: z
    .enum(['before', 'after'])
    .optional()
    .describe('Whether the evidence is from before its last input'),
  why: Sentence.optional().describe('For a step that the model chose: its reason'),
  judgement: Judgement.optional().describe('For do and check'),
  replayed: z.literal(true).optional().describe('It is a kept step, or its words were run by kept steps'),
  unreviewed: z.literal(true).optional().describe('Nobody has approved the kept steps that ran its words'),
  step_key: Digest.optional().describe('For a recorded step: the digest of the step as its case has it'),
  heal: Heal.optional(),
  completed_taps: z.int().optional().describe('With times: how many taps are known to have arrived'),
  plugin: PluginName.optional().describe('The plugin that its output, image and files came from'),
  source: EvidenceSource.optional().describe('With a plugin: what they are evidence of, by its manifest'),
  call: Sentence.optional().describe('The tool, and its arguments as they were sent'),
  outcome: PluginOutcome.optional().describe('What the plugin said of the call'),
  output: text(MAX_TEXT_BYTES).optional().describe('What it read'),
  files: z
    .array(KeptFile)
    .max(MAX_STEP_FILES)
    .optional()
    .describe("What it copied to or from the task's folder"),
  log: text(MAX_LOG).optional().describe("The app's crash or ANR, as Android logged it"),
  target: Bounds.optional(),
  touch: Point.optional(),
  screenshot_at: Time.optional(),
  screenshot_late: z
    .boolean()
    .optional()
    .describe('Its tree is from before its last input, and its screenshot from after'),
});
export type StepRecord = z.infer<typeof StepRecord>;

export const TraceStep = StepRecord.extend({
  tree_url: z.string().nullable(),
  screenshot_url: z.string().nullable(),
}).meta({ id: 'TraceStep' });
export type TraceStep = z.infer<typeof TraceStep>;

/** The step that ended an attempt. One of its teardown counts only if the case's own were all done. */
export function whereItStopped<Told extends StepRecord>(steps: Told[]): Told | undefined {
  const stopped = steps.filter(({ receipt }) => receipt === 'failed' || receipt === 'unknown');
  const own = stopped.findLast(({ teardown }) => !teardown);
  return own ?? steps.find(({ doubt }) => doubt !== undefined) ?? stopped.at(-1);
}

/** The last run of the step at this place. With no place, where the attempt stopped, or else the last that ran. */
export function stepToShow(steps: TraceStep[], place: string | undefined): TraceStep | undefined {
  if (place !== undefined) return steps.findLast((step) => step.place === place);
  return whereItStopped(steps) ?? steps.findLast(({ receipt }) => receipt !== 'not_run');
}

export const EvidenceUse = z.object({
  source: z.string().describe("android for the phone's screen, or else what the plugin's manifest says"),
  plugin: z.string().nullable(),
  steps: z.array(z.object({ attempt: z.int(), index: z.int(), place: z.string() })),
});
export type EvidenceUse = z.infer<typeof EvidenceUse>;

/** Where a step's evidence came from, as it was recorded. Nothing is guessed from a name or an address. */
export function originOf({ plugin, source, screen }: StepRecord): Omit<EvidenceUse, 'steps'> | undefined {
  if (plugin !== undefined && source !== undefined) return { source, plugin };
  return screen && { source: 'android', plugin: null };
}

export function evidenceSourcesOf(attempts: { number: number; steps: StepRecord[] }[]): EvidenceUse[] {
  const uses = new Map<string | null, EvidenceUse>();
  for (const { number: attempt, steps } of attempts) {
    for (const step of steps) {
      const origin = originOf(step);
      if (!origin) continue;
      const use = uses.get(origin.plugin) ?? { ...origin, steps: [] };
      use.steps.push({ attempt, index: step.index, place: step.place });
      uses.set(origin.plugin, use);
    }
  }
  return [...uses.values()];
}

export const Outcome = z.object({
  verdict: Verdict,
  reason: Sentence,
  transient: z.boolean().describe('A passing fault of the farm blocked it, so another attempt may do better'),
  device_fault: z.literal(true).optional().describe('The device, or the way to it, is what blocked it'),
  healed: z.literal(true).optional().describe('Some step was healed. Its record says how'),
  stuck: z
    .literal(true)
    .optional()
    .describe('It is inconclusive since a recorded step could not be placed, or had another effect'),
  learned: z.array(Learned).max(2000).optional().describe('Given only with a pass'),
  taped: Taped.optional().describe('Given if it was asked for'),
});
export type Outcome = z.infer<typeof Outcome>;

/** Cuts text to fit a record, never through a character. */
export function clip(value: string, max: number = MAX_SENTENCE): string {
  const short = value.length > max ? `${value.slice(0, max - 1)}…` : value;
  return short.toWellFormed().replaceAll('\0', '\uFFFD');
}
