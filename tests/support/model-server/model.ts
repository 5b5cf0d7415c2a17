import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { ModelTransport } from '#contracts';
import { readChat } from './chat.ts';
import {
  ApiError,
  type Brain,
  type Fault,
  type Said,
  type Seen,
  type Thought,
  usualError,
  Violation,
} from './protocol.ts';
import { failureEvents } from './response-events.ts';
import { type Memory, readResponses } from './responses.ts';
import { strictArguments } from './strict-tools.ts';
import { PromptCache, tokensOf } from './tokens.ts';

export interface ModelOptions {
  brain: Brain;
  /** The only names that exist. By default, any. */
  models?: string[];
  /** False refuses them. */
  images?: boolean;
  contextWindow?: number;
  /** False never reports it. */
  usage?: boolean;
  /** True counts what it writes to its cache, as OpenAI's models do from GPT-5.6 on. */
  cacheWrites?: boolean;
}

export interface Refusal {
  status: number;
  headers?: Record<string, string>;
  body: object | string;
}

/** One request, and the ways to answer it. */
export interface Exchange {
  transport: ModelTransport;
  headers: IncomingHttpHeaders;
  body: string;
  signal: AbortSignal;
  memory?: Memory;
  refuse(refusal: Refusal): void;
  /** Resolves when there is room for more. */
  send(event: object): Promise<void>;
  end(how: 'whole' | 'early' | 'cut'): void;
}

export const refusalOf = ({ status, error }: ApiError): Refusal => ({ status, body: { error } });

/** What is the same on every transport: the checks, the faults and the brain. */
export class Model {
  readonly requests: Seen[] = [];
  readonly violations: string[] = [];
  readonly #options: ModelOptions;
  readonly #cache = new PromptCache();
  readonly #faults: { fault: Fault; left: number }[] = [];

  constructor(options: ModelOptions) {
    this.#options = options;
  }

  inject(fault: Fault) {
    this.#faults.push({ fault, left: fault.times ?? 1 });
  }

