import { z } from 'zod';
import type { Message, Reply } from '#contracts';
import { checked } from './conversation.ts';
import {
  ApiError,
  Effort,
  FunctionName,
  functionShape,
  imageOf,
  ImageUrl,
  parse,
  type Said,
  sharedShape,
  Violation,
} from './protocol.ts';
import { newResponseId, outputOf, reasoningOf, responseEvents, sealOf } from './response-events.ts';

const Status = z.enum(['in_progress', 'completed', 'incomplete']).optional();
const CallId = z.string().min(1).max(64);
const InputPart = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('input_text'), text: z.string() }),
  z.strictObject({
    type: z.literal('input_image'),
    image_url: ImageUrl,
    detail: z.enum(['auto', 'low', 'high', 'original']),
  }),
]);
const OutputPart = z.strictObject({
  type: z.literal('output_text'),
  text: z.string(),
  annotations: z.array(z.unknown()),
  logprobs: z.array(z.unknown()).optional(),
});
const Item = z.discriminatedUnion('type', [
  z.discriminatedUnion('role', [
    z.strictObject({
      type: z.literal('message').optional(),
      role: z.literal('user'),
      content: z.union([z.string(), z.array(InputPart).min(1)]),
    }),
    z.strictObject({
      type: z.literal('message').optional(),
      role: z.literal('assistant'),
      id: z.string().startsWith('msg').optional(),
      status: Status,
      content: z.union([z.string(), z.array(OutputPart)]),
    }),
  ]),
  z.strictObject({
    type: z.literal('reasoning'),
    id: z.string().startsWith('rs'),
    summary: z.array(z.unknown()),
    encrypted_content: z.string().nullish(),
  }),
  z.strictObject({
    type: z.literal('function_call'),
    id: z.string().startsWith('fc').optional(),
    status: Status,
    call_id: CallId,
    name: FunctionName,
    arguments: z.string(),
  }),
  z.strictObject({ type: z.literal('function_call_output'), call_id: CallId, output: z.string() }),
]);
type Item = z.infer<typeof Item>;

const Create = z.strictObject({
  ...sharedShape,
  instructions: z.string().nullish(),
  input: z.array(Item),
  tools: z.array(z.strictObject({ type: z.literal('function'), ...functionShape })).optional(),
  reasoning: z.strictObject({ effort: Effort }).optional(),
  include: z.array(z.literal('reasoning.encrypted_content')).optional(),
  previous_response_id: z.string().nullish(),
  store: z.literal(false),
});
const OverHttp = Create.extend({ stream: z.literal(true) });
const OverSocket = Create.extend({ type: z.literal('response.create') });

/** All that a connection keeps when nothing is stored: its last response. */
export interface Memory {
  last?: { id: string; items: Item[] };
}

function checkReasoning(items: Item[], model: string) {
  const given = new Set<string>();
  for (const [index, item] of items.entries()) {
    if (!('id' in item) || !item.id) continue;
    if (given.has(item.id)) throw new Violation(`Duplicate item found with id ${item.id}.`, 'input');
    given.add(item.id);
    const lacks = (what: string) =>
      new Violation(
        `Item '${item.id}' of type '${item.type}' was provided without its required ${what}.`,
        'input',
      );
    if (item.type !== 'reasoning') {
      if (!given.has(reasoningOf(item.id))) throw lacks(`'reasoning' item: '${reasoningOf(item.id)}'`);
      continue;
    }
    if (!item.encrypted_content)
      throw new Violation(
        `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`,
        'input',
      );
    if (item.encrypted_content !== sealOf(model, item.id))
      throw new Violation(
        `The encrypted content for item ${item.id} could not be verified.`,
        null,
        'invalid_encrypted_content',
      );
    const next = items[index + 1];
    if (!next || !('id' in next) || reasoningOf(next.id ?? '') !== item.id) throw lacks('following item');
  }
}

function neutral(items: Item[]) {
  const messages: Message[] = [];
  const reply = () => {
    if (messages.at(-1)?.role !== 'assistant') messages.push({ role: 'assistant', text: '', calls: [] });
    return messages.at(-1) as Reply;
  };
  for (const item of items) {
    if (item.type === 'reasoning') continue;
    if (item.type === 'function_call')
      reply().calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    else if (item.type === 'function_call_output')
      messages.push({ role: 'tool', call_id: item.call_id, text: item.output });
    else {
      const parts = typeof item.content === 'string' ? [{ text: item.content }] : item.content;
      const text = parts.map((part) => ('text' in part ? part.text : '')).join('');
      const images = parts.flatMap((part) => ('image_url' in part ? imageOf(part.image_url) : []));
      if (item.role === 'assistant') reply().text += text;
      else messages.push({ role: 'user', text, ...(images.length > 0 && { images }) });
    }
  }
  return messages;
}

/** With a `memory`, the request came over a WebSocket. */
export function readResponses(json: unknown, memory: Memory | undefined, forgets: () => boolean) {
  const body = memory ? parse(OverSocket, json) : parse(OverHttp, json);
  const previous = body.previous_response_id;
  const last = memory?.last;
  // Whatever becomes of this request, the one before it cannot be continued again.
  if (memory) memory.last = undefined;
  if (previous && (forgets() || last?.id !== previous))
    throw new ApiError(400, `Previous response with id '${previous}' not found.`, {
      code: 'previous_response_not_found',
      param: 'previous_response_id',
    });
  const items = [...(previous && last ? last.items : []), ...body.input];
  if (items.length === 0)
    throw new Violation("Missing required parameter: 'input'.", 'input', 'missing_required_parameter');
  checkReasoning(items, body.model);
  const prompt = {
    model: body.model,
    instructions: body.instructions ?? '',
    tools: (body.tools ?? []).map(({ name, description, parameters }) => ({ name, description, parameters })),
    messages: neutral(items),
    effort: body.reasoning?.effort,
    cacheKey: body.prompt_cache_key,
  };
  return {
    prompt: checked(prompt, body),
    events: (said: Said) => {
      const id = newResponseId();
      const output = outputOf(id, body.model, said);
      const kept = output.length > 1 ? (output as Item[]) : [];
      if (memory) memory.last = { id, items: [...items, ...kept] };
      return responseEvents(id, body.model, output, said);
    },
  };
}
