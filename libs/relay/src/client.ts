import { type ClientOptions, OpenAI } from 'openai';
import { getProxyForUrl } from 'proxy-from-env';
import { MAX_WAIT_MS, type ModelSettings } from '#contracts';
import { addressOf } from './choice.ts';
import { Failure } from './failure.ts';

/** The SDK, with each option given that it would otherwise take from the environment. */
export class Client extends OpenAI {
  constructor(settings: ModelSettings, fetch?: ClientOptions['fetch']) {
    super({
      baseURL: addressOf(settings).href,
      // It insists on a key, even where the header is then left out.
      apiKey: settings.api_key ?? 'none',
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
      logLevel: 'off',
      // Retries and the time limit are the relay's.
      maxRetries: 0,
      timeout: 2 * MAX_WAIT_MS,
      fetch,
    });
    // No option stops the constructor from merging OPENAI_CUSTOM_HEADERS into these.
    this._options.defaultHeaders = settings.api_key ? {} : { Authorization: null };
  }
}

/** The proxy that the environment names for the provider, if any: the same for every transport. */
export function proxyFor(settings: ModelSettings): string | undefined {
  const address = addressOf(settings);
  if (address.username || address.password)
    throw new Failure('refused', 'The base URL cannot hold a user name or password. Give the key by itself');
  const proxy = getProxyForUrl(address.href);
  if (proxy && !(URL.canParse(proxy) && /^https?:/i.test(proxy)))
    throw new Failure(
      'refused',
      'The proxy must have an http or https address. Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY',
    );
  return proxy || undefined;
}
