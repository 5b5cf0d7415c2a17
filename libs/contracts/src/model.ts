import { z } from 'zod';
import { Id, label, Milliseconds, strict, text, Time, word } from './primitives.ts';

// What the autopilot and the relay say to each other, whichever way the relay reaches the model.

export const ModelRole = z.enum(['pilot', 'checker', 'summary']);
export type ModelRole = z.infer<typeof ModelRole>;

export const ModelTransport = word(['websocket', 'responses', 'chat']);
export type ModelTransport = z.infer<typeof ModelTransport>;

const roleChoice = {
  model: label(200).describe("The model's name at its provider"),
  reasoning_effort: word(['default', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']).describe(
    'With "default", or if it is not set, none is sent',
  ),
  fallback_model: label(200).describe('Takes a step that the first cannot; the same model by default'),
};
const RoleChoice = strict(roleChoice).partial();

/** A task's choice outranks the farm's, and within each, a role's outranks the general one. */
export const ModelChoice = strict({
  ...roleChoice,
  roles: strict({ pilot: RoleChoice, checker: RoleChoice, summary: RoleChoice })
    .partial()
    .describe('For each role, its own model, reasoning_effort and fallback_model'),
}).partial();
export type ModelChoice = z.infer<typeof ModelChoice>;

const Price = strict({
  input: z.number().min(0),
  cached_input: z.number().min(0).optional(),
  cache_write: z.number().min(0).optional(),
  output: z.number().min(0),
});

export const ModelSettings = strict({
  ...ModelChoice.shape,
  model: roleChoice.model,
  base_url: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .optional()
    .describe("The provider's address; OpenAI's by default"),
  api_key: z
    .string()
    .regex(/^[\x21-\x7E]{1,2000}$/, 'A key is ASCII, with no spaces')
    .optional()
    .describe('None by default, which a local server may allow'),
  transport: ModelTransport.optional().describe(
    "By default websocket for OpenAI's own address, and chat for any other",
  ),
  images: z
    .boolean()
    .optional()
    .describe('By default they are tried. Set false for a model that ignores them without an error'),
  context_window: z
    .int()
    .min(4000)
    .optional()
    .describe(
      'In tokens; by default learnt from the first refusal. Set it for a server that cuts long prompts silently, as Ollama does',
    ),
  request_ms: Milliseconds.min(100).optional().describe('One request; 300 s by default'),
  retries: z.int().min(0).max(10).optional().describe('Further tries of a request; 5 by default'),
  retry_ms: Milliseconds.optional().describe('Between tries; 10 s by default'),
  rate_limit_ms: Milliseconds.optional().describe('After a 429 that names no time; 60 s by default'),
  prices: z
    .record(label(200), Price)
    .optional()
    .describe('For each model, the price of a million tokens of input, cached_input, cache_write and output'),
}).meta({ id: 'ModelSettings' });
export type ModelSettings = z.infer<typeof ModelSettings>;

export const ModelView = z.object({
  settings: z.object(ModelSettings.shape).omit({ api_key: true }).nullable(),
  has_key: z.boolean(),
  source: z.enum(['stored', 'environment']).nullable(),
});
export type ModelView = z.infer<typeof ModelView>;

export const NO_MODEL =
  'Steps in words need a model. Set OPENAI_API_KEY and OPENAI_MODEL, and OPENAI_BASE_URL for a provider other than OpenAI';

export const ToolCall = z.object({ id: z.string(), name: z.string(), arguments: z.string() });
export type ToolCall = z.infer<typeof ToolCall>;

export const Reply = z.object({
  role: z.literal('assistant'),
  text: z.string(),
  calls: z.array(ToolCall),
  carried: z
    .object({ model: z.string(), items: z.array(z.unknown()) })
    .optional()
    .describe("The provider's own output items, which only that model is given back"),
});
export type Reply = z.infer<typeof Reply>;

export const Message = z.discriminatedUnion('role', [
  z.object({
    role: z.literal('user'),
    text: z.string(),
    images: z.array(z.string()).optional().describe('JPEGs, in base64'),
  }),
  Reply,
  z.object({ role: z.literal('tool'), call_id: z.string(), text: z.string() }),
]);
export type Message = z.infer<typeof Message>;

/** A small action's arguments past this mean that the model is running away. */
export const MAX_SMALL_ARGUMENTS = 16_384;

export const Tool = z.object({
  name: z.string(),
  description: z.string(),
  parameters: z.record(z.string(), z.unknown()).describe('A JSON Schema that is valid in strict mode'),
  small: z.boolean(),
});
export type Tool = z.infer<typeof Tool>;

export const ModelRequest = z.object({
  role: ModelRole,
  fallback: z.boolean().describe("Use the role's fallback model, if it has one"),
  instructions: z.string(),
  tools: z.array(Tool).describe('If there are any, a call is required'),
  messages: z.array(Message),
  place: text(200).describe('The step that it is for'),
  shared: z.int().min(0).describe("How many of the first messages were in this role's last request"),
  append_only: z
    .boolean()
    .nullable()
    .describe('Whether it only adds to that request; null if there was none'),
});
export type ModelRequest = z.infer<typeof ModelRequest>;

export const Meter = z.object({
  model: z.string(),
  transport: z.enum(['websocket', 'responses', 'chat']),
  input_tokens: z.int().nullable().describe('Null where the provider did not say'),
  cached_tokens: z.int().nullable(),
  cache_write_tokens: z
    .int()
    .optional()
    .describe("Those of the input that went into the provider's cache, if it says so"),
  output_tokens: z.int().nullable(),
  cost: z.number().nullable(),
  duration_ms: z.int(),
  sent_bytes: z.int(),
  received_bytes: z.int(),
  tries: z.int(),
  held_ms: z.int().optional().describe("How much of its time it waited for the provider's rate limit"),
  incremental: z.boolean().describe('Only the new messages were sent'),
  request_id: z.string().optional().describe("The last try's X-Client-Request-Id. A WebSocket has none"),
});
export type Meter = z.infer<typeof Meter>;

/** The reason of a running task for as long as that is so. */
export const HELD_BY_RATE_LIMIT = "It is waiting for the model's rate limit to pass";

export const ModelFault = z.object({
  kind: z
    .enum(['refused', 'exhausted', 'cut_off', 'no_images', 'too_long', 'interrupted'])
    .describe(
      'refused: a bad key, request or transport. exhausted: every retry failed. cut_off: no part of the reply may be used',
    ),
  message: z.string(),
});
export type ModelFault = z.infer<typeof ModelFault>;

/** It has a reply or a fault, and never both. */
export const ModelAnswer = z.object({ reply: Reply.optional(), fault: ModelFault.optional(), meter: Meter });
export type ModelAnswer = z.infer<typeof ModelAnswer>;

/** What the autopilot needs to know of the model before it asks. */
export type ModelTraits = Pick<ModelSettings, 'images' | 'context_window'>;

export const Probe = z.object({
  findings: z.array(
    z.object({ about: z.string(), state: z.enum(['ok', 'note', 'problem']), message: z.string() }),
  ),
});
export type Probe = z.infer<typeof Probe>;

export const ModelCall = z.object({
  attempt_id: Id.optional(),
  number: z.int(),
  role: ModelRole,
  place: z.string(),
  at: Time,
  append_only: z.boolean().nullable(),
  instructions: z.string().optional().describe('Given when the request does not only add to the last'),
  prompt: z
    .array(
      z.object({
        role: z.string(),
        text: z.string(),
        calls: z.array(ToolCall).optional(),
        images: z.array(z.string()).optional(),
      }),
    )
    .describe(
      "The messages that the role's last request lacked, as the model got them. Each image is a URL or a file",
    ),
  reply: Reply.omit({ carried: true }).optional(),
  fault: ModelFault.optional(),
  meter: Meter,
});
export type ModelCall = z.infer<typeof ModelCall>;

/** A request and its answer as the trace keeps them. `keepImage` stores a JPEG, and gives where it is. */
export async function recordOf(
  { role, place, append_only: appendOnly, instructions, messages, shared }: ModelRequest,
  { reply, fault, meter }: ModelAnswer,
  keepImage: (base64: string) => Promise<string>,
): Promise<Omit<ModelCall, 'number'>> {
  const prompt = await Promise.all(
    messages.slice(shared).map(async (message) => ({
      role: message.role,
      text: message.text,
      calls: message.role === 'assistant' ? message.calls : undefined,
      images:
        message.role === 'user' && message.images
          ? await Promise.all(message.images.map(keepImage))
          : undefined,
    })),
  );
  return {
    role,
    place,
    at: new Date(Date.now() - meter.duration_ms).toISOString(),
    append_only: appendOnly,
    instructions: appendOnly ? undefined : instructions,
    prompt,
    reply: reply && { role: reply.role, text: reply.text, calls: reply.calls },
    fault,
    meter,
  };
}

export const Usage = z.object({
  requests: z.int(),
  unmetered: z.int().describe('Requests whose usage is unknown, and is in none of the sums'),
  input_tokens: z.int().nullable(),
  cached_tokens: z.int().nullable(),
  output_tokens: z.int().nullable(),
  cache_rate: z.number().nullable().describe('Cached over input tokens, of the requests that gave both'),
  cost: z.number().nullable(),
  held_ms: Meter.shape.held_ms,
});
export type Usage = z.infer<typeof Usage>;

export function usageOf(meters: Meter[]): Usage {
  const sum = (
    of: Meter[],
    key: 'input_tokens' | 'cached_tokens' | 'output_tokens' | 'cost',
  ): number | null =>
    of.reduce<number | null>(
      (total, meter) => (meter[key] === null ? total : (total ?? 0) + meter[key]),
      null,
    );
  const cacheable = meters.filter(
    ({ input_tokens: input, cached_tokens: cached }) => input !== null && cached !== null,
  );
  const input = sum(cacheable, 'input_tokens');
  return {
    requests: meters.length,
    unmetered: meters.filter((meter) => meter.input_tokens === null).length,
    input_tokens: sum(meters, 'input_tokens'),
    cached_tokens: sum(meters, 'cached_tokens'),
    output_tokens: sum(meters, 'output_tokens'),
    cache_rate: input ? (sum(cacheable, 'cached_tokens') ?? 0) / input : null,
    cost: sum(meters, 'cost'),
    held_ms: meters.reduce((total, { held_ms: held = 0 }) => total + held, 0) || undefined,
  };
}

export function describeUsage({
  requests,
  unmetered,
  input_tokens: input,
  output_tokens: output,
  cache_rate: rate,
  cost,
  held_ms: held,
}: Usage): string {
  const parts = [
    `${requests} model ${requests === 1 ? 'call' : 'calls'}`,
    input === null ? 'tokens unknown' : `${(input + (output ?? 0)).toLocaleString('en')} tokens`,
    input !== null && unmetered > 0 && `${unmetered} not metered`,
    rate !== null && `${Math.round(rate * 100)}% cached`,
    cost !== null && `cost ${cost.toFixed(4)}`,
    held !== undefined && `held ${Math.ceil(held / 1000)} s by the rate limit`,
  ];
  return parts.filter(Boolean).join(', ');
}
