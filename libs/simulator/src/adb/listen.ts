import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';

export interface Listener {
  port: number;
  /** Stops listening, and drops every connection. */
  close: () => Promise<void>;
}

/** Listens on a loopback port, or on a Unix socket when given a path. */
export async function listen(where: number | string, serve: (socket: Socket) => void): Promise<Listener> {
  const sockets = new Set<Socket>();
  // With Nagle's algorithm on, every small exchange would stall for 40 ms.
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).once('close', () => sockets.delete(socket));
    serve(socket);
  });
  server.listen(typeof where === 'string' ? { path: where } : { port: where, host: '127.0.0.1' });
  await once(server, 'listening');
  const address = server.address();
  return {
    port: typeof address === 'object' && address ? address.port : 0,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const socket of sockets) socket.destroy();
      }),
  };
}
