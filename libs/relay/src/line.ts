import type { ModelRequest, Reply } from '#contracts';
import type { Effort } from './choice.ts';
import type { Tally } from './tally.ts';

/** A request, with all that has been decided about it. */
export interface Call {
  request: ModelRequest;
  taskId: string;
  model: string;
  effort: Effort;
  cacheKey: string;
  /** False for a model that refuses to be made to call a tool, as several do while they think. */
  requiresCall: boolean;
  tally: Tally;
}

/** A way to reach the provider. */
export interface Line {
  /** One try. It gives a whole reply, or throws. */
  send(call: Call, signal: AbortSignal): Promise<Reply>;
  release(taskId: string): void;
  close(): void;
}

/** Gateways route by these, as OpenAI does by `prompt_cache_key`. */
export function sessionHeaders({ cacheKey }: Call): Record<string, string> {
  return { 'Session-Id': cacheKey, 'Thread-Id': cacheKey };
}

/** What Chat Completions and Responses spell alike. */
export function sharedOptions({ model, cacheKey, request, requiresCall }: Call): {
  model: string;
  store: false;
  prompt_cache_key: string;
  tool_choice?: 'required' | 'auto';
  parallel_tool_calls?: true;
} {
  return {
    model,
    store: false,
    prompt_cache_key: cacheKey,
    ...(request.tools.length > 0 && {
      tool_choice: requiresCall ? 'required' : 'auto',
      parallel_tool_calls: true,
    }),
  };
}

export const imageUrl = (base64: string): string => `data:image/jpeg;base64,${base64}`;
