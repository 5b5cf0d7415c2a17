import { z } from 'zod';
import { digest } from './digest.ts';
import { clip } from './trace.ts';

// The farm stores each task's cause. A change that gives other keys needs a migration that indexes its tasks again.

export const CauseKey = z.string().regex(/^[0-9a-f]{12}$/, "A cause's key has 12 hexadecimal digits");

export const Cause = z.object({
  key: CauseKey.describe('The same for like failures, whatever their case, device or day'),
  verdict: z.enum(['failed', 'inconclusive', 'blocked']),
  title: z.string().describe('The reason, without what differs from run to run. Empty if there was none'),
});
export type Cause = z.infer<typeof Cause>;

/** A task, or an item of a batch. */
type Ended = ({ verdict: string | null } | { result: string }) & { reason?: string | null };

const MAX_TITLE = 300;

/** What the farm says of its own tries, around the reason itself. */
const TRIES =
  /^(?:(?:Blocked in all \d+ attempts|(?:It had begun|Its batch has had)[^.]*not tried again|Waiting for another attempt)\. )+| \(by the shell driver, [^)]*\)$/g;
const LOST_REPLY = /^The reply to an input was lost/;
const PRECONDITION = 'A precondition is not met. ';
/** A step's own words may hold brackets, and an odd number of quotes. */
const STEPS = [
  /^(?:Step|Its kept step) [\d.]+ \(((?:"[^"]*"|[^"])*?)\)(?:: | (?=is optional))/,
  /^(?:Step|Its kept step) [\d.]+ \(([^]*?)\)(?:: | (?=is optional))/,
];
/** Its first text is taken for the page's title. */
const SCREEN = / On the screen \(([^)\s]*)\): (?:"([^]*?)"(?=, "|\.$))?[^]*$/;
const CRASH = /^[\w.:]+ (?:crashed|stopped responding): /;
const WAIT = /^Waited [\d.]+ m?s for /;
/** Whatever was to be done with it. */
const MISSING = /^Waited for ([^]*?)(?: to [a-z ]+)?, but it is not on the screen$/;
/** What was on the screen besides, and advice. */
const ASIDES =
  /\. (?:Near matches|Taps completed|Say which|When it was recorded|Healing is off|The [a-z ]+ before this had no visible effect)[^]*$|(?<=elements match): [^]*$| at \[[-\d, ]+\]/g;

const DURATION = /\b\d+(?:\.\d+)? ?(?:ms|s)\b/g;
const DEVICE =
  /^\S+(?= is (?:booting|offline|unauthorized|absent|still starting))|(?<=installed on |connection to )\S+?(?=:? )|\bemulator-\d+|\b\d+(?:\.\d+){3}:\d+/g;
const TIME =
  /\b\d{4}[-/]\d\d?[-/]\d\d?(?:[T ]\d\d:\d\d[\d:.]*Z?)?|\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?/g;
const ID =
  /\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[0-9a-f]+|(?<=[@{])[0-9a-f]{5,}\b|\b(?=(?:[a-z]*\d){3})[a-z\d]{8,}\b|\d{5,}/gi;
const NUMBER = /(?<![\w$])-?\d+(?:[.,]\d+)*/g;

/** A failed step's reason ends with the text of the whole screen, which pages and reports show beside its picture. */
export function withoutScreen(reason: string | null | undefined): string {
  return (reason ?? '').replace(/ On the screen \([^)\s]*\): (?:no text|"[^]*")\./, '');
}

/** What groups a result with like failures. Nothing for one that passed, or has not ended. */
export function causeOf(ended: Ended): Cause | undefined {
  const verdict = Cause.shape.verdict.options.find(
    (each) => each === ('result' in ended ? ended.result : ended.verdict),
  );
  if (verdict === undefined) return undefined;
  const title = clip(titleOf(verdict, clip(ended.reason ?? '')).replace(/\s+/g, ' '), MAX_TITLE).trim();
  return { key: digest([verdict, title.toLowerCase()], 12), verdict, title };
}

function titleOf(verdict: Cause['verdict'], whole: string): string {
  const reason = whole.replace(TRIES, '');
  if (LOST_REPLY.test(reason)) return 'The reply to an input was lost';
  if (reason.startsWith(PRECONDITION))
    return PRECONDITION + titleOf('failed', reason.slice(PRECONDITION.length));

  const [dump = '', app, heading] = SCREEN.exec(reason) ?? [];
  const { step, error } = innermost(reason.slice(0, reason.length - dump.length));
  const what = error.replace(ASIDES, '').replace(/[.。]$/, '');
  // A crash is the same wherever it is noticed, and its message is full of counts and addresses.
  if (CRASH.test(what)) return steady(what.replace(/(?<=responding: [^(]*) \([^]*/, '')).replace(NUMBER, '#');
  if (verdict === 'blocked' || step === undefined) return steady(what.replace(DEVICE, '<device>'));

  const page = heading === undefined ? app : `"${steady(heading).replace(/\d+/g, '#')}" in ${app}`;
  const where = page === undefined ? '' : ` (on ${page})`;
  const placed = (said: string): string => clip(steady(said), MAX_TITLE - 100) + where;
  if (WAIT.test(what))
    return placed(what.replace(WAIT, 'Waited for ').replace(MISSING, '$1 is not on the screen'));
  // A model puts the same finding in other words each time.
  if (/^(?:do|check) "/.test(step))
    return `${steady(step)} ${verdict === 'failed' ? 'failed' : 'was not confirmed'}`;
  if (what.startsWith('is optional')) return `${steady(step)} is optional, and was not seen`;
  const finding = /^It (?:cannot be placed|had another effect)/.exec(what)?.[0] ?? what;
  return placed(`${step}: ${finding}`);
}

/** The step that gave up, without the blocks around it, and what it said. */
function innermost(reason: string): { step?: string; error: string } {
  let [step, error]: [string | undefined, string] = [undefined, reason];
  for (;;) {
    const found = STEPS.map((pattern) => pattern.exec(error)).find(Boolean);
    if (!found) return { step, error };
    step = found[1]?.replace(/^(?:[^"{:]+: )+/, '');
    error = error.slice(found[0].length);
  }
}

/** Short numbers stay, since "Item 1" is not "Item 2", and status 401 is not 500. */
function steady(text: string): string {
  return text.replace(TIME, '<time>').replace(DURATION, '<time>').replace(ID, '#');
}
