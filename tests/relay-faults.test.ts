import { afterEach, describe, expect, test } from '@jest/globals';
import { MAX_SMALL_ARGUMENTS, type Message, ModelAnswer } from '#contracts';
import type { Fault } from './support/model-server/index.ts';
import {
  closeAll,
  GOAL,
  IMAGE,
  KEY,
  rig,
  serve,
  TAP,
  TASK,
  TRANSPORTS,
} from './support/model-server/relay-rig.ts';
import { until } from './support/until.ts';

afterEach(closeAll);

const SHOWN: Message[] = [{ ...GOAL, images: [IMAGE] }];
const error = (message: string, more = {}) => ({ error: { message, ...more } });

const REFUSALS: [kind: string, from: string, status: number, body?: object | string][] = [
  ['refused', 'a bad request', 400],
  ['refused', 'a ban', 403, '<h1>Forbidden</h1>'],
  ['refused', 'a spent quota', 429, error('You exceeded your current quota', { type: 'insufficient_quota' })],
  ['refused', 'a spending limit', 429, error('Limit reached', { code: 'project_spend_limit_exceeded' })],
  ['no_images', 'Ollama', 500, { error: 'this model is missing data required for image input' }],
  [
    'no_images',
    'Ollama',
    400,
    error('Multimodal data provided, but model does not support multimodal requests.'),
  ],
  ['no_images', 'vLLM', 400, { object: 'error', message: 'opt-125m is not a multimodal model', code: 400 }],
  ['no_images', 'vLLM', 400, error('At most 0 image(s) may be provided in one request.')],
  [
    'no_images',
    'llama.cpp',
    500,
    error('image input is not supported - hint: if this is unexpected, you may need to provide the mmproj'),
  ],
  [
    'too_long',
    'OpenAI',
    429,
    error(
      'Request too large for big on tokens per min (TPM): Limit 30000, Requested 38324. The input or output tokens must be reduced in order to run successfully.',
    ),
  ],
  ['too_long', 'Ollama', 400, error('prompt too long; exceeded max context length by 4021 tokens')],
  [
    'too_long',
    'vLLM',
    400,
    error('The decoder prompt (length 8357) is longer than the maximum model length of 8192.'),
  ],
  [
    'too_long',
    'llama.cpp',
    400,
    error('request (8293 tokens) exceeds the available context size (8192 tokens), try increasing it'),
  ],
  ['too_long', 'a gateway', 413, 'Request Entity Too Large'],
];

