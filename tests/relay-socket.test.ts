import { afterEach, describe, expect, test } from '@jest/globals';
import type { Message, ModelRequest } from '#contracts';
import type { Fault, ModelServer } from './support/model-server/index.ts';
import { after, closeAll, GOAL, rig, TAP, TASK, TOOLS } from './support/model-server/relay-rig.ts';
import { until } from './support/until.ts';

afterEach(closeAll);

/** Waits until just these of the sockets so far are open. */
const onlyOpen = (server: ModelServer, ...open: boolean[]) =>
  until(
    `the sockets ${String(open)}`,
    () => String(server.sockets.map((socket) => socket.readyState === socket.OPEN)) === String(open),
  );

async function begun(given?: Parameters<typeof rig>[1]) {
  const parts = await rig('websocket', given);
  return { ...parts, messages: after([GOAL], (await parts.ask()).reply) };
}

describe('a conversation on a WebSocket', () => {
  test('sends only what is new, for 200 turns on one connection', async () => {
    const { server, ask, ...first } = await begun();
    let { messages } = first;
    const sizes = new Set<number>();
    for (let turn = 1; turn < 200; turn++) {
      const { reply, meter } = await ask({ messages });
      expect(meter.incremental).toBe(true);
      sizes.add(meter.sent_bytes);
      messages = after(messages, reply);
    }
    expect(sizes.size).toBe(1);
    expect(server.sockets).toHaveLength(1);
    expect(server.requests.at(-1)?.messages).toHaveLength(399);
  });

  test.each<[string, (messages: Message[]) => Partial<ModelRequest>]>([
    [
      'an earlier message changed',
      ([, ...rest]) => ({ messages: [{ role: 'user', text: 'Turn on dark mode.' }, ...rest] }),
    ],
    ['the reply was left out', () => ({ messages: [GOAL, GOAL, GOAL, GOAL] })],
    ['nothing was added', () => ({ messages: [GOAL] })],
    ['the instructions changed', (messages) => ({ messages, instructions: 'Plan first.' })],
    ['the tools changed', (messages) => ({ messages, tools: TOOLS.slice(0, 1) })],
  ])('is sent whole when %s', async (_, change) => {
    const { server, ask, messages } = await begun();
    expect(await ask(change(messages))).toMatchObject({ reply: {}, meter: { incremental: false, tries: 1 } });
    expect(server.requests[1]?.body).not.toContain('previous_response_id');
    expect(server.sockets).toHaveLength(1);
  });

  const old = { code: 'websocket_connection_limit_reached', message: 'Create a new websocket connection' };
  test.each<Fault>([{ kind: 'forget' }, { kind: 'status', status: 400, body: { error: old } }])(
    'is sent whole at once, with no retry spent, after %j',
    async (fault) => {
      const { server, ask, messages } = await begun({ settings: { retries: 0, retry_ms: 600_000 } });
      server.inject(fault);
      const { reply, meter } = await ask({ messages });
      expect(meter).toMatchObject({ tries: 2, incremental: false });
      expect((await ask({ messages: after(messages, reply) })).meter.incremental).toBe(true);
    },
  );

  test('is recovered in that way only once a request', async () => {
    const { server, ask, messages } = await begun({ settings: { retries: 0 } });
    server.inject({
      kind: 'status',
      status: 400,
      body: { error: { code: 'previous_response_not_found' } },
      times: 9,
    });
    expect(await ask({ messages })).toMatchObject({ fault: { kind: 'exhausted' }, meter: { tries: 2 } });
  });

  test('goes on when the server has closed the idle socket', async () => {
    const { server, ask, messages } = await begun({ settings: { retries: 0 } });
    server.sockets[0]?.terminate();
    expect(await ask({ messages })).toMatchObject({ reply: {}, meter: { incremental: false } });
  });

  test('is sent whole on a new socket after a drop', async () => {
    const { server, ask, messages } = await begun();
    server.inject({ kind: 'drop' });
    expect(await ask({ messages })).toMatchObject({ reply: {}, meter: { incremental: false, tries: 2 } });
    expect(server.sockets).toHaveLength(2);
  });

  test('never shares its socket with a request in flight', async () => {
    const { server, ask, messages } = await begun({
      server: {
        async brain({ instructions }) {
          if (instructions.length === 1) await until('both requests', () => server.requests.length === 3);
          return { text: instructions, calls: [TAP] };
        },
      },
    });
    const answers = await Promise.all(['a', 'b'].map((instructions) => ask({ messages, instructions })));
    expect(answers.map(({ reply }) => reply?.text)).toEqual(['a', 'b']);
    await until(
      'one to be kept',
      () => server.sockets.filter((socket) => socket.readyState === socket.OPEN).length === 1,
    );
  });
});

describe('sockets', () => {
  test('are closed with their task, and with the relay', async () => {
    const { server, relay, ask } = await begun();
    await ask({ role: 'checker' });
    await ask({}, { id: 'task-2' });
    relay.release(TASK.id);
    expect(await onlyOpen(server, false, false, true)).toBe(true);
    relay.close();
    expect(await onlyOpen(server, false, false, false)).toBe(true);
  });

  test('are closed when idle', async () => {
    const { server } = await begun({ options: { sockets: { idleMs: 20 } } });
    expect(await onlyOpen(server, false)).toBe(true);
  });

  test('are replaced when old', async () => {
    const { server, ask, messages } = await begun({ options: { sockets: { ageMs: 0 } } });
    expect((await ask({ messages })).meter).toMatchObject({ incremental: false, tries: 1 });
    expect(await onlyOpen(server, false, true)).toBe(true);
  });

  test('are kept up to a number, the longest unused going first', async () => {
    const { server, ask } = await rig('websocket', { options: { sockets: { kept: 2 } } });
    for (const id of ['a', 'b', 'a', 'c']) await ask({}, { id });
    expect(await onlyOpen(server, true, false, true)).toBe(true);
  });
});

describe('an upgrade', () => {
  test('that is refused gives the remedy, and no other transport is tried', async () => {
    const { server, ask } = await rig('websocket', { server: { websocket: false } });
    expect(await ask()).toMatchObject({
      fault: { kind: 'refused', message: expect.stringMatching(/"responses" or "chat".*404/) },
      meter: { transport: 'websocket', tries: 1, sent_bytes: 0 },
    });
    expect(server.requests).toEqual([]);
  });

  test.each([200, 426, 501])('that is answered %i is refused', async (status) => {
    const { server, ask } = await rig('websocket');
    server.inject({ kind: 'status', status, body: 'Hello', at: 'upgrade' });
    expect((await ask()).fault).toEqual({
      kind: 'refused',
      message: expect.stringContaining('TAPFARM_MODEL_TRANSPORT'),
    });
  });

  test('is tried again after a 503, and as a 429 says', async () => {
    const told: number[] = [];
    const { server, ask } = await rig('websocket', {
      settings: { rate_limit_ms: 600_000 },
      options: { onBackOff: (time) => told.push(time) },
    });
    server.inject({ kind: 'status', status: 503, at: 'upgrade' });
    server.inject({
      kind: 'status',
      status: 429,
      at: 'upgrade',
      headers: { 'retry-after': new Date().toUTCString() },
    });
    expect(await ask()).toMatchObject({ reply: {}, meter: { tries: 3 } });
    expect(told).toHaveLength(1);
  });
});
