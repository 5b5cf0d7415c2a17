import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { AdbServer } from './adb-server.ts';
import { sh } from './quote.ts';

test('a command that is given up leaves no socket open, though the device never took it', async () => {
  const [stop, closed] = [new AbortController(), Promise.withResolvers<void>()];
  // An adb server that chooses the device, which then hangs.
  const server = createServer((socket) => {
    socket.on('error', () => undefined).on('close', () => closed.resolve());
    socket.on('data', (request) => {
      if (request.includes('host:transport')) socket.write('OKAY');
      else stop.abort(new Error('Given up'));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const link = new AdbServer({ port: (server.unref().address() as AddressInfo).port }).link('hung');

  await expect(link.shell(sh`true`, { signal: stop.signal })).rejects.toThrow('Given up');
  await closed.promise;
  server.close();
});
