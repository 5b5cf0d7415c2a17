import { z } from 'zod';
import type { Reply } from '#contracts';
import { endedEarly, Failure, stoppedShort } from './failure.ts';
import type { Call } from './line.ts';
import { providerFailure } from './provider-error.ts';
import { ITEM_TYPES, readItems } from './response-items.ts';
import { RunawayGuard } from './runaway.ts';

const Fields = z.looseObject({});
const Event = z.looseObject({
  type: z.string(),
  output_index: z.number().optional(),
  item: Fields.optional(),
  status: z.number().optional().catch(undefined),
  error: z.looseObject({ headers: Fields.nullish() }).optional().catch(undefined),
  response: z
    .looseObject({
      id: z.string().optional(),
      output: z.array(Fields).nullish(),
      incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
      usage: z.looseObject({ input_tokens_details: Fields.nullish() }).nullish().catch(null),
    })
    .optional(),
});
type Response = NonNullable<z.infer<typeof Event>['response']>;

const malformed = (): Failure =>
  new Failure('passing', 'The provider sent an event that is not of the Responses API');

/** Gathers a reply from the events of one response, over HTTP or a WebSocket. */
export class ResponsesReader {
  /** Set once the response is complete. */
  completed: { id: string | undefined; reply: Reply } | undefined;
  readonly #call: Call;
  readonly #guard: RunawayGuard;
  readonly #calls = new Map<number | undefined, { name: string; length: number }>();
  readonly #items: Record<string, unknown>[] = [];

  constructor(call: Call) {
    this.#call = call;
    this.#guard = new RunawayGuard(call.request.tools);
  }

  take(given: unknown): void {
    const event = Event.safeParse(given).data;
    if (!event) throw malformed();
    const { type, item, delta, response = {} } = event;
    const { usage } = response;
    if (usage) this.#call.tally.report(usage.input_tokens, usage.input_tokens_details, usage.output_tokens);
    if (typeof delta === 'string') this.#guard.wrote(delta.length);
    switch (type) {
      case 'response.output_item.added':
        if (item?.type === 'function_call')
          this.#calls.set(event.output_index, { name: String(item.name), length: 0 });
        return this.#guard.checkCall('', 0, this.#calls.size);
      case 'response.function_call_arguments.delta': {
        const call = this.#calls.get(event.output_index);
        if (call) this.#guard.checkCall(call.name, (call.length += String(delta).length), this.#calls.size);
        return;
      }
      case 'response.output_item.done':
        if (item) this.#items.push(item);
        return;
      case 'response.completed':
      case 'response.incomplete':
        if (type === 'response.incomplete' || response.status === 'incomplete')
          throw stoppedShort(response.incomplete_details?.reason ?? 'incomplete');
        this.completed = { id: response.id, reply: this.#whole(response) };
        return;
      case 'response.failed':
        throw providerFailure(response.error);
      case 'error':
        throw providerFailure(event.error ?? event, event.status, event.error?.headers ?? {});
    }
  }

  #whole({ output }: Response): Reply {
    // Some gateways list the items only as they finish, and some only at the end.
    const all = this.#items.length >= (output?.length ?? 0) ? this.#items : (output ?? []);
    const items = all.filter(({ type }) => ITEM_TYPES.has(type));
    if (items.some(({ status }) => status === 'incomplete')) throw stoppedShort('incomplete');
    const said = readItems(items);
    if (!said) throw malformed();
    const { text, calls, returnable } = said;
    // What came with no deltas has not been measured yet.
    const guard = new RunawayGuard(this.#call.request.tools);
    guard.wrote(text.length);
    for (const call of calls) {
      guard.checkCall(call.name, call.arguments.length, calls.length);
      guard.wrote(call.arguments.length);
    }
    return {
      role: 'assistant',
      text,
      calls,
      ...(returnable && { carried: { model: this.#call.model, items } }),
    };
  }

  reply(): Reply {
    if (!this.completed) throw endedEarly();
    return this.completed.reply;
  }
}
