import { describeValue, outputSays, partsOfTool, type PluginCall } from '#contracts';
import { firstMatch } from '#screen';
import { keepAttachments } from '../attachments.ts';
import { DeviceFault } from '../device.ts';
import { WITHHELD } from '../evidence.ts';
import { Halt, StepFailure, timedOut } from '../outcome.ts';
import { pause } from '../pause.ts';
import type { PluginAnswer } from '../plugins.ts';
import type { StepRun } from '../step-run.ts';

const POLL_MS = 250;

/** The part of the output that the call keeps, or what it lacks. */
function sought({ expect, pattern }: PluginCall, output: string): { value: string } | { lacks: string } {
  if (expect !== undefined && !outputSays(output, expect)) return { lacks: describeValue(expect) };
  if (pattern === undefined) return { value: output };
  const value = firstMatch(pattern, output);
  return value === undefined ? { lacks: `a match for ${pattern}` } : { value };
}

/** A tool that only reads is asked until its output is as the step wants. Any other is asked once. */
async function ask(run: StepRun, wanted: PluginCall): Promise<PluginAnswer> {
  const { stage, setting, step } = run;
  for (const deadline = performance.now() + run.waitMs; ; await pause(POLL_MS, run.signal)) {
    const answer = await stage.plugins.send(wanted.tool, wanted.args ?? {}, setting.control, step.timeout_ms);
    const waits = answer.readOnly && answer.outcome === 'done' && 'lacks' in sought(wanted, answer.text);
    if (!waits || performance.now() >= deadline) return answer;
  }
}

/** A field may keep part of a secret, or respell it, and then no mask would know it. */
function hideWhatWasHeld({ stage: { redactor } }: StepRun, { args }: PluginCall, answer: PluginAnswer): void {
  const held = answer.data?.['held'];
  if (typeof held !== 'string' || redactor.tellsOfSecret(held)) return;
  redactor.hideAlso(JSON.stringify(args ?? {}), held);
  answer.text = redactor.text(answer.text);
}

/** An image has no text to search, so while there are secrets, the text beside it has to vouch for it. */
async function keepEvidence(run: StepRun, { tool, args }: PluginCall, answer: PluginAnswer): Promise<void> {
  const { stage, setting } = run;
  const { redactor, plugins } = stage;
  let { images } = answer;
  const takenAt = new Date();
  if (images.length > 0 && redactor.active) {
    const inView = plugins.textInView(tool, answer);
    const sent = JSON.stringify(args ?? {});
    if (inView === undefined || [inView, sent].some((text) => redactor.tellsOfSecret(text))) {
      run.notes.add(WITHHELD);
      images = answer.images = [];
    }
  }
  const shot = images.find(({ mimeType }) => mimeType === 'image/jpeg');
  if (shot && stage.screenshots) run.image = { jpeg: shot.content, takenAt };
  const rest = [...images.filter((each) => each !== shot), ...answer.attachments];
  const { files, notes } = await keepAttachments(
    stage,
    `${partsOfTool(tool)[0]}/${setting.place}`,
    rest,
    images,
    run.signal,
  );
  run.found.files = files;
  for (const note of notes) run.notes.add(note);
}

export async function call(run: StepRun, wanted: PluginCall): Promise<void> {
  const { stage, setting, written, found } = run;
  const [plugin] = partsOfTool(wanted.tool);
  // What the last tap began may be the very thing that the call is to see.
  await run.letLastInputFinish();
  stage.observer.trustLastInput();

  found.call = `${wanted.tool} ${JSON.stringify(wanted.args ?? {})}`;
  const answer = await ask(run, wanted).finally(() => stage.observer.forget());
  hideWhatWasHeld(run, wanted, answer);
  const { outcome, readOnly, source, text, reason = outcome } = answer;
  Object.assign(found, { plugin, source, outcome, output: text });
  run.lostReply = outcome === 'unknown';
  if (!readOnly && (outcome === 'done' || outcome === 'failed')) run.sent++;
  run.signal.throwIfAborted();
  await keepEvidence(run, wanted, answer);
  // Of a long run's images, only the newest can still be asked for.
  const previous = stage.plugins.history.at(-1);
  if (previous) previous.answer.images = [];
  stage.plugins.history.push({
    place: setting.place,
    call: written.call ?? wanted,
    answer: { ...answer, attachments: [] },
  });

  if (outcome === 'failed') throw new StepFailure(reason);
  if (outcome === 'blocked') throw new DeviceFault('refused', reason);
  // Another attempt would send it a second time.
  if (outcome === 'unknown') throw new Halt('blocked', `${reason.replace(/\.$/, '')}. It was not sent again`);
  const kept = sought(wanted, text);
  if ('lacks' in kept && answer.truncated)
    throw new DeviceFault(
      'refused',
      `The output of ${wanted.tool} was cut, and what is left lacks ${kept.lacks}`,
    );
  if ('lacks' in kept)
    throw readOnly
      ? timedOut(run.waitMs, kept.lacks, `the output of ${wanted.tool} does not have it`)
      : new StepFailure(`The output of ${wanted.tool} lacks ${kept.lacks}`);
  if (wanted.into !== undefined) setting.scope.set(wanted.into, kept.value);
}
