import type { ResponseCreateParamsBase, ResponseInputItem } from 'openai/resources/responses/responses';
import type { Message, Reply } from '#contracts';
import { replayable } from './arguments.ts';
import { type Call, imageUrl, sharedOptions } from './line.ts';
import { readItems } from './response-items.ts';

/** A reply may have been repaired or trimmed since it came, and then its own items would contradict it. */
function carriedItems({ carried, text, calls }: Reply, model: string): ResponseInputItem[] | undefined {
  if (carried?.model !== model) return undefined;
  const said = readItems(carried.items);
  const agrees =
    said?.text === text &&
    said.calls.length === calls.length &&
    said.calls.every((call, index) =>
      (['id', 'name', 'arguments'] as const).every((key) => call[key] === calls[index]?.[key]),
    );
  return agrees ? (carried.items as ResponseInputItem[]) : undefined;
}

export function itemsOf(message: Message, model: string): ResponseInputItem[] {
  if (message.role === 'tool')
    return [{ type: 'function_call_output', call_id: message.call_id, output: message.text }];
  if (message.role === 'user') {
    const images = (message.images ?? []).map((image) => ({
      type: 'input_image' as const,
      image_url: imageUrl(image),
      detail: 'auto' as const,
    }));
    return [
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: message.text }, ...images] },
    ];
  }
  const calls = message.calls.map(replayable);
  return (
    carriedItems({ ...message, calls }, model) ?? [
      ...(message.text
        ? [{ type: 'message' as const, role: 'assistant' as const, content: message.text }]
        : []),
      ...calls.map(({ id, name, arguments: text }) => ({
        type: 'function_call' as const,
        call_id: id,
        name,
        arguments: text,
      })),
    ]
  );
}

export function responsesInput({ request, model }: Call): ResponseInputItem[] {
  return request.messages.flatMap((message) => itemsOf(message, model));
}

/** All of a request but its input. */
export function responsesOptions(call: Call): Omit<ResponseCreateParamsBase, 'input' | 'stream'> {
  const { instructions, tools } = call.request;
  return {
    ...sharedOptions(call),
    instructions,
    // OpenAI sends encrypted reasoning unasked, and a model that does not reason refuses to be asked.
    ...(call.effort && { reasoning: { effort: call.effort }, include: ['reasoning.encrypted_content'] }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        type: 'function',
        name,
        description,
        parameters,
        strict: true,
      })),
    }),
  };
}
