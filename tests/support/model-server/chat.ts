import { randomUUID } from 'node:crypto';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import { z } from 'zod';
import type { Message } from '#contracts';
import { checked } from './conversation.ts';
import {
  Effort,
  FunctionName,
  functionShape,
  imageOf,
  ImageUrl,
  parse,
  piecesOf,
  type Said,
  sharedShape,
  Violation,
} from './protocol.ts';

const Part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string() }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.strictObject({ url: ImageUrl, detail: z.enum(['auto', 'low', 'high']).optional() }),
  }),
]);
const Call = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.strictObject({ name: FunctionName, arguments: z.string() }),
});
const ChatMessage = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal(['system', 'developer']), content: z.string() }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string(), z.array(Part).min(1)]) }),
  z
    .strictObject({
      role: z.literal('assistant'),
      content: z.string().nullish(),
      tool_calls: z.array(Call).min(1).optional(),
    })
    .refine((message) => typeof message.content === 'string' || message.tool_calls, 'content is required'),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
]);
const Body = z.strictObject({
  ...sharedShape,
  messages: z.array(ChatMessage).min(1),
  tools: z
    .array(z.strictObject({ type: z.literal('function'), function: z.strictObject(functionShape) }))
    .min(1)
    .max(128)
    .optional(),
  reasoning_effort: Effort.optional(),
  store: z.literal(false).optional(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
});

function neutral(message: z.infer<typeof ChatMessage>): Message {
  switch (message.role) {
    case 'user': {
      if (typeof message.content === 'string') return { role: 'user', text: message.content };
      const text = message.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
      const images = message.content.flatMap((part) =>
        part.type === 'text' ? [] : imageOf(part.image_url.url),
      );
      return { role: 'user', text, ...(images.length > 0 && { images }) };
    }
    case 'assistant': {
      const calls = (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function }));
      return { role: 'assistant', text: message.content ?? '', calls };
    }
    case 'tool':
      return { role: 'tool', call_id: message.tool_call_id, text: message.content };
    default:
      throw new Violation('System message must be at the beginning.', 'messages');
  }
}

function* chunksOf(model: string, said: Said): Generator<ChatCompletionChunk> {
  const head = {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion.chunk' as const,
    created: Math.floor(Date.now() / 1000),
    model,
  };
  const chunk = (
    delta: ChatCompletionChunk.Choice.Delta,
    reason: ChatCompletionChunk.Choice['finish_reason'] = null,
  ) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: reason }],
  });
  yield chunk({ role: 'assistant', content: said.text ? '' : null, refusal: null });
  for (const content of piecesOf(said.text)) yield chunk({ content });
  for (const [index, { id, name, arguments: text }] of said.calls.entries()) {
    yield chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
    for (const piece of piecesOf(text, said.endless))
      yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  yield chunk({}, said.cutOff ? 'length' : said.calls.length > 0 ? 'tool_calls' : 'stop');
  if (!said.usage) return;
  const { input, cached, written, output } = said.usage;
  yield {
    ...head,
    choices: [],
    usage: {
      prompt_tokens: input,
      completion_tokens: output,
      total_tokens: input + output,
      prompt_tokens_details: { cached_tokens: cached, cache_write_tokens: written },
    },
  };
}

export function readChat(json: unknown) {
  const body = parse(Body, json);
  const [first] = body.messages;
  const instructions = first?.role === 'system' || first?.role === 'developer' ? first.content : undefined;
  const prompt = {
    model: body.model,
    instructions: instructions ?? '',
    tools: (body.tools ?? []).map(({ function: { name, description, parameters } }) => ({
      name,
      description,
      parameters,
    })),
    messages: body.messages.slice(instructions === undefined ? 0 : 1).map(neutral),
    effort: body.reasoning_effort,
    cacheKey: body.prompt_cache_key,
  };
  return {
    prompt: checked(prompt, body),
    events: (said: Said) =>
      chunksOf(body.model, body.stream_options?.include_usage ? said : { ...said, usage: undefined }),
  };
}
