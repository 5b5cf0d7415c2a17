// The other tests mean something only while the stand-in refuses what the real API does.
import { afterEach, expect, test } from '@jest/globals';
import { OpenAI } from 'openai';
import { closeAll, KEY, serve, TAP, TOOLS } from './support/model-server/relay-rig.ts';

afterEach(closeAll);

const closed = (properties: object) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const tool = (parameters: object) => ({ type: 'function', name: 'tap', strict: true, parameters });
const user = { role: 'user', content: 'Go' };
const call = { type: 'function_call', call_id: 'c1', name: 'tap', arguments: '{}' };
const output = { type: 'function_call_output', call_id: 'c1', output: 'done' };
const chatCall = {
  role: 'assistant',
  tool_calls: [{ id: 'c1', type: 'function', function: { name: 'tap', arguments: '{}' } }],
};
const image = (url: string) => ({
  role: 'user',
  content: [{ type: 'input_image', detail: 'auto', image_url: url }],
});

const BASES = { responses: { input: [user], store: false }, 'chat/completions': { messages: [user] } };

test.each<[keyof typeof BASES, object, string]>([
  ['responses', { messages: [] }, "Unknown parameter: 'messages'"],
  ['responses', { store: true }, "Invalid 'store'"],
  ['responses', { tool_choice: 'required' }, "only allowed when 'tools'"],
  ['responses', { tools: [tool({ ...closed({}), additionalProperties: true })] }, 'additionalProperties'],
  ['responses', { tools: [tool({ ...closed({ a: { type: 'string' } }), required: [] })] }, "'required'"],
  ['responses', { tools: [tool(closed({ a: { oneOf: [] } }))] }, "'oneOf' is not permitted"],
  ['responses', { tools: [tool(closed({ a: { type: 'array' } }))] }, 'missing items'],
  ['responses', { tools: [tool(closed({ a: { type: 'text' } }))] }, 'schema is invalid'],
  ['responses', { tools: [tool({ anyOf: [closed({})] })] }, 'type: "object"'],
  ['responses', { input: [user, call] }, 'No tool output found'],
  ['responses', { input: [user, output] }, 'No tool call found'],
  ['responses', { input: [user, call, output, output] }, 'No tool call found'],
  ['responses', { input: [user, call, output, call, output] }, 'Duplicate call_id'],
  ['responses', { input: [user, { ...call, id: 'fc_1' }, output] }, "required 'reasoning' item"],
  [
    'responses',
    { input: [{ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'x' }] },
    'could not be verified',
  ],
  ['responses', { input: [image('data:image/jpeg;base64,AAAA')] }, 'valid image'],
  ['chat/completions', { reasoning: {} }, "Unknown parameter: 'reasoning'"],
  [
    'chat/completions',
    { messages: [user, chatCall, user, { role: 'tool', tool_call_id: 'c1', content: '' }] },
    'No tool output found',
  ],
  ['chat/completions', { messages: [image('data:image/jpeg;base64,AAAA')] }, "Invalid 'messages[0].content"],
])('refuses a malformed request to %s (%#)', async (path, more, said) => {
  const server = await serve();
  const response = await fetch(`${server.url}/${path}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${KEY}` },
    body: JSON.stringify({ model: 'big', stream: true, ...BASES[path], ...more }),
  });
  expect(response.status).toBe(400);
  expect(await response.json()).toMatchObject({
    error: { type: 'invalid_request_error', message: expect.stringContaining(said) },
  });
  expect(server.violations.splice(0)).toEqual([expect.stringContaining(said)]);
});

test("sends streams that the SDK's own helpers can gather", async () => {
  const server = await serve({ brain: () => ({ text: 'Tapping', calls: [TAP] }) });
  const client = new OpenAI({ baseURL: server.url, apiKey: KEY });
  const offered = { name: 'tap', parameters: TOOLS[0]?.parameters ?? {}, strict: true };
  const chat = await client.chat.completions
    .stream({
      model: 'big',
      messages: [{ role: 'user', content: 'Go' }],
      tools: [{ type: 'function', function: offered }],
    })
    .finalMessage();
  expect(chat).toMatchObject({
    content: 'Tapping',
    tool_calls: [{ function: { parsed_arguments: TAP.arguments } }],
  });
  const response = await client.responses
    .stream({
      model: 'big',
      store: false,
      input: [{ role: 'user', content: 'Go' }],
      tools: [{ type: 'function', ...offered }],
    })
    .finalResponse();
  expect(response.output).toMatchObject([
    { type: 'reasoning' },
    { content: [{ text: 'Tapping' }] },
    { parsed_arguments: TAP.arguments },
  ]);
});

test('holds a brain to the schema, and fills in its nulls', async () => {
  const server = await serve({
    brain: () => ({
      calls: [
        { name: 'tap', arguments: { a: 1 } },
        { name: 'tap', arguments: { a: 'one' } },
      ],
    }),
  });
  const parameters = closed({ a: { type: 'number' }, b: { type: ['string', 'null'] } });
  const { output: items } = await new OpenAI({ baseURL: server.url, apiKey: KEY }).responses
    .stream({
      model: 'big',
      store: false,
      input: [{ role: 'user', content: 'Go' }],
      tools: [{ type: 'function', name: 'tap', strict: true, parameters }],
    })
    .finalResponse();
  expect(items[1]).toMatchObject({ arguments: '{"a":1,"b":null}' });
  expect(server.violations.splice(0)).toEqual([expect.stringContaining('tap/a must be number')]);
});
