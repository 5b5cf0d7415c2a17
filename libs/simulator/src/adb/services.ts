import type { Device, Service } from '../phone/device.ts';
import { serveShell } from './shell-service.ts';
import { serveSync } from './sync-service.ts';

export const FEATURES = 'shell_v2,cmd';

function find(device: Device, name: string): Service | undefined {
  const [, head = '', argument = ''] = /^([^:]*):(.*)$/s.exec(name) ?? [];
  const [kind, ...options] = head.split(',');
  switch (kind) {
    case 'shell':
    case 'exec': {
      const terminal =
        kind === 'shell' && (options.includes('pty') || (argument === '' && !options.includes('raw')));
      return (stream) =>
        void serveShell(device, stream, argument, { framed: options.includes('v2'), terminal });
    }
    case 'sync':
      return (stream) => void serveSync(device, stream);
    case 'tcp':
      return device.ports.get(Number(argument))?.();
    default:
      return undefined;
  }
}

/** What the phone offers over ADB, whichever front carries it. Undefined is a refusal. */
export function openService(device: Device, name: string): Service | undefined {
  const service = device.connection === 'device' ? find(device, name) : undefined;
  if (!service) return undefined;
  return (stream) => {
    device.track(stream);
    service(stream);
  };
}
