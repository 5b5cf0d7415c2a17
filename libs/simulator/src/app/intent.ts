import type { Value } from './expression.ts';
import type { App, Link } from './schema.ts';

/** What an app is started with. */
export interface Intent {
  data?: string;
  extras: Record<string, Value>;
}

/** Like `android.net.Uri`, this takes any text and normalises nothing. */
export function splitUri(uri: string): { scheme: string; host: string; path: string; query: string } {
  const [, scheme = '', host = '', path = '', query = ''] =
    /^(?:([^:/?#]+):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?/.exec(uri) ?? [];
  return { scheme, host, path, query };
}

/** As an intent filter matches: the scheme exactly, then any host and the start of any path that it names. */
export function linkFor(app: App | undefined, data: string | undefined): Link | undefined {
  if (!app || !('screens' in app) || data === undefined) return undefined;
  const asked = splitUri(data);
  return app.links?.find(({ url }) => {
    const { scheme, host, path } = splitUri(url);
    const hostFits = !host || host.toLowerCase() === asked.host.toLowerCase();
    return scheme === asked.scheme && hostFits && asked.path.startsWith(path);
  });
}

/** The `intent` of an app's expressions. */
export function intentValue({ data, extras }: Intent): Value {
  const { host, path, query } = splitUri(data ?? '');
  return { data: data ?? null, host, path, query: Object.fromEntries(new URLSearchParams(query)), extras };
}
