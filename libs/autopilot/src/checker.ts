import { z } from 'zod';
import { type Citation, clip, describeDuration, type Judgement, type Message } from '#contracts';
import type { Cockpit } from '#engine';
import type { Crew } from './crew.ts';
import type { Picture } from './eyes.ts';
import { CHECKER_INSTRUCTIONS } from './instructions.ts';
import { RECALL } from './pilot-tools.ts';
import { tokensIn } from './tokens.ts';
import { Toolkit } from './toolkit.ts';
import { type Exhibit, isSupported, present } from './witness.ts';

const MAX_TURNS = 8;
/** One slip in a citation gets a second go. A checker that keeps citing what is not there gets none. */
const MAX_REJECTIONS = 2;

const TOOLKIT = new Toolkit({
  verdict: {
    description: 'Give the verdict.',
    shape: {
      reason: z.string(),
      citations: z.array(z.strictObject({ step: z.string().describe('Such as 1.4'), quote: z.string() })),
      verdict: z.enum(['passed', 'failed', 'inconclusive']),
    },
    large: true,
  },
  recall: RECALL,
});

function undecided(reason: string): Judgement {
  return { verdict: 'inconclusive', reason, citations: [] };
}

/** Has a separate model judge a claim from the evidence alone. Nothing that the pilot said reaches it. */
export async function judge(crew: Crew, cockpit: Cockpit, claim: string): Promise<Judgement> {
  const { eyes, witness, line, settings } = crew;
  const screen = await cockpit.look();
  cockpit.pin();
  if (!eyes.mayUse(screen)) return undecided('The app in front is outside the task, so there is no evidence');
  const exhibits = [...witness.exhibits, witness.now(cockpit.place, screen)];
  const picture = line.takesImages ? await eyes.picture(cockpit, screen) : undefined;
  const messages = [opening(crew, claim, exhibits, typeof picture === 'object' ? picture : undefined)];

  const timeOut = AbortSignal.timeout(settings.check_ms);
  const signal = AbortSignal.any([cockpit.signal, timeOut]);
  let objection = 'it gave no verdict';
  for (let turn = 0, rejections = 0; turn < MAX_TURNS && rejections < MAX_REJECTIONS; turn++) {
    const question = {
      role: 'checker',
      fallback: turn >= 3,
      instructions: CHECKER_INSTRUCTIONS,
      tools: TOOLKIT.tools,
      messages,
      place: cockpit.place,
    } as const;
    const { reply, fault } = await line.ask(question, signal);
    cockpit.signal.throwIfAborted();
    if (timeOut.aborted)
      return undecided(`The checker gave no verdict in ${describeDuration(settings.check_ms)}`);
    if (fault?.kind === 'exhausted') {
      await crew.awaitModel(cockpit, fault);
      return judge(crew, cockpit, claim);
    }
    if (fault?.kind === 'too_long')
      return undecided(`The evidence is too long for the checker: ${fault.message}`);

    const calls = reply ? TOOLKIT.callsIn(reply) : [];
    if (reply) messages.push(reply);
    if (calls.length === 0) messages.push({ role: 'user', text: 'Answer with one whole call of verdict.' });
    for (const call of calls) {
      let answer: string;
      if (call.name === 'verdict') {
        const { verdict, reason, citations } = call.args;
        const flaw = verdict === 'inconclusive' ? undefined : flawIn(verdict, citations, exhibits);
        if (flaw === undefined) {
          const cited = citations.filter((citation) => isSupported(citation, exhibits)).slice(0, 20);
          const restore = (text: string): string => clip(eyes.privacy.restore(text), 3000);
          return {
            verdict,
            reason: restore(reason),
            citations: cited.map(({ step, quote }) => ({ step: step.trim(), quote: restore(quote) })),
          };
        }
        rejections++;
        objection = `it said "${verdict}", but ${flaw}`;
        answer = `Not accepted: ${flaw}. If the evidence does not show it, say inconclusive.`;
      } else answer = call.name === 'recall' ? witness.recall(call.args.step) : call.problem;
      messages.push(
        call.id === undefined
          ? { role: 'user', text: answer }
          : { role: 'tool', call_id: call.id, text: answer },
      );
    }
  }
  return undecided(`The checker's word cannot be taken: ${objection}`);
}

function flawIn(
  verdict: 'passed' | 'failed',
  citations: Citation[],
  exhibits: Exhibit[],
): string | undefined {
  if (citations.length === 0) return 'it cited nothing';
  const unfounded = citations.find((citation) => !isSupported(citation, exhibits));
  if (unfounded)
    return `step ${clip(unfounded.step, 50)} does not show ${JSON.stringify(clip(unfounded.quote, 200))}`;
  const last = exhibits.slice(-1);
  return verdict === 'failed' || citations.some((citation) => isSupported(citation, last))
    ? undefined
    : `it cited nothing of the last screen, which is step ${last[0]?.step}`;
}

/** The newest evidence whole, as far as half of the context goes. The rest is listed, and can be recalled. */
function opening(
  { guidance, contextTokens }: Crew,
  claim: string,
  exhibits: Exhibit[],
  picture: Picture | undefined,
): Message {
  let room = contextTokens / 2;
  const parts: string[] = [];
  for (const [at, exhibit] of [...exhibits.entries()].reverse()) {
    const whole = present(exhibit);
    const repeats = exhibit.shown !== '' && exhibit.shown === exhibits[at + 1]?.shown;
    const fits = parts.length === 0 || (room > contextTokens / 8 && !repeats);
    const part = fits ? whole : `Step ${exhibit.step}, ${exhibit.heading}`;
    if ((room -= tokensIn(part)) < 0 && parts.length > 0) {
      parts.unshift(`(${at + 1} earlier steps are left out. Use recall.)`);
      break;
    }
    parts.unshift(part);
  }
  const amendments = guidance.map((text) => `The user added: ${text}`);
  const text = [`Requirement: ${claim}`, ...amendments, 'Evidence:', ...parts].join('\n\n');
  return { role: 'user', text, images: picture && [picture.base64] };
}
