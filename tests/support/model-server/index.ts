// A stand-in for OpenAI's API on loopback: Chat Completions, and Responses over HTTP and WebSocket.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import { Model, type ModelOptions, type Refusal, refusalOf } from './model.ts';
import { ApiError, type Fault } from './protocol.ts';
import type { Memory } from './responses.ts';

export type { Brain, Fault, Seen, Thought } from './protocol.ts';

export interface ModelServerOptions extends ModelOptions {
  /** By default none is needed. */
  key?: string;
  /** False refuses the upgrade. */
  websocket?: boolean;
  tls?: { key: string; cert: string };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

const TRANSPORTS: Record<string, 'chat' | 'responses'> = {
  'POST /v1/chat/completions': 'chat',
  'POST /v1/responses': 'responses',
};

const bodyOf = ({ body }: Refusal) => (typeof body === 'string' ? body : JSON.stringify(body));
const noRoute = ({ method, url }: IncomingMessage) =>
  refusalOf(new ApiError(404, `Invalid URL (${method} ${url})`));

function keyRefusal({ headers: { authorization } }: IncomingMessage, key: string | undefined) {
  if (key === undefined || authorization === `Bearer ${key}`) return undefined;
  if (!authorization) return refusalOf(new ApiError(401, "You didn't provide an API key."));
  // OpenAI stars out the middle of it, but not every gateway does.
  const given = authorization.replace(/^Bearer /, '');
  return refusalOf(new ApiError(401, `Incorrect API key provided: ${given}.`, { code: 'invalid_api_key' }));
}

/** Waits for the write, and lets the client run: it is often in this same process. */
async function written(write: (done: () => void) => void) {
  await new Promise<void>((resolve) => write(() => resolve()));
  await nextTurn();
}

async function serveHttp(
  model: Model,
  key: string | undefined,
  request: IncomingMessage,
  response: ServerResponse,
) {
  const gone = new AbortController();
  response.on('close', () => response.writableEnded || gone.abort());
  const refuse = (refusal: Refusal) =>
    void response
      .writeHead(refusal.status, { 'content-type': 'application/json', ...refusal.headers })
      .end(bodyOf(refusal));
  const body = await text(request).catch(() => undefined);
  if (body === undefined) return;
  const transport = TRANSPORTS[`${request.method} ${request.url}`];
  if (!transport) return refuse(noRoute(request));
  const refusal = keyRefusal(request, key);
  if (refusal) return refuse(refusal);
  response.setHeader('content-type', 'text/event-stream; charset=utf-8');
  await model.answer({
    transport,
    headers: request.headers,
    body,
    signal: gone.signal,
    refuse,
    send(event) {
      const name = 'type' in event ? `event: ${String(event.type)}\n` : '';
      return written((done) => response.write(`${name}data: ${JSON.stringify(event)}\n\n`, done));
    },
    end(how) {
      if (how === 'cut') response.destroy();
      else response.end(how === 'whole' && transport === 'chat' ? 'data: [DONE]\n\n' : undefined);
    },
  });
}

function serveSocket(model: Model, socket: WebSocket, { headers }: IncomingMessage) {
  const memory: Memory = {};
  let current: AbortController | undefined;
  socket.on('close', () => current?.abort());
  socket.on('error', () => socket.terminate());
  // A connection runs one response at a time.
  let queue = Promise.resolve();
  socket.on('message', (data: Buffer) => {
    queue = queue.then(() => {
      current = new AbortController();
      if (socket.readyState !== socket.OPEN) current.abort();
      return model.answer({
        transport: 'websocket',
        headers,
        body: data.toString(),
        signal: current.signal,
        memory,
        refuse({ status, headers: more, body }) {
          current = undefined;
          const said = typeof body === 'object' && 'error' in body ? body.error : body;
          const error = { ...(typeof said === 'object' ? said : { message: said }), headers: more };
          socket.send(JSON.stringify({ type: 'error', status, error }));
        },
        send(event) {
          if ('type' in event && event.type === 'response.completed') current = undefined;
          return written((done) => socket.send(JSON.stringify(event), done));
        },
        end(how) {
          if (how === 'cut') socket.terminate();
          if (how === 'early') socket.close(1000);
        },
      });
    });
  });
}

function refuseUpgrade(socket: Duplex, refusal: Refusal) {
  const body = bodyOf(refusal);
  const headers = Object.entries({
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body),
    connection: 'close',
    ...refusal.headers,
  }).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.end(`HTTP/1.1 ${refusal.status} ${STATUS_CODES[refusal.status]}\r\n${headers.join('')}\r\n${body}`);
}

export async function startModelServer(options: ModelServerOptions) {
  const model = new Model(options);
  const server = options.tls ? createSecureServer(options.tls) : createServer();
  const upgrader = new WebSocketServer({ noServer: true });
  const connections = new Set<Duplex>();
  /** Every WebSocket so far, open or not. */
  const sockets: WebSocket[] = [];

  server.on('connection', (socket: Duplex) =>
    connections.add(socket.on('close', () => connections.delete(socket))),
  );
  server.on(
    'request',
    (request: IncomingMessage, response: ServerResponse) =>
      void serveHttp(model, options.key, request, response),
  );
  server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on('error', () => socket.destroy());
    const served = options.websocket !== false && request.url === '/v1/responses';
    const refusal = served ? (keyRefusal(request, options.key) ?? model.upgradeRefusal()) : noRoute(request);
    if (refusal) return refuseUpgrade(socket, refusal);
    upgrader.handleUpgrade(request, socket, head, (upgraded) => {
      sockets.push(upgraded);
      serveSocket(model, upgraded, request);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http${options.tls ? 's' : ''}://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    /** Every well-formed request with the right key, whatever became of it. */
    requests: model.requests,
    /** Why each malformed request was refused, and where the brain threw or broke a schema. */
    violations: model.violations,
    sockets,
    inject: (fault: Fault) => model.inject(fault),
    async close() {
      for (const connection of connections) connection.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
