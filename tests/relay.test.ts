import { afterEach, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { type Message, ModelAnswer, type Reply } from '#contracts';
import type { Seen, Thought } from './support/model-server/index.ts';
import {
  after,
  closeAll,
  GOAL,
  IMAGE,
  NEVER,
  rig,
  TAP,
  TOOLS,
  TRANSPORTS,
} from './support/model-server/relay-rig.ts';

afterEach(closeAll);

const bare = (messages: Message[]) => messages.map((message) => ({ ...message, carried: undefined }));
const sent = (seen: Seen | undefined) => JSON.parse(seen?.body ?? '');

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('asks with strict tools, and gathers a reply of several calls', async () => {
    const calls = [TAP, { name: 'note', arguments: { text: 'b' } }];
    const { server, ask } = await rig(transport, { server: { brain: () => ({ text: 'Two steps', calls }) } });
    const messages: Message[] = [{ ...GOAL, images: [IMAGE] }];
    const { reply, fault, meter } = ModelAnswer.parse(await ask({ messages }));
    expect(fault).toBeUndefined();
    expect(reply).toMatchObject({
      text: 'Two steps',
      calls: calls.map(({ name, arguments: given }) => ({ name, arguments: JSON.stringify(given) })),
    });
    const [seen] = server.requests;
    expect(seen).toMatchObject({
      transport,
      model: 'big',
      instructions: 'Drive the phone.',
      messages,
      effort: undefined,
    });
    expect(TOOLS).toMatchObject(seen?.tools.map((tool) => ({ ...tool })) ?? []);
    expect(sent(seen)).toMatchObject({ store: false, tool_choice: 'required', parallel_tool_calls: true });
    expect(meter).toMatchObject({
      model: 'big',
      transport,
      input_tokens: seen?.inputTokens,
      cached_tokens: 0,
      cost: null,
      sent_bytes: Buffer.byteLength(seen?.body ?? ''),
      tries: 1,
      incremental: false,
    });
    expect(meter.received_bytes).toBeGreaterThan(1000);
  });

  test('asks for plain text when there are no tools', async () => {
    const { ask } = await rig(transport, { server: { brain: () => ({ text: 'A summary' }) } });
    expect((await ask({ tools: [] })).reply).toMatchObject({ text: 'A summary', calls: [] });
  });

  test('shows the model the very conversation that it was given', async () => {
    let thought: Thought = {};
    const { server, ask } = await rig(transport, { server: { brain: () => thought } });
    const words = fc.string({ unit: 'grapheme', minLength: 1 });
    const turn = fc.record({
      text: fc.oneof(fc.constant(''), words),
      calls: fc.array(
        fc.record({
          name: fc.constantFrom('tap', 'note'),
          arguments: words.map((text) => JSON.stringify({ text })),
        }),
        {
          minLength: 1,
          maxLength: 3,
        },
      ),
      receipt: words,
      next: fc.constantFrom('go on', 'show', 'fold', 'repair', 'trim', 'fall back'),
    });
    const property = fc.asyncProperty(fc.array(turn, { minLength: 2, maxLength: 6 }), async (turns) => {
      let messages: Message[] = [GOAL];
      let fallback = false;
      for (const { text, calls, receipt, next } of turns) {
        thought = { text, calls };
        const reply = (await ask({ messages, fallback }, { id: 'task', choice: { fallback_model: 'spare' } }))
          .reply as Reply;
        expect(server.requests.at(-1)?.messages).toEqual(bare(messages));
        expect(reply).toMatchObject({ text, calls });
        if (next === 'repair') for (const call of reply.calls) call.arguments = '{}';
        if (next === 'trim') reply.calls.length = 1;
        messages = after(next === 'fold' ? [GOAL] : messages, reply, receipt);
        if (next === 'show') messages.push({ role: 'user', text: receipt, images: [IMAGE] });
        fallback = next === 'fall back';
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 15 });
  });

  test('gives malformed arguments as they came, and sends them back as an object', async () => {
    const calls = ['{"text":"a",}', '[{}]', ''].map((text) => ({ name: 'tap', arguments: text }));
    const { server, ask } = await rig(transport, { server: { brain: () => ({ calls }) } });
    const { reply } = await ask();
    expect(reply?.calls).toMatchObject(calls);
    await ask({ messages: after([GOAL], reply) }, { id: 'task-2' });
    const replayed = server.requests[1]?.messages[1] as Reply;
    expect(replayed.calls.map((call) => JSON.parse(call.arguments))).toEqual([
      { unparsed: '{"text":"a",}' },
      { unparsed: '[{}]' },
      {},
    ]);
  });

  test('goes on after an empty reply', async () => {
    const { ask } = await rig(transport, { server: { brain: () => ({}) } });
    const { reply } = await ask();
    expect(reply).toEqual({ role: 'assistant', text: '', calls: [] });
    expect((await ask({ messages: [...after([GOAL], reply), GOAL] })).fault).toBeUndefined();
  });

  test('sends the chosen model and effort', async () => {
    const { server, ask } = await rig(transport, {
      settings: { reasoning_effort: 'low', fallback_model: 'spare' },
    });
    await ask();
    const { meter } = await ask({ fallback: true }, { id: 'task', choice: { reasoning_effort: 'default' } });
    expect(server.requests.map(({ model, effort }) => [model, effort])).toEqual([
      ['big', 'low'],
      ['spare', undefined],
    ]);
    expect(meter.model).toBe('spare');
  });

  test('keys the cache by task, role and model, and names none of them', async () => {
    const { server, ask } = await rig(transport, { settings: { fallback_model: 'spare' } });
    await ask();
    await ask({ instructions: 'Another phase' });
    await ask({ role: 'checker' });
    await ask({ fallback: true });
    await ask({}, { id: 'task-2' });
    const keys = server.requests.map(({ cacheKey }) => cacheKey);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 4]);
    for (const { cacheKey, headers, body } of server.requests) {
      expect(cacheKey).toMatch(/^[\da-f]{32}$/);
      expect(headers).toMatchObject({ 'session-id': cacheKey, 'thread-id': cacheKey });
      expect(body + JSON.stringify(headers)).not.toContain('task-');
    }
  });

  test('keeps the id that it gave a request over HTTP', async () => {
    const { server, ask } = await rig(transport);
    const ids = [(await ask()).meter.request_id, (await ask()).meter.request_id];
    expect(ids).toEqual(server.requests.map(({ headers }) => headers['x-client-request-id']));
    expect(new Set(ids).size).toBe(transport === 'websocket' ? 1 : 2);
  });

  test('prices fresh, cached and output tokens', async () => {
    const prices = { big: { input: 2, cached_input: 0.5, output: 8 } };
    const { ask } = await rig(transport, { settings: { prices } });
    const messages: Message[] = [{ role: 'user', text: 'one row of the list\n'.repeat(400) }];
    const first = await ask({ messages });
    const { meter } = await ask({ messages: after(messages, first.reply) });
    const [input, cached, output] = [
      meter.input_tokens ?? NaN,
      meter.cached_tokens ?? NaN,
      meter.output_tokens ?? NaN,
    ];
    expect(cached).toBe(Math.floor((first.meter.input_tokens ?? NaN) / 128) * 128);
    expect(meter.cost).toBeCloseTo(((input - cached) * 2 + cached * 0.5 + output * 8) / 1e6, 12);
    expect((await ask({ messages }, { id: 'task-2' })).meter.cached_tokens).toBe(0);
  });

  test.each([
    [undefined, 2.5],
    [3, 3],
  ])('prices what is written to the cache, given a price of %s, at %s', async (given, price) => {
    const prices = { big: { input: 2, cached_input: 0, cache_write: given, output: 0 } };
    const { ask } = await rig(transport, { settings: { prices }, server: { cacheWrites: true } });
    const { meter } = await ask({ messages: [{ role: 'user', text: 'one row of the list\n'.repeat(400) }] });
    const [input, written] = [meter.input_tokens ?? NaN, meter.cache_write_tokens ?? NaN];
    expect(written).toBeGreaterThan(2000);
    expect(meter.cost).toBeCloseTo((written * price + (input - written) * 2) / 1e6, 12);
  });

  test('leaves usage and cost unknown when the provider does not say', async () => {
    const { ask } = await rig(transport, {
      server: { usage: false },
      settings: { prices: { big: { input: 1, output: 1 } } },
    });
    expect(await ask()).toMatchObject({
      reply: { calls: [{ name: 'tap' }] },
      meter: { input_tokens: null, cached_tokens: null, output_tokens: null, cost: null },
    });
  });

  describe('a probe', () => {
    const report = (answer: string) => () => ({ calls: [{ name: 'report', arguments: { answer } }] });
    const statesOf = async (given: Parameters<typeof rig>[1]) => {
      const { findings } = await (await rig(transport, given)).relay.probe(NEVER);
      return findings.map(({ about, state }) => `${about}: ${state}`).join(', ');
    };

    test('tries the transport, tool calls and images', async () => {
      expect(await statesOf({ server: { brain: report('Yellow') } })).toBe(
        'transport: ok, tool calls: ok, images: ok',
      );
    });

    test('notes a model that refuses images, or does not see them', async () => {
      for (const server of [{ brain: report('yellow'), images: false }, { brain: report('blue') }])
        expect(await statesOf({ server })).toBe('transport: ok, tool calls: ok, images: note');
    });

    test('finds a model that calls no tool, and a provider that counts nothing', async () => {
      expect(await statesOf({ server: { brain: () => ({ text: 'yellow' }), usage: false } })).toBe(
        'transport: ok, tool calls: problem, images: ok, usage: note',
      );
    });

    test('finds a misspelt fallback model', async () => {
      expect(
        await statesOf({
          server: { brain: report('yellow'), models: ['big'] },
          settings: { fallback_model: 'spre' },
        }),
      ).toBe('transport: ok, tool calls: ok, images: ok, tool calls: problem');
    });

    test('neither tries again nor waits out a rate limit', async () => {
      const { server, relay } = await rig(transport, { settings: { rate_limit_ms: 600_000 } });
      server.inject({ kind: 'status', status: 429 });
      for (const said of ['answered 429', 'rate limit holds'])
        expect((await relay.probe(NEVER)).findings).toEqual([
          { about: 'transport', state: 'problem', message: expect.stringContaining(said) },
        ]);
      expect(server.requests).toHaveLength(1);
    });
  });
});

