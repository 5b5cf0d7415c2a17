import type { IncomingMessage } from 'node:http';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { ResponsesWS } from 'openai/resources/responses/ws';
import type { WebSocket } from 'ws';
import type { Reply } from '#contracts';
import type { Client } from './client.ts';
import { connectionFailure, endedEarly, Failure, proxyRefused } from './failure.ts';
import { type Call, sessionHeaders } from './line.ts';
import { providerFailure } from './provider-error.ts';
import { ResponsesReader } from './responses-reader.ts';
import { itemsOf, responsesInput, responsesOptions } from './responses-request.ts';
import { MAX_REPLY_BYTES, tooManyBytes } from './runaway.ts';

const MAX_REFUSAL_CHARACTERS = 100_000;

async function upgradeFailure(response: IncomingMessage): Promise<Failure> {
  const status = response.statusCode ?? 0;
  if (status === 407) return proxyRefused(status);
  let body = '';
  let error: unknown;
  try {
    // A server that takes this for a plain GET may send a page of any length.
    if (status >= 400)
      for await (const chunk of response.setEncoding('utf8'))
        if ((body += String(chunk)).length > MAX_REFUSAL_CHARACTERS) break;
    const json = JSON.parse(body) as { error?: unknown };
    error = json.error ?? json;
  } catch {
    error = body;
  }
  const failure = providerFailure(error, status, response.headers);
  const isAboutUpgrade =
    failure.kind === 'refused' && ![401, 402, 429].includes(status) && (status < 300 || status >= 400);
  if (!isAboutUpgrade) return failure;
  return new Failure(
    'refused',
    `The WebSocket upgrade was refused. If the provider or proxy has none, set the transport to "responses" or "chat" (TAPFARM_MODEL_TRANSPORT). ${failure.message}`,
  );
}

const toJson = (item: unknown): string => JSON.stringify(item);

/** One WebSocket, and the conversation that its far end holds. It takes one request at a time. */
export class ModelSocket {
  readonly openedAt = performance.now();
  readonly #socket: ResponsesWS;
  readonly #wire: WebSocket;
  readonly #closing = new AbortController();
  #held: { id: string; options: string; items: string[] } | undefined;
  #listener:
    | { bytes(count: number): void; event(event: unknown): void; fail(failure: unknown): void }
    | undefined;

  constructor(client: Client, proxy: string | undefined, call: Call) {
    this.#socket = new ResponsesWS(client, {
      headers: sessionHeaders(call),
      // The signal reaches a socket that is still waiting for the proxy's tunnel.
      agent: proxy ? new HttpsProxyAgent(proxy, { signal: this.#closing.signal }) : undefined,
      followRedirects: false,
      maxPayload: MAX_REPLY_BYTES,
    });
    this.#wire = this.#socket.socket.platformSocket;
    // Before the SDK's own listener, which may end the request.
    this.#wire.prependListener('message', (data: Buffer) => this.#listener?.bytes(data.length));
    this.#wire.on('unexpected-response', (_, response) => {
      void upgradeFailure(response).then((failure) => this.#listener?.fail(failure));
    });
    this.#socket.on('event', (event) => this.#listener?.event(event));
    // A frame that is not an event may have been part of the reply.
    this.#socket.on('raw', () => this.#listener?.event(undefined));
    this.#socket.on('error', (error) => {
      const tooLarge =
        (error.cause as NodeJS.ErrnoException | undefined)?.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH';
      this.#listener?.fail(tooLarge ? tooManyBytes() : connectionFailure(error));
    });
    this.#socket.on('close', () => this.#listener?.fail(endedEarly()));
  }

  get isOpen(): boolean {
    return this.#wire.readyState === this.#wire.OPEN;
  }

  async send(call: Call, signal: AbortSignal): Promise<Reply> {
    const options = toJson(responsesOptions(call));
    const items = responsesInput(call).map(toJson);
    const held = this.#held;
    const continues =
      held?.options === options &&
      items.length > held.items.length &&
      held.items.every((item, index) => item === items[index]);
    const previous = continues ? `"previous_response_id":${toJson(held.id)},` : '';
    const input = continues ? items.slice(held.items.length) : items;
    // Joined by hand, as its parts are JSON already.
    const frame = `{"type":"response.create",${previous}"input":[${input.join(',')}],${options.slice(1)}`;
    call.tally.incremental = continues;

    const { id, reply } = await this.#exchange(frame, call, signal);
    this.#held = id
      ? { id, options, items: [...items, ...itemsOf(reply, call.model).map(toJson)] }
      : undefined;
    return reply;
  }

  #exchange(
    frame: string,
    call: Call,
    signal: AbortSignal,
  ): Promise<NonNullable<ResponsesReader['completed']>> {
    const reader = new ResponsesReader(call);
    const reused = this.isOpen;
    let received = 0;
    return new Promise((resolve, reject) => {
      const abort = (): void => fail(signal.reason);
      const finish = (): void => {
        this.#listener = undefined;
        signal.removeEventListener('abort', abort);
      };
      const fail = (failure: unknown): void => {
        finish();
        // The far end may have closed an idle socket just as it was taken up again.
        const wasDead =
          reused &&
          received === 0 &&
          !signal.aborted &&
          failure instanceof Failure &&
          failure.kind === 'passing';
        reject(wasDead ? new Failure('stale', failure.message) : failure);
      };
      this.#listener = {
        fail,
        bytes(count) {
          call.tally.receivedBytes += count;
          if ((received += count) > MAX_REPLY_BYTES) fail(tooManyBytes());
        },
        event(event) {
          try {
            reader.take(event);
          } catch (failure) {
            return fail(failure);
          }
          if (!reader.completed) return;
          finish();
          resolve(reader.completed);
        },
      };
      signal.addEventListener('abort', abort);
      const send = (): void => {
        call.tally.sentBytes += Buffer.byteLength(frame);
        this.#socket.sendRaw(frame);
      };
      if (reused) send();
      else this.#wire.once('open', send);
    });
  }

  /** With no closing handshake, which a server in mid-reply could draw out. */
  close(): void {
    this.#wire.terminate();
    this.#closing.abort();
  }
}
