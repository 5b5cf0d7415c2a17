import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';
import type { Message, ModelTransport, ToolCall } from '#contracts';

export interface SeenTool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

/** A request, whichever API it came by. */
export interface Prompt {
  model: string;
  instructions: string;
  tools: SeenTool[];
  /** The whole conversation, even if only its end was sent. */
  messages: Message[];
  effort?: string;
  cacheKey?: string;
}

export interface Seen extends Prompt {
  transport: ModelTransport;
  headers: IncomingHttpHeaders;
  /** As it was received. */
  body: string;
  inputTokens: number;
  /** Aborted when the client goes away. */
  signal: AbortSignal;
}

export interface Thought {
  text?: string;
  /**
   * An object is held to the tool's schema, as strict mode holds a model: what it leaves out is null, and
   * a misfit is a violation. A string is sent as it is.
   */
  calls?: { name: string; arguments: object | string }[];
  /** The reply stops at the output limit, halfway through its last part. */
  cutOff?: boolean;
}

export type Brain = (seen: Seen) => Thought | Promise<Thought>;

export interface Said {
  text: string;
  calls: ToolCall[];
  cutOff: boolean;
  /** The last call's arguments never end. */
  endless: boolean;
  usage?: { input: number; cached: number; written: number; output: number };
}

/** Each applies once, or `times`, to the next requests that it can apply to. */
export type Fault = { times?: number } & (
  | {
      /** On a WebSocket it is an error event, unless it is `at` the upgrade. */
      kind: 'status';
      status: number;
      headers?: Record<string, string>;
      /** In place of OpenAI's usual body for the status. */
      body?: object | string;
      at?: 'upgrade';
    }
  | { kind: 'hang' }
  /** `politely` ends the stream in good order, rather than cutting the connection. */
  | { kind: 'drop'; politely?: boolean }
  /** Calls `tool`, or else the first. */
  | { kind: 'endless'; tool?: string }
  | { kind: 'forget' }
  | { kind: 'redirect'; to: string }
  /** The stream holds these and nothing else, as from a server with habits of its own. */
  | { kind: 'events'; events: object[] }
);

export class ApiError extends Error {
  readonly status: number;
  readonly error: { message: string; type: string; param: string | null; code: string | null };

  constructor(status: number, message: string, more: Partial<ApiError['error']> = {}) {
    super(message);
    this.status = status;
    this.error = { message, type: 'invalid_request_error', param: null, code: null, ...more };
  }
}

/** A request that no correct client sends. */
export class Violation extends ApiError {
  constructor(message: string, param: string | null = null, code: string | null = null) {
    super(400, message, { param, code });
  }
}

export function usualError(status: number) {
  if (status === 401) return new ApiError(status, 'Incorrect API key provided.', { code: 'invalid_api_key' });
  if (status === 429)
    return new ApiError(status, 'Rate limit reached for requests', {
      type: 'requests',
      code: 'rate_limit_exceeded',
    });
  if (status < 500) return new ApiError(status, 'The request could not be processed.');
  return new ApiError(status, 'The server had an error while processing your request.', {
    type: 'server_error',
  });
}

export function parse<Schema extends z.ZodType>(schema: Schema, body: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(body);
  const issue = error?.issues[0];
  if (!issue) return data as z.infer<Schema>;
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const param = z.core.toDotPath([...issue.path, ...unknown]);
  throw unknown.length > 0
    ? new Violation(`Unknown parameter: '${param}'.`, param, 'unknown_parameter')
    : new Violation(`Invalid '${param}': ${issue.message}.`, param, 'invalid_value');
}

export const Effort = z.enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export const FunctionName = z.string().regex(/^[\w-]{1,64}$/);
export const ImageUrl = z.string().startsWith('data:image/jpeg;base64,');
export const imageOf = (url: string) => url.slice(url.indexOf(',') + 1);

export const functionShape = {
  name: FunctionName,
  description: z.string().default(''),
  parameters: z.record(z.string(), z.unknown()),
  strict: z.literal(true),
};

/** What both APIs take. A published parameter that is not modelled here is refused, not ignored. */
export const sharedShape = {
  model: z.string().min(1),
  tool_choice: z.enum(['none', 'auto', 'required']).optional(),
  parallel_tool_calls: z.boolean().optional(),
  prompt_cache_key: z.string().max(64).optional(),
};

/** In several pieces, as a model writes; `endless` follows them with spaces for ever. */
export function* piecesOf(text: string, endless = false) {
  const characters = Array.from(text);
  const size = Math.min(2000, Math.ceil(characters.length / 3));
  for (let at = 0; at < characters.length; at += size) yield characters.slice(at, at + size).join('');
  if (endless) for (;;) yield ' '.repeat(500);
}