describe.each(TRANSPORTS)('over %s', (transport) => {
  describe('a passing fault', () => {
    test.each<Fault>([
      { kind: 'status', status: 500 },
      { kind: 'status', status: 502, body: '<html>Bad Gateway</html>' },
      { kind: 'status', status: 408 },
      { kind: 'status', status: 429 },
      { kind: 'drop' },
      { kind: 'drop', politely: true },
      { kind: 'events', events: [{ type: 'error', error: { message: 'Oops', type: 'server_error' } }] },
      { kind: 'events', events: [{ type: 7, choices: 'none' }] },
    ])('is tried five more times, in one layer: %j', async (fault) => {
      const { server, ask } = await rig(transport);
      server.inject({ ...fault, times: 11 });
      const failed = ModelAnswer.parse(await ask());
      expect(failed).toEqual({
        fault: { kind: 'exhausted', message: expect.stringMatching(/^6 tries failed\. /) },
        meter: expect.objectContaining({
          tries: 6,
          sent_bytes: 6 * Buffer.byteLength(server.requests[0]?.body ?? ''),
          input_tokens: null,
        }),
      });
      expect(server.requests).toHaveLength(6);
      expect(await ask()).toMatchObject({
        reply: { calls: [{ arguments: JSON.stringify(TAP.arguments) }] },
        meter: { tries: 6 },
      });
    });

    test('is tried again only after retry_ms', async () => {
      const { server, ask } = await rig(transport, { settings: { retry_ms: 150 } });
      server.inject({ kind: 'status', status: 503 });
      expect((await ask()).meter.duration_ms).toBeGreaterThanOrEqual(145);
    });

    test('may be a request that outlasts its time', async () => {
      const { server, ask } = await rig(transport, { settings: { request_ms: 100, retries: 1 } });
      server.inject({ kind: 'hang', times: 2 });
      expect((await ask()).fault).toEqual({
        kind: 'exhausted',
        message: '2 tries failed. The reply did not end within 0.1 s',
      });
      await until('both to be given up', () => server.requests.every(({ signal }) => signal.aborted));
    });

    test('may be a server that is down', async () => {
      const { server, ask } = await rig(transport, { settings: { retries: 1 } });
      await server.close();
      expect((await ask()).fault).toEqual({
        kind: 'exhausted',
        message: expect.stringContaining('ECONNREFUSED'),
      });
    });
  });

  describe('a 429', () => {
    test.each([
      [{ headers: { 'retry-after-ms': '1500', 'retry-after': '2' } }, 1500],
      [{ headers: { 'Retry-After': '7' } }, 7000],
      [{ headers: { 'retry-after': 'soon' } }, 60_000],
      [{ headers: { 'retry-after': '86400' } }, 600_000],
      [{ body: error('Rate limit reached. Please try again in 1m2.5s. Visit') }, 62_500],
      [{ body: error('Rate limit reached. Please try again in 820ms.') }, 820],
      [{}, 60_000],
    ])('with %j is announced as a wait of %i ms', async (more, wait) => {
      const told: number[] = [];
      const { server, ask } = await rig(transport, {
        settings: { rate_limit_ms: undefined, retries: 0 },
        options: { onBackOff: (time) => told.push(time - wait) },
      });
      server.inject({ kind: 'status', status: 429, ...more });
      const before = Date.now();
      await ask();
      expect(told).toHaveLength(1);
      expect(told[0]).toBeGreaterThanOrEqual(before);
      expect(told[0]).toBeLessThanOrEqual(Date.now());
    });

    test('holds back every caller', async () => {
      const arrivals: number[] = [];
      let heldUntil = 0;
      let other: Promise<ModelAnswer> | undefined;
      const { server, ask } = await rig(transport, {
        server: { brain: () => (arrivals.push(Date.now()), { calls: [TAP] }) },
        options: {
          onBackOff(time) {
            heldUntil = time;
            other = ask({}, { id: 'task-2' });
            throw new Error('A listener that fails stops nothing');
          },
        },
      });
      server.inject({ kind: 'status', status: 429, headers: { 'retry-after': '0.2' } });
      expect([(await ask()).meter.tries, (await other)?.meter.tries]).toEqual([2, 1]);
      expect(arrivals.map((time) => time >= heldUntil)).toEqual([true, true]);
    });

    test('met elsewhere holds this relay too, and is not announced again', async () => {
      const told: number[] = [];
      const { relay, ask } = await rig(transport, {
        server: { brain: () => ({ text: String(Date.now()) }) },
        options: { onBackOff: (time) => told.push(time) },
      });
      const time = Date.now() + 200;
      relay.backOff(time);
      relay.backOff(time - 200);
      expect(Number((await ask()).reply?.text)).toBeGreaterThanOrEqual(time);
      expect(told).toEqual([]);
    });
  });

  describe('a refusal', () => {
    test.each(REFUSALS)('is %s at once, from %s (%i)', async (...[kind, , status, body]) => {
      const { server, ask } = await rig(transport);
      server.inject({ kind: 'status', status, body });
      expect(await ask({ messages: SHOWN })).toMatchObject({ fault: { kind }, meter: { tries: 1 } });
    });

    test.each([
      ['refused', { models: ['small'] }],
      ['no_images', { images: false }],
      ['too_long', { contextWindow: 20 }],
    ])('is %s at once, from a model with %j', async (kind, server) => {
      const { ask } = await rig(transport, { server });
      expect(await ask({ messages: SHOWN })).toMatchObject({ fault: { kind }, meter: { tries: 1 } });
    });

    test('is not blamed on images that were not sent', async () => {
      const { server, ask } = await rig(transport);
      server.inject({ kind: 'status', status: 400, body: error('x is not a multimodal model') });
      expect((await ask()).fault?.kind).toBe('refused');
    });

    test('of images needs no request when they are switched off', async () => {
      const { ask } = await rig(transport, { settings: { images: false } });
      expect(await ask({ messages: SHOWN })).toMatchObject({
        fault: { kind: 'no_images' },
        meter: { tries: 0 },
      });
    });

    test('of a wrong key does not repeat it', async () => {
      const { ask } = await rig(transport, { server: { key: 'another' } });
      expect(await ask()).toMatchObject({
        fault: { kind: 'refused', message: 'The provider answered 401: Incorrect API key provided: [key].' },
        meter: { tries: 1 },
      });
    });

    test('is told in one short line, with no part of the key', async () => {
      const { server, ask } = await rig(transport);
      for (const body of [
        `Bad key\n\u001B[2J sk-test-****d6 ${'x'.repeat(9000)}`,
        `${'. '.repeat(280)}${KEY}`,
      ]) {
        server.inject({ kind: 'status', status: 403, body });
        const { fault } = await ask();
        expect(fault?.message).toMatch(/^\P{Cc}{100,600}$/u);
        expect(fault?.message).not.toContain('sk-');
      }
    });

    test('is what a redirect gets, and nothing follows it', async () => {
      const elsewhere = await serve({ key: undefined });
      const { server, ask } = await rig(transport);
      server.inject({
        kind: 'redirect',
        to: `${elsewhere.url}/${transport === 'chat' ? 'chat/completions' : 'responses'}`,
      });
      expect((await ask()).fault).toEqual({
        kind: 'refused',
        message: expect.stringContaining('never follows a redirect'),
      });
      expect([...elsewhere.requests, ...elsewhere.sockets]).toEqual([]);
    });
  });

  describe('a reply that is cut off', () => {
    test.each([{ calls: [TAP, TAP] }, { text: 'Half of this' }])(
      'is never given, but is metered: %j',
      async (thought) => {
        const { server, ask } = await rig(transport, {
          server: { brain: () => ({ ...thought, cutOff: true }) },
        });
        expect(await ask()).toEqual({
          fault: { kind: 'cut_off', message: expect.stringMatching(/length|max_output_tokens/) },
          meter: expect.objectContaining({ tries: 1, input_tokens: server.requests[0]?.inputTokens }),
        });
      },
    );

    test.each([
      ['tap', 'The arguments of tap passed 16,384 characters'],
      ['note', 'The reply passed 500,000 characters'],
    ])('may be endless arguments of %s, whose stream is closed', async (tool, message) => {
      const { server, ask } = await rig(transport);
      server.inject({ kind: 'endless', tool });
      expect(await ask()).toEqual({
        fault: { kind: 'cut_off', message },
        meter: expect.objectContaining({ tries: 1 }),
      });
      await until('the stream to be closed', () => server.requests[0]?.signal.aborted);
      expect((await ask()).reply?.calls).toHaveLength(1);
    });

    test.each([
      ['tap', MAX_SMALL_ARGUMENTS, 2, undefined],
      ['tap', MAX_SMALL_ARGUMENTS + 1, 1, 'cut_off'],
      ['note', MAX_SMALL_ARGUMENTS + 1, 1, undefined],
      ['tap', 1, 129, 'cut_off'],
    ])('is judged call by call: %s of %i characters, %i times', async (name, length, count, kind) => {
      const calls = Array.from({ length: count }, () => ({
        name,
        arguments: 'a b '.repeat(length).slice(0, length),
      }));
      const { ask } = await rig(transport, { server: { brain: () => ({ calls }) } });
      expect((await ask()).fault?.kind).toBe(kind);
    });

    test('may be one event of more bytes than any reply has', async () => {
      const { server, ask } = await rig(transport);
      server.inject({ kind: 'events', events: [{ type: 'padding', padding: 'x'.repeat(65 * 2 ** 20) }] });
      expect((await ask()).fault).toEqual({ kind: 'cut_off', message: 'The reply passed 67,108,864 bytes' });
    });
  });

  describe('an interruption', () => {
    const INTERRUPTED = { fault: { kind: 'interrupted' } };

    test.each(['signal', 'release', 'close'])('by %s ends the wait for a reply', async (way) => {
      const { server, relay, ask } = await rig(transport);
      server.inject({ kind: 'hang' });
      const controller = new AbortController();
      const answer = ask({}, TASK, controller.signal);
      const seen = await until('the request', () => server.requests[0]);
      if (way === 'signal') controller.abort();
      else if (way === 'release') relay.release(TASK.id);
      else relay.close();
      expect(await answer).toMatchObject({ ...INTERRUPTED, meter: { tries: 1 } });
      await until('the provider to be left', () => seen.signal.aborted);
      expect((await ask()).fault?.kind).toBe(way === 'close' ? 'interrupted' : undefined);
    });

    test.each([500, 429])('ends the wait after a %i', async (status) => {
      const { server, relay, ask } = await rig(transport, {
        settings: { retry_ms: 600_000, rate_limit_ms: 600_000 },
      });
      server.inject({ kind: 'status', status });
      const controller = new AbortController();
      const answer = ask({}, TASK, controller.signal);
      await until('the request', () => server.requests[0]);
      // Nothing tells of the wait after a 500, but it has begun once a later request has had its reply.
      await (status === 429 ? until('the hold', () => relay.heldMs > 0) : ask({}, { id: 'task-2' }));
      controller.abort();
      expect(await answer).toMatchObject({ ...INTERRUPTED, meter: { tries: 1 } });
    });

    test('that came first sends nothing', async () => {
      const { ask } = await rig(transport);
      expect(await ask({}, TASK, AbortSignal.abort())).toMatchObject({
        ...INTERRUPTED,
        meter: { tries: 0, sent_bytes: 0 },
      });
    });
  });
});

test.each(['chat', 'responses'] as const)(
  'a web page in place of a %s stream is refused',
  async (transport) => {
    const { server, ask } = await rig(transport);
    server.inject({
      kind: 'status',
      status: 200,
      headers: { 'content-type': 'text/html' },
      body: '<h1>Hello</h1>',
    });
    expect((await ask()).fault).toEqual({ kind: 'refused', message: expect.stringContaining('/v1') });
  },
);

test.each(['responses', 'websocket'] as const)(
  'a response over %s that fails is sorted by its code, and metered',
  async (transport) => {
    const { server, ask } = await rig(transport);
    for (const code of ['server_error', 'rate_limit_exceeded', 'invalid_prompt']) {
      const response = { error: { code, message: 'No' }, usage: { input_tokens: 10, output_tokens: 1 } };
      server.inject({ kind: 'events', events: [{ type: 'response.failed', response }] });
    }
    expect(await ask()).toMatchObject({
      fault: { kind: 'refused' },
      meter: { tries: 3, input_tokens: 30, cached_tokens: null },
    });
  },
);
