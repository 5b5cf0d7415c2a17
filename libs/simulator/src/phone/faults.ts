/** Faults that wait for an operation, and spoil `count` of them after letting `after` pass. */
export type CountedFault = { count?: number; after?: number } & (
  | { kind: 'lost-reply' | 'dropped-input' | 'empty-tree' | 'half-tree' | 'stale-tree' | 'read-error' }
  | { kind: 'server-start-failure' | 'no-mjpeg' | 'screencap-warning' }
  | { kind: 'install-failure'; code: string }
);

export type Fault =
  | CountedFault
  | { kind: 'server-crash' | 'screen-off' | 'online' }
  | { kind: 'app-crash'; package?: string; exception?: string }
  | { kind: 'anr' | 'native-crash'; package?: string }
  | { kind: 'keyguard'; secure?: boolean }
  /** These last until `online` is injected, or for `ms`. */
  | { kind: 'offline' | 'unplug' | 'unauthorized'; ms?: number };

/** Thrown once an input has landed, to make whoever carries the reply drop its connection. */
export class ReplyLost extends Error {}

export class FaultQueue {
  #waiting: { fault: CountedFault; count: number; after: number }[] = [];

  add(fault: CountedFault): void {
    const count = fault.count ?? (fault.kind === 'no-mjpeg' ? Infinity : 1);
    if (count > 0) this.#waiting.push({ fault, count, after: fault.after ?? 0 });
  }

  /** Called for each operation that a kind of fault can spoil. Returns the fault if it is due. */
  take(kind: CountedFault['kind']): CountedFault | undefined {
    const entry = this.#waiting.find(({ fault }) => fault.kind === kind);
    if (!entry || entry.after-- > 0) return undefined;
    if (--entry.count <= 0) this.#waiting = this.#waiting.filter((each) => each !== entry);
    return entry.fault;
  }

  clear(): void {
    this.#waiting = [];
  }
}
