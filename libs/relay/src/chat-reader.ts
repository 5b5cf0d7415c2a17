import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import type { Reply, ToolCall } from '#contracts';
import { isJsonObject } from './arguments.ts';
import { endedEarly, Failure, stoppedShort } from './failure.ts';
import type { Call } from './line.ts';
import { RunawayGuard } from './runaway.ts';

// Looser than OpenAI's own chunks, as compatible servers leave much out.
const words = z.string().nullish();
const CallDelta = z.object({
  index: z.number().nullish(),
  id: words,
  function: z
    .object({
      name: words,
      arguments: z.union([words, z.looseObject({}).transform((value) => JSON.stringify(value))]).optional(),
    })
    .nullish(),
});
const Delta = z.object({
  content: words,
  refusal: words,
  reasoning: words.catch(null),
  reasoning_content: words.catch(null),
  tool_calls: z.array(CallDelta).nullish(),
});
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: words })).nullish(),
  usage: z
    .looseObject({ prompt_tokens_details: z.looseObject({}).nullish() })
    .nullish()
    .catch(null),
});

/** OpenAI's reasons for a whole reply, and what other servers call them. */
const WHOLE = new Set(['stop', 'tool_calls', 'function_call', 'eos', 'eos_token', 'end_turn']);

type Draft = ToolCall & { index?: number | null };

/** Gathers a reply from the chunks of a chat completion. */
export class ChatReader {
  readonly #call: Call;
  readonly #guard: RunawayGuard;
  readonly #drafts: Draft[] = [];
  #text = '';
  #thoughts = '';
  #reason: string | undefined;

  constructor(call: Call) {
    this.#call = call;
    this.#guard = new RunawayGuard(call.request.tools);
  }

  take(event: unknown): void {
    const chunk = Chunk.safeParse(event).data;
    if (!chunk) throw new Failure('passing', 'The provider sent a chunk that is not of Chat Completions');
    const { usage } = chunk;
    if (usage)
      this.#call.tally.report(usage.prompt_tokens, usage.prompt_tokens_details, usage.completion_tokens);
    const { delta, finish_reason: reason } = chunk.choices?.[0] ?? {};
    const text = (delta?.content ?? '') + (delta?.refusal ?? '');
    this.#text += text;
    this.#thoughts += delta?.reasoning_content ?? '';
    this.#guard.wrote(text.length + (delta?.reasoning ?? delta?.reasoning_content ?? '').length);
    for (const part of delta?.tool_calls ?? []) this.#extend(part);
    // A later, kinder reason does not mend a reply that was cut.
    if (reason && (!this.#reason || WHOLE.has(this.#reason))) this.#reason = reason;
  }

  #extend(part: z.infer<typeof CallDelta>): void {
    const text = part.function?.arguments ?? '';
    let draft = this.#continued(part);
    if (!draft) this.#drafts.push((draft = { index: part.index, id: '', name: '', arguments: '' }));
    draft.id ||= part.id ?? '';
    draft.name ||= part.function?.name ?? '';
    draft.arguments += text;
    this.#guard.wrote(text.length);
    this.#guard.checkCall(draft.name, draft.arguments.length, this.#drafts.length);
  }

  /** Some servers give no index or id, some give every call the same, and some repeat the name throughout. */
  #continued({ index, id, function: called }: z.infer<typeof CallDelta>): Draft | undefined {
    const indexed = typeof index === 'number';
    const candidates = this.#drafts.filter((draft) => !indexed || draft.index === index);
    const draft = candidates.findLast((candidate) => id && candidate.id === id) ?? candidates.at(-1);
    if (!draft?.name || !called?.name) return draft;
    if (called.name !== draft.name || (id && draft.id && id !== draft.id)) return undefined;
    const isEcho = !called.arguments && (indexed || id);
    return isEcho || !isJsonObject(draft.arguments) ? draft : undefined;
  }

  reply(): Reply {
    const reason = this.#reason;
    if (!reason || reason === 'error' || reason === 'abort') throw endedEarly();
    if (!WHOLE.has(reason)) throw stoppedShort(reason);
    const used = new Set(
      this.#call.request.messages.flatMap((message) =>
        message.role === 'assistant' ? message.calls.map(({ id }) => id) : [],
      ),
    );
    const calls = this.#drafts.map(({ id: given, name, arguments: text }) => {
      const id = given && !used.has(given) ? given : `call_${randomBytes(12).toString('hex')}`;
      used.add(id);
      return { id, name, arguments: text };
    });
    const carried = this.#thoughts && { carried: { model: this.#call.model, items: [this.#thoughts] } };
    return { role: 'assistant', text: this.#text, calls, ...carried };
  }
}
