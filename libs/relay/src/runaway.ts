import { MAX_SMALL_ARGUMENTS, type Tool } from '#contracts';
import { Failure } from './failure.ts';

/** Of text, arguments and reasoning together: about the 128,000 tokens that the largest models may write. */
const MAX_REPLY_CHARACTERS = 500_000;
const MAX_CALLS = 128;
/** Each token comes wrapped in an event of a few hundred bytes. */
export const MAX_REPLY_BYTES = 64 * 2 ** 20;

const ranAway = (what: string, limit: number, unit: string): Failure =>
  new Failure('cut_off', `${what} passed ${limit.toLocaleString('en')} ${unit}`);

export const tooManyBytes = (): Failure => ranAway('The reply', MAX_REPLY_BYTES, 'bytes');

/** Throws as soon as a reply is longer than any that could be used. */
export class RunawayGuard {
  readonly #tools: Tool[];
  #characters = 0;

  constructor(tools: Tool[]) {
    this.#tools = tools;
  }

  wrote(characters: number): void {
    this.#characters += characters;
    if (this.#characters > MAX_REPLY_CHARACTERS)
      throw ranAway('The reply', MAX_REPLY_CHARACTERS, 'characters');
  }

  checkCall(name: string, argumentsLength: number, calls: number): void {
    if (calls > MAX_CALLS) throw ranAway('The reply', MAX_CALLS, 'tool calls');
    if (argumentsLength > MAX_SMALL_ARGUMENTS && this.#tools.some((tool) => tool.small && tool.name === name))
      throw ranAway(`The arguments of ${name}`, MAX_SMALL_ARGUMENTS, 'characters');
  }
}
