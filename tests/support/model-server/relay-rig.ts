// What the relay's own tests share.
import sharp from 'sharp';
import type { Message, ModelRequest, ModelSettings, ModelTransport, Reply, Tool } from '#contracts';
import { Relay, type RelayOptions } from '#relay';
import { type ModelServerOptions, startModelServer } from './index.ts';

// A developer's own proxy has no part in these tests.
process.env.no_proxy = '*';

export const TRANSPORTS = ['chat', 'responses', 'websocket'] as const;
export const KEY = 'sk-test-4f9a1c77e0b2d6';
export const TASK = { id: 'task-1' };
export const NEVER = new AbortController().signal;
export const IMAGE = (
  await sharp({ create: { width: 64, height: 64, channels: 3, background: 'red' } })
    .jpeg()
    .toBuffer()
).toString('base64');

const tool = (name: string, small: boolean): Tool => ({
  name,
  description: `Does a ${name}`,
  parameters: {
    type: 'object',
    properties: { text: { type: 'string' } },
    required: ['text'],
    additionalProperties: false,
  },
  small,
});
export const TOOLS = [tool('tap', true), tool('note', false)];
export const TAP = { name: 'tap', arguments: { text: '深色模式 🌙' } };
export const GOAL = { role: 'user', text: 'Turn on dark mode' } satisfies Message;

export function requestOf(more: Partial<ModelRequest> = {}): ModelRequest {
  return {
    role: 'pilot',
    fallback: false,
    instructions: 'Drive the phone.',
    tools: TOOLS,
    messages: [GOAL],
    place: '1',
    shared: 0,
    append_only: null,
    ...more,
  };
}

/** The conversation after a reply and its receipts, copied as if it had crossed the network. */
export function after(messages: Message[], reply: Reply | undefined, receipt = 'done'): Message[] {
  if (!reply) throw new Error('There was no reply.');
  const receipts = reply.calls.map(({ id }) => ({ role: 'tool', call_id: id, text: receipt }));
  return JSON.parse(JSON.stringify([...messages, reply, ...receipts]));
}

const opened: { close(): unknown; violations?: string[] }[] = [];

export async function serve(options: Partial<ModelServerOptions> = {}) {
  const server = await startModelServer({ brain: () => ({ calls: [TAP] }), key: KEY, ...options });
  opened.push(server);
  return server;
}

export async function rig(
  transport: ModelTransport,
  given: {
    server?: Partial<ModelServerOptions>;
    settings?: Partial<ModelSettings>;
    options?: RelayOptions;
  } = {},
) {
  const server = await serve(given.server);
  const settings = {
    model: 'big',
    base_url: server.url,
    api_key: KEY,
    transport,
    retry_ms: 1,
    rate_limit_ms: 1,
  };
  const relay = new Relay({ ...settings, ...given.settings }, given.options);
  opened.push(relay);
  const ask = (more?: Partial<ModelRequest>, task: Parameters<Relay['ask']>[1] = TASK, signal = NEVER) =>
    relay.ask(requestOf(more), task, signal);
  return { server, relay, ask };
}

/** Fails the test if any server saw a malformed request. */
export async function closeAll() {
  const all = opened.splice(0).reverse();
  for (const each of all) await each.close();
  const violations = all.flatMap((each) => each.violations ?? []);
  if (violations.length > 0) throw new Error(violations.join('\n'));
}