describe.each(['responses', 'websocket'] as const)('reasoning over %s', (transport) => {
  test('is given back to the model that did it, and to no other', async () => {
    const { server, relay, ask } = await rig(transport, { settings: { fallback_model: 'spare' } });
    const messages = after([GOAL], (await ask()).reply);
    relay.release('task-1');
    await ask({ messages });
    await ask({ messages, fallback: true });
    expect(server.requests.map(({ body }) => body.includes('"encrypted_content"'))).toEqual([
      false,
      true,
      false,
    ]);
  });

  test('is not carried when it came as a bare id', async () => {
    const { server, ask } = await rig(transport);
    const output = [
      { type: 'reasoning', id: 'rs_1', summary: [] },
      { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'tap', arguments: '{}' },
    ];
    server.inject({ kind: 'events', events: [{ type: 'response.completed', response: { output } }] });
    const { reply } = await ask();
    expect(reply).toEqual({
      role: 'assistant',
      text: '',
      calls: [{ id: 'call_1', name: 'tap', arguments: '{}' }],
    });
    expect((await ask({ messages: after([GOAL], reply) })).fault).toBeUndefined();
  });
});

describe('a Chat server with habits of its own', () => {
  const part = (name: string | undefined, text: unknown, more = {}) => ({
    ...more,
    function: { name, arguments: text },
  });
  const chunks = (parts: object[]) => [
    ...parts.map((call) => ({ choices: [{ delta: { tool_calls: [call] } }] })),
    { choices: [{ finish_reason: 'stop' }] },
  ];
  const [zero, one] = [{ index: 0 }, { index: 1 }];

  test.each([
    [
      'no ids or indexes',
      [part('tap', '{"a"'), part(undefined, ':1}'), part('tap', ''), part(undefined, '{"a":2}')],
    ],
    [
      'one index for all',
      [part('tap', '{"a":1}', { ...zero, id: 'a' }), part('tap', '{"a":2}', { ...zero, id: 'b' })],
    ],
    [
      'one id and index for all',
      [part('tap', '{"a":1}', { ...zero, id: 'a' }), part('tap', '{"a":2}', { ...zero, id: 'a' })],
    ],
    [
      'calls interleaved by index',
      [
        part('tap', '{"a"', zero),
        part('tap', '{"a"', one),
        part(undefined, ':1}', zero),
        part(undefined, ':2}', one),
      ],
    ],
    [
      'calls interleaved by id',
      [
        part('tap', '{"a"', { id: 'a' }),
        part('tap', '{"a":2}', { id: 'b' }),
        part(undefined, ':1}', { id: 'a' }),
      ],
    ],
    [
      'the name in every chunk',
      [
        part('tap', '{"a"', zero),
        part('tap', ':1}', zero),
        part('tap', '', zero),
        part('tap', '{"a":2}', one),
      ],
    ],
    ['arguments as objects', [part('tap', { a: 1 }), part('tap', { a: 2 })]],
  ])('may send %s', async (_, parts) => {
    const { server, ask } = await rig('chat');
    server.inject({ kind: 'events', events: chunks(parts), times: 2 });
    let messages: Message[] = [GOAL];
    for (const _turn of [1, 2]) {
      const { reply } = await ask({ messages });
      expect(reply?.calls).toMatchObject([
        { name: 'tap', arguments: '{"a":1}' },
        { name: 'tap', arguments: '{"a":2}' },
      ]);
      messages = after(messages, reply);
    }
    // The server refuses an id that is missing or used twice.
    expect((await ask({ messages })).fault).toBeUndefined();
  });

  test.each([
    [
      [
        { prompt_tokens: 9, completion_tokens: 1 },
        { prompt_tokens: 9, completion_tokens: 4 },
      ],
      [9, null, 4],
    ],
    [[{ prompt_tokens: 0, completion_tokens: 0 }], [null, null, null]],
    [[{ prompt_tokens: 9, completion_tokens: 'many', prompt_tokens_details: null }], [9, null, null]],
  ])('may report usage as %j', async (usages, expected) => {
    const { server, ask } = await rig('chat');
    server.inject({ kind: 'events', events: [...chunks([]), ...usages.map((usage) => ({ usage }))] });
    const { meter } = await ask();
    expect([meter.input_tokens, meter.cached_tokens, meter.output_tokens]).toEqual(expected);
  });
});
