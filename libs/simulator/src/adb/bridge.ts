import type { Socket } from 'node:net';
import type { Service } from '../phone/device.ts';
import { ByteQueue } from '../shell/byte-queue.ts';
import { Channel } from './channel.ts';

/** Gives the rest of a client's socket to a service on the phone. */
export async function bridge(socket: Socket, service: Service, wire = ByteQueue.from(socket)): Promise<void> {
  const channel = new Channel({
    send: (data, done) => void socket.write(data, () => done()),
    close: () => void socket.end(),
  });
  service(channel);
  for await (const chunk of wire) channel.push(chunk);
  channel.destroy();
}
