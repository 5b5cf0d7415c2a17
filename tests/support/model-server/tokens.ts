import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import sharp from 'sharp';
import type { Message } from '#contracts';
import { type Prompt, Violation } from './protocol.ts';

const MESSAGE_FRAME = 4;
const IMAGE_PATCH = 32;
const CACHE_MINIMUM = 1024;
const CACHE_STEP = 128;

export function tokensOf(text: string) {
  let tokens = 0;
  // In slices, as the tokenizer is quadratic in the length of a word.
  for (let at = 0; at < text.length; at += 1000)
    tokens += countTokens(text.slice(at, at + 1000), { disallowedSpecial: new Set() });
  return tokens;
}

async function imageTokens(base64: string) {
  const bytes = Buffer.from(base64, 'base64');
  const image = await Promise.resolve()
    .then(() => sharp(bytes).metadata())
    .catch(() => undefined);
  if (image?.format !== 'jpeg' || bytes.toString('base64') !== base64)
    throw new Violation(
      'The image data you provided does not represent a valid image.',
      null,
      'invalid_image',
    );
  return Math.ceil(image.width / IMAGE_PATCH) * Math.ceil(image.height / IMAGE_PATCH);
}

async function messageTokens(message: Message) {
  const calls = message.role === 'assistant' ? message.calls : [];
  const images = message.role === 'user' ? (message.images ?? []) : [];
  let tokens =
    MESSAGE_FRAME + tokensOf(message.text + calls.map((call) => call.name + call.arguments).join(''));
  for (const image of images) tokens += await imageTokens(image);
  return tokens;
}

const cacheable = (tokens: number) => (tokens < CACHE_MINIMUM ? 0 : tokens - (tokens % CACHE_STEP));

/** The prompts that have been seen, as a tree of their parts. */
type Prefixes = Map<string, Prefixes>;

/** Counts a prompt, and how much of its start was seen before, by the same model under the same key. */
export class PromptCache {
  readonly #prefixes: Prefixes = new Map();
  readonly #sizes = new Map<string, number>();

  async measure({ model, cacheKey, effort, tools, instructions, messages }: Prompt) {
    const parts: [string, number][] = [[JSON.stringify([model, cacheKey, effort]), 0]];
    const head = [tools.length > 0 ? JSON.stringify(tools) : '', instructions];
    for (const part of [...head, ...messages]) {
      const key = JSON.stringify(part);
      const size =
        this.#sizes.get(key) ?? (typeof part === 'string' ? tokensOf(part) : await messageTokens(part));
      this.#sizes.set(key, size);
      parts.push([key, size]);
    }
    const input = parts.reduce((sum, [, size]) => sum + size, 0);
    return {
      input,
      cacheable: cacheable(input),
      /** Only a prompt that the model reads enters the cache. Gives the tokens that were there already. */
      read: () => this.#read(parts),
    };
  }

  #read(parts: [string, number][]) {
    let shared = 0;
    let node = this.#prefixes;
    for (const [key, size] of parts) {
      if (node.has(key)) shared += size;
      else node.set(key, new Map());
      node = node.get(key) as Prefixes;
    }
    return cacheable(shared);
  }
}
