import { z } from 'zod';
import type { Reply } from '#contracts';

const Item = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('reasoning'),
    encrypted_content: z.string().nullish(),
    content: z.array(z.unknown()).nullish(),
  }),
  z.object({
    type: z.literal('message'),
    role: z.literal('assistant'),
    content: z.array(z.object({ text: z.string().optional(), refusal: z.string().optional() })),
  }),
  z.object({
    type: z.literal('function_call'),
    call_id: z.string(),
    name: z.string(),
    arguments: z.string(),
  }),
]);

export const ITEM_TYPES = new Set<unknown>(Item.options.map(({ shape }) => shape.type.value));

/** What a response's output items say, and whether the provider would take them back as input. */
export function readItems(
  output: unknown[],
): (Pick<Reply, 'text' | 'calls'> & { returnable: boolean }) | undefined {
  const said = { text: '', calls: [] as Reply['calls'], returnable: false };
  let lost = false;
  for (const given of output) {
    const item = Item.safeParse(given).data;
    if (!item) return undefined;
    if (item.type === 'message')
      said.text += item.content.map((part) => part.text ?? part.refusal ?? '').join('');
    else if (item.type === 'function_call')
      said.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments });
    // With nothing stored, a bare id names nothing.
    else if (!item.encrypted_content && !item.content?.length) lost = true;
    // Reasoning is refused without the item that it led to.
    said.returnable = !lost && item.type !== 'reasoning';
  }
  return said;
}
