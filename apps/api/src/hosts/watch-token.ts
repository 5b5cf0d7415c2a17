import { DAY_MS, REPORT_INTERVAL_MS } from '#contracts';
import type { HostCaller } from '../access/caller.ts';
import type { Bus } from '../bus/bus.ts';
import type { Database } from '../database/database.ts';
import { noticeOf } from './token-term.ts';

interface Listener {
  /** As soon as the token is revoked, on any replica, or expires. */
  end: (why: string) => void;
  /** Once a day, in its last days. */
  tell: (notice: string) => void;
}

/** Watches the token of a host's connection. Gives the way to stop. */
export function watchToken(
  db: Database,
  bus: Bus,
  { hostTokenId: id, name }: HostCaller,
  { end, tell }: Listener,
): () => void {
  let toldAt = 0;
  let timer: NodeJS.Timeout | undefined;
  let watching = true;
  let expiresAt = Infinity;
  const check = async (): Promise<void> => {
    // While the database is down, what was last read stands.
    const token = await db.token.findUnique({ where: { id } }).catch(() => undefined);
    if (!watching) return;
    if (token) expiresAt = token.expiresAt?.getTime() ?? Infinity;
    clearTimeout(timer);
    if (token === null || token?.revokedAt) return end("This host's token was revoked");
    if (expiresAt < Date.now()) return end("This host's token has expired");
    const notice = noticeOf(name, token?.expiresAt ?? null);
    if (notice !== undefined && Date.now() - toldAt > DAY_MS) {
      toldAt = Date.now();
      tell(notice);
    }
    // The bus may lose a message.
    timer = setTimeout(() => void check(), Math.min(REPORT_INTERVAL_MS, expiresAt - Date.now() + 1));
  };
  const unsubscribe = bus.subscribe('access', id, () => void check());
  void check();
  return () => {
    watching = false;
    clearTimeout(timer);
    unsubscribe();
  };
}
