import { z } from 'zod';
import { Failure } from './failure.ts';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i');

// Only their words tell these apart, and Ollama and llama.cpp send some of them with a 500.
const NO_IMAGES = anyOf(
  'image_url is only supported by certain models', // OpenAI
  'does not support (?:image|multimodal)', // OpenAI, Ollama
  'missing data required for image input', // Ollama
  'is not a multimodal model', // vLLM
  String.raw`at most \d+ image`, // vLLM
  'image input is not supported', // llama.cpp
  String.raw`unsupported content part type: \W*image`, // llama.cpp
  'no endpoints found that support image input', // OpenRouter
  'unknown variant `image_url`', // DeepSeek
);
const TOO_LONG = anyOf(
  'context_length_exceeded|exceeds the context window', // OpenAI
  'input or output tokens must be reduced', // OpenAI's 429 for one request over a whole minute's limit
  'maximum context length', // OpenAI, vLLM
  'longer than the maximum model length|context length is only', // vLLM
  'prompt too long|exceeds the context length', // Ollama
  'exceeds the available context size', // llama.cpp
);
const NO_QUOTA = /insufficient_quota|credit_balance_exhausted|(?:spend|usage)_limit_exceeded|billing_/;
const STALE = /previous_response_not_found|websocket_connection_limit_reached/;

const ProviderError = z.object({
  message: z.string().optional().catch(undefined),
  code: z.union([z.string(), z.number()]).optional().catch(undefined),
  type: z.string().optional().catch(undefined),
});

/** An error inside a stream often has no status of its own. */
function statusOf(code: string | number | undefined, labels: string): number {
  if (typeof code === 'number' && code >= 400 && code < 600) return code;
  if (/rate_limit|slow_down/.test(labels)) return 429;
  if (/server_error|overloaded/.test(labels)) return 500;
  return /invalid|policy|image|mismatch|not_found|authentication|permission/.test(labels) ? 400 : 500;
}

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function waitOf(headers: object, message: string): number | undefined {
  const header = (name: string): string =>
    String(Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1] ?? 'absent');
  const after = header('retry-after');
  // As in "Please try again in 1m2.5s".
  const spoken = /try again in ((?:[\d.]+(?:ms|[smh]))+)\b/i.exec(message)?.[1]?.matchAll(/([\d.]+)(ms|.)/g);
  return [
    Number(header('retry-after-ms')),
    Number(after) * 1000,
    after.endsWith('GMT') ? Math.max(0, Date.parse(after) - Date.now()) : NaN,
    spoken
      ? [...spoken].reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNITS[unit] ?? NaN), 0)
      : NaN,
  ].find((wait) => wait >= 0);
}

/** Sorts an error that a provider sent, as a response or within a stream. */
export function providerFailure(error: unknown, givenStatus?: number, headers: object = {}): Failure {
  const { code, type, ...said } = ProviderError.safeParse(error).data ?? {};
  const words = said.message ?? (typeof error === 'object' && error ? JSON.stringify(error) : error);
  const detail = typeof words === 'string' && words.trim() ? `: ${words.trim()}` : '';
  const labels = `${code} ${type}`;
  const status = givenStatus ?? statusOf(code, labels);
  const message = `The provider ${givenStatus ? `answered ${givenStatus}` : 'reported an error'}${detail}`;

  if (status >= 300 && status < 400)
    return new Failure(
      'refused',
      `The provider redirected the request (${status}), and a key never follows a redirect. Set the base URL to the final address`,
    );
  if (STALE.test(labels)) return new Failure('stale', message);
  if (NO_QUOTA.test(labels)) return new Failure('refused', message);
  if (status === 413 || TOO_LONG.test(labels + detail)) return new Failure('too_long', message);
  if (NO_IMAGES.test(detail)) return new Failure('no_images', message);
  if (status === 429) return new Failure('limited', message, waitOf(headers, detail));
  const passing = status === 408 || status === 409 || (status >= 500 && status !== 501);
  return new Failure(passing ? 'passing' : 'refused', message);
}