  #take(applies: (fault: Fault) => boolean) {
    const entry = this.#faults.find(({ fault, left }) => left > 0 && applies(fault));
    if (entry) entry.left--;
    return entry?.fault;
  }

  /** An injected refusal of a WebSocket's handshake. */
  upgradeRefusal() {
    return injectedRefusal(this.#take((fault) => fault.kind === 'redirect' || atUpgrade(fault)));
  }

  async answer(exchange: Exchange) {
    try {
      await this.#answer(exchange);
    } catch (error) {
      if (exchange.signal.aborted) return;
      // A brain that throws is refused for good, so that its test fails without waiting for retries.
      const refusal = error instanceof ApiError ? error : new Violation(`The model failed: ${String(error)}`);
      if (refusal instanceof Violation) this.violations.push(refusal.message);
      exchange.refuse(refusalOf(refusal));
    }
  }

  async #answer(exchange: Exchange) {
    const { transport, headers, body, signal, memory } = exchange;
    const forgets = () => this.#take(({ kind }) => kind === 'forget') !== undefined;
    const { prompt, events } =
      transport === 'chat' ? readChat(jsonOf(body)) : readResponses(jsonOf(body), memory, forgets);
    const tokens = await this.#cache.measure(prompt);
    const seen: Seen = { ...prompt, transport, headers, body, inputTokens: tokens.input, signal };
    this.requests.push(seen);

    const fault = this.#take(
      (next) => next.kind !== 'forget' && !atUpgrade(next) && !(memory && next.kind === 'redirect'),
    );
    const refusal = injectedRefusal(fault);
    if (refusal) return exchange.refuse(refusal);
    if (fault?.kind === 'hang') return;
    if (fault?.kind === 'events') return stream(exchange, fault.events);

    this.#checkAbilities(seen);
    const window = this.#options.contextWindow ?? Infinity;
    if (tokens.input > window) {
      const error = overflow(seen, window);
      if (transport === 'chat') throw error;
      return stream(exchange, failureEvents(prompt.model, error));
    }

    const cached = tokens.read();
    const written = this.#options.cacheWrites ? tokens.cacheable - cached : 0;
    // A reply that is never finished does not cost the brain a turn.
    const broken = fault?.kind === 'drop' || fault?.kind === 'endless';
    const name = (fault?.kind === 'endless' && fault.tool) || prompt.tools[0]?.name;
    const unfinished = name ? { calls: [{ name, arguments: '{"' }] } : { text: 'So far' };
    const said = this.#said(seen, broken ? unfinished : await this.#options.brain(seen));
    const output = tokensOf(said.text + said.calls.map((call) => call.name + call.arguments).join(''));
    const usage =
      this.#options.usage === false ? undefined : { input: tokens.input, cached, written, output };
    const all = events({ ...said, usage, endless: fault?.kind === 'endless' });
    if (fault?.kind !== 'drop') return stream(exchange, all);
    const ending = transport === 'chat' && usage ? 2 : 1;
    return stream(exchange, [...all].slice(0, -ending), fault.politely ? 'early' : 'cut');
  }

  #checkAbilities({ model, messages, transport }: Seen) {
    if (this.#options.models && !this.#options.models.includes(model))
      throw new ApiError(404, `The model \`${model}\` does not exist or you do not have access to it.`, {
        code: 'model_not_found',
      });
    if (this.#options.images === false && messages.some((message) => 'images' in message))
      throw new ApiError(
        400,
        transport === 'chat'
          ? 'Invalid content type. image_url is only supported by certain models.'
          : `Model '${model}' does not support image inputs. Try again with a vision model.`,
      );
  }

  #said({ tools }: Seen, { text = '', calls = [], cutOff = false }: Thought): Said {
    const written = calls.map(({ name, arguments: given }) => {
      const id = `call_${randomBytes(12).toString('hex')}`;
      if (typeof given === 'string') return { id, name, arguments: given };
      const tool = tools.find((offered) => offered.name === name);
      if (!tool) return { id, name, arguments: JSON.stringify(given) };
      const { text: json, misfit } = strictArguments(tool, given);
      if (misfit) this.violations.push(`The schema does not allow ${json}: ${misfit}`);
      return { id, name, arguments: json };
    });
    const half = (whole: string) => (cutOff ? whole.slice(0, whole.length / 2).toWellFormed() : whole);
    const last = written.at(-1);
    if (last) last.arguments = half(last.arguments);
    return { text: last ? text : half(text), calls: written, cutOff, endless: false };
  }
}

const atUpgrade = (fault: Fault) => fault.kind === 'status' && fault.at === 'upgrade';

function jsonOf(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new Violation('We could not parse the JSON body of your request.');
  }
}

function injectedRefusal(fault: Fault | undefined): Refusal | undefined {
  if (fault?.kind === 'redirect') return { status: 307, headers: { location: fault.to }, body: '' };
  if (fault?.kind !== 'status') return undefined;
  return {
    status: fault.status,
    headers: fault.headers,
    body: fault.body ?? { error: usualError(fault.status).error },
  };
}

function overflow({ transport, inputTokens }: Seen, window: number) {
  const [param, message] =
    transport === 'chat'
      ? [
          'messages',
          `This model's maximum context length is ${window} tokens. However, your messages resulted in ${inputTokens} tokens.`,
        ]
      : [
          'input',
          'Your input exceeds the context window of this model. Please adjust your input and try again.',
        ];
  return new ApiError(400, message, { param, code: 'context_length_exceeded' });
}

async function stream(
  exchange: Exchange,
  events: Iterable<object>,
  how: 'whole' | 'early' | 'cut' = 'whole',
) {
  for (const event of events) {
    if (exchange.signal.aborted) return;
    await exchange.send(event);
  }
  exchange.end(how);
}
