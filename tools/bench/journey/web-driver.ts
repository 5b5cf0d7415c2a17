import { PATIENCE_MS } from './lab.ts';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';

export interface Locator {
  using: string;
  value: string;
}

async function call<Value>(method: string, url: string, body?: object): Promise<Value> {
  const response = await fetch(url, {
    method,
    headers: { 'Content-Type': 'application/json' },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const { value } = (await response.json()) as { value: Value & { error?: string; message?: string } };
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`, { cause: value.error });
  return value;
}

/** As much of a W3C WebDriver client as the journey needs. It never sends a command again by itself. */
export class WebDriverSession {
  readonly #url: string;

  private constructor(url: string) {
    this.#url = url;
  }

  static async open(server: string, capabilities: object): Promise<WebDriverSession> {
    const { sessionId } = await call<{ sessionId: string }>('POST', `${server}/session`, {
      capabilities: { alwaysMatch: capabilities },
    });
    return new WebDriverSession(`${server}/session/${sessionId}`);
  }

  post<Value>(path: string, body: object = {}): Promise<Value> {
    return call('POST', this.#url + path, body);
  }

  /** Gives the element's path. Asks again with no pause for `pollMs`, as an explicit wait at its quickest does. */
  async find(locator: Locator, pollMs: number): Promise<string> {
    for (const end = performance.now() + pollMs; ;) {
      try {
        return `/element/${(await this.post<Record<string, string>>('/element', locator))[ELEMENT_KEY]}`;
      } catch (error) {
        if ((error as Error).cause !== 'no such element' || performance.now() > end) throw error;
      }
    }
  }

  close(): Promise<void> {
    return call('DELETE', this.#url);
  }
}
