import type { ModelFault } from '#contracts';

/** Why one try gave no reply. */
export class Failure extends Error {
  /**
   * A fault's kind ends the request. `passing` and `limited` (a 429) are tried again after a wait, and
   * `stale`, a WebSocket that has lost the conversation, at once.
   */
  readonly kind: Exclude<ModelFault['kind'], 'exhausted'> | 'passing' | 'limited' | 'stale';
  /** How long the provider asked us to wait. */
  readonly waitMs: number | undefined;

  constructor(kind: Failure['kind'], message: string, waitMs?: number) {
    super(message);
    this.kind = kind;
    this.waitMs = waitMs;
  }
}

export const endedEarly = (): Failure => new Failure('passing', 'The stream ended before the reply did');

export const stoppedShort = (reason: string): Failure =>
  new Failure('cut_off', `The provider stopped the reply before its end (${reason})`);

export const proxyRefused = (status: number): Failure =>
  new Failure(
    status < 500 ? 'refused' : 'passing',
    `The proxy answered ${status}. Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY`,
  );

/** What a socket, or a library over it, threw. The innermost cause says the most. */
export function connectionFailure(error: unknown): Failure {
  let root = error as Partial<NodeJS.ErrnoException> | undefined;
  while (root?.cause && !(root instanceof Failure)) root = root.cause;
  if (root instanceof Failure) return root;
  const code = String(root?.code);
  const message = root?.message || code;
  const proxyStatus = /^Proxy response \((\d+)\)/.exec(message)?.[1];
  if (proxyStatus) return proxyRefused(Number(proxyStatus));
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return new Failure(
      'refused',
      `The server's certificate is not trusted (${message}). For a private CA, set NODE_EXTRA_CA_CERTS to its PEM file`,
    );
  return new Failure('passing', `The connection failed: ${message}`);
}
