import type { AddressInfo } from 'node:net';

/** How this machine reaches a server that listens there. */
export function ownUrl({ address, port }: Pick<AddressInfo, 'address' | 'port'>): string {
  const host = ['0.0.0.0', '::'].includes(address) ? '127.0.0.1' : address;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}
