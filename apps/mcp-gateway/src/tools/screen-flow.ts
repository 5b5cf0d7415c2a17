import { z } from 'zod';
import { describeCount, DriveRequest, type Lease, MAX_DRIVE_MS, stepsIn } from '#contracts';
import type { Answer } from '../answer.ts';
import { buildOf, filesOf } from '../delivery.ts';
import { apk, checked, flag, object, text, where } from '../fields.ts';
import { hasPixels, onDisplay } from '../image.ts';
import { answerOfError, Refusal } from '../refusal.ts';
import { action, type Call, tool } from '../tool.ts';
import { sentences } from '../views.ts';
import { drive, narrowing } from './driving.ts';

const DESCRIPTION = `Run steps in order on the leased Android device, in one call. Each step waits for its target, so add no sleep. Stops at the first failure. Gives each step's time, then the screen's changes.
Step keys, in the order they run within one step: launch (package; add start:"restart" or "clear" for a fresh app), open (link), wait_for, wait_gone (text in part), wait_idle (ms), expect, expect_gone (whole text), expect_toast, scroll (direction), scroll_to, read ({from,into}), tap, double_tap, long_press, turn_on, turn_off, input (replaces the focused field), key (back|home|enter|recents), hide_keyboard:true, swipe (direction or [x1,y1,x2,y2]), sleep (ms). Also optional:true, timeout_ms, when (run only if on screen).
A target is a whole label, or {text|contains|id|desc|ref, index, below|above|inside|right_of}; tap also takes [x,y].
Example: [{"launch":"com.shop","start":"restart"},{"tap":"Email","input":"a@b.c"},{"tap":"Sign in"},{"expect":"Welcome"}]`;

/** From the last call that launched the app, which leaves out the wandering before it. */
async function save({ farm }: Call, id: string, name: string): Promise<string> {
  const entries = await farm.explorations.allEntries(id);
  const launching = entries.findLast(({ steps }) => steps.some(({ launch }) => launch !== undefined));
  const saved = await farm.explorations.save(id, { name, from: launching?.number });
  const count = saved.case.steps.length;
  return sentences(`Saved ${describeCount(count, 'step')} as case ${saved.number}`, ...saved.warnings);
}

export const screenFlow = tool(
  { name: 'screen_flow', description: DESCRIPTION, effect: 'changes', openWorld: true },
  action(
    {
      steps: z.array(object).optional().describe('Up to 40'),
      timeout_ms: z.int().min(1).max(MAX_DRIVE_MS).optional().describe('For all steps. Default 120000'),
      ...narrowing,
      apk,
      variables: object.optional().describe('Values for ${NAME} in steps'),
      files: object
        .optional()
        .describe('For a step push ({from:NAME,to:device path}): each NAME with an absolute path or sha256'),
      image_scale: z.number().positive().optional().describe('Of the screenshot that points were read from'),
      save_as: text
        .optional()
        .describe(
          'If all steps are done, save those since the last launch as a regression case with this name',
        ),
      release: flag.describe('If all steps are done, free the device'),
      ...where,
    },
    async (args, call) => {
      const { steps = [], save_as: name, release, image_scale: scale } = args;
      const { farm, holder, maxSteps } = call;
      let answer: Answer = { summary: '' };
      let lease: Lease | undefined;

      if (steps.length > 0 || args.apk !== undefined || !(name ?? release)) {
        const written = checked(DriveRequest, {
          steps: scale ? onDisplay(steps, scale) : steps,
          variables: args.variables,
          timeout_ms: args.timeout_ms,
        });
        if ([...stepsIn(written)].length > maxSteps)
          throw new Refusal(`One call can have at most ${maxSteps} steps. Send the rest in a next call`);
        if (
          scale === undefined &&
          (holder.imageScale !== undefined || call.replicated) &&
          hasPixels(written.steps)
        )
          throw new Refusal(
            `Nothing was sent. Say what the points are in: image_scale ${holder.imageScale ?? 'as its answer gave it'} for the last screenshot's pixels, or 1 for the display's`,
          );
        const request = { ...written, files: await filesOf(call, args.files, 'files') };
        ({ answer, lease } = await drive(call, args, request, await buildOf(call, args.apk)));
        if (answer.failed)
          return { ...answer, summary: sentences(answer.summary, name && 'No case was saved') };
      } else {
        lease = await holder.find(farm);
      }

      // The steps have run, so their answer is given whatever becomes of these.
      const news: string[] = [];
      try {
        const id = lease?.id ?? holder.exploration;
        if (name !== undefined && id === undefined) throw new Refusal('Nothing has been driven yet');
        if (name !== undefined && id !== undefined) news.push(await save(call, id, name));
        const freed = release && (await holder.release(farm));
        if (release) news.push(freed ? `Released ${freed.device.serial}` : 'No device was held');
      } catch (error) {
        news.push(
          `Could not ${name !== undefined && news.length === 0 ? 'save' : 'release'}: ${answerOfError(error, false).summary}`,
        );
        answer.failed = true;
      }
      return { ...answer, summary: sentences(answer.summary, ...news) };
    },
  ),
);
