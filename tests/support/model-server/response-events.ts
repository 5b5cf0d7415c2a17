import { createHash, randomUUID } from 'node:crypto';
import type { ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses';
import { type ApiError, piecesOf, type Said } from './protocol.ts';

type Unnumbered<Event> = Event extends unknown ? Omit<Event, 'sequence_number'> : never;

/** Stands for encrypted reasoning, which no other model can read. */
export const sealOf = (model: string, id: string) =>
  createHash('sha512').update(`${model} ${id}`).digest('base64');

/** The id of the reasoning item that an item of ours came with. */
export const reasoningOf = (id: string) => `rs_${id.split('_')[1]}`;

export const newResponseId = () => `resp_${randomUUID().replaceAll('-', '')}`;

export function outputOf(id: string, model: string, said: Said): ResponseOutputItem[] {
  const reasoning = reasoningOf(id);
  const stem = id.slice('resp_'.length);
  const status = said.cutOff ? 'incomplete' : 'completed';
  const output: ResponseOutputItem[] = [
    { type: 'reasoning', id: reasoning, summary: [], encrypted_content: sealOf(model, reasoning) },
  ];
  if (said.text) {
    const content = [{ type: 'output_text' as const, text: said.text, annotations: [], logprobs: [] }];
    output.push({ type: 'message', id: `msg_${stem}`, role: 'assistant', status, content });
  }
  for (const [index, { id: call_id, ...call }] of said.calls.entries())
    output.push({ type: 'function_call', id: `fc_${stem}_${index}`, status, call_id, ...call });
  return output;
}

function* itemEvents(
  item: ResponseOutputItem,
  output_index: number,
  endless: boolean,
): Generator<Unnumbered<ResponseStreamEvent>> {
  const added = { type: 'response.output_item.added' as const, output_index };
  const at = { item_id: item.id ?? '', output_index };
  if (item.type === 'reasoning') yield { ...added, item: { ...item, encrypted_content: 'unfinished' } };
  if (item.type === 'function_call') {
    yield { ...added, item: { ...item, status: 'in_progress', arguments: '' } };
    for (const delta of piecesOf(item.arguments, endless))
      yield { type: 'response.function_call_arguments.delta', ...at, delta };
    yield { type: 'response.function_call_arguments.done', ...at, arguments: item.arguments };
  }
  if (item.type === 'message' && item.content[0]?.type === 'output_text') {
    const [part] = item.content;
    const inPart = { ...at, content_index: 0 };
    yield { ...added, item: { ...item, status: 'in_progress', content: [] } };
    yield { type: 'response.content_part.added', ...inPart, part: { ...part, text: '' } };
    for (const delta of piecesOf(part.text))
      yield { type: 'response.output_text.delta', ...inPart, delta, logprobs: [] };
    yield { type: 'response.output_text.done', ...inPart, text: part.text, logprobs: [] };
    yield { type: 'response.content_part.done', ...inPart, part };
  }
  yield { type: 'response.output_item.done', output_index, item };
}

function begun(id: string, model: string) {
  return {
    id,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model,
    status: 'in_progress',
    store: false,
    error: null,
    incomplete_details: null,
    output: [],
    usage: null,
  };
}

export function* responseEvents(id: string, model: string, output: ResponseOutputItem[], said: Said) {
  let sequence = 0;
  const numbered = (event: object) => ({ ...event, sequence_number: sequence++ });
  const response = begun(id, model);
  yield numbered({ type: 'response.created', response });
  yield numbered({ type: 'response.in_progress', response });
  for (const [index, item] of output.entries())
    for (const event of itemEvents(item, index, said.endless)) yield numbered(event);
  const status = said.cutOff ? 'incomplete' : 'completed';
  const usage = said.usage && {
    input_tokens: said.usage.input,
    input_tokens_details: { cached_tokens: said.usage.cached, cache_write_tokens: said.usage.written },
    output_tokens: said.usage.output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: said.usage.input + said.usage.output,
  };
  const details = said.cutOff ? { reason: 'max_output_tokens' } : null;
  yield numbered({
    type: `response.${status}`,
    response: { ...response, status, output, usage, incomplete_details: details },
  });
}

/** A response that fails once its stream has begun. */
export function failureEvents(model: string, { error }: ApiError) {
  const response = begun(newResponseId(), model);
  const failed = { ...response, status: 'failed', error: { code: error.code, message: error.message } };
  return [
    { type: 'response.created', response },
    { type: 'error', error },
    { type: 'response.failed', response: failed },
  ].map((event, index) => ({ ...event, sequence_number: index }));
}
