import type { Sandbox } from './sandbox.ts';

export default function globalTeardown() {
  return (globalThis as { shared?: Sandbox }).shared?.close();
}
