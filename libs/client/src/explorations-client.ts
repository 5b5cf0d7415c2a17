import type * as Api from '#contracts';
import { allPages } from './all-pages.ts';
import type { Transport } from './transport.ts';

/** An exploration's id or number. Its id is that of its lease. */
type Name = string | number;

const path = (name: Name, rest: string = ''): string => `/explorations/${encodeURIComponent(name)}${rest}`;

/** What is done under a lease. `FarmClient.lease` starts one, `drive` demonstrates in it, and `release` ends it. */
export class ExplorationsClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  list(filter: Api.ExplorationFilter = {}): Promise<Api.ExplorationPage> {
    return this.#http.json('GET', '/explorations', { query: filter });
  }

  /** With `wait_ms`, it answers once no goal is running, or when the time is up. */
  get(name: Name, wait: Api.ExplorationWait = {}, signal?: AbortSignal): Promise<Api.ExplorationDetail> {
    return this.#http.json('GET', path(name), { query: wait, signal });
  }

  entries(name: Name, paging: Api.EntryPaging = {}): Promise<Api.EntryPage> {
    return this.#http.json('GET', path(name, '/entries'), { query: paging });
  }

  async allEntries(name: Name, start: number = 0): Promise<Api.Entry[]> {
    const pages = await allPages(start, (paging) => this.entries(name, paging));
    return pages.flatMap(({ entries }) => entries);
  }

  goal(name: Name, request: Api.GoalRequest): Promise<Api.ExplorationDetail> {
    return this.#http.json('POST', path(name, '/goals'), { json: request });
  }

  guide(name: Name, text: string): Promise<Api.ExplorationDetail> {
    return this.#http.json('POST', path(name, '/guidance'), { json: { text } });
  }

  /** Once its state is `paused`, the holder has taken over and can drive. */
  pause(name: Name): Promise<Api.ExplorationDetail> {
    return this.#http.json('POST', path(name, '/pause'));
  }

  continue(name: Name): Promise<Api.ExplorationDetail> {
    return this.#http.json('POST', path(name, '/continue'));
  }

  preview(name: Name, stretch: Api.Stretch = {}): Promise<Api.StretchPreview> {
    return this.#http.json('GET', path(name, '/preview'), { query: stretch });
  }

  save(name: Name, request: Api.SaveStretchRequest = {}): Promise<Api.StretchRevision> {
    return this.#http.json('POST', path(name, '/save'), { json: request });
  }

  rerun(name: Name, request: Api.RerunRequest = {}): Promise<Api.Task> {
    return this.#http.json('POST', path(name, '/reruns'), { json: request });
  }

  /** A draft batch of its saved cases. */
  gather(name: Name, request: Api.GatherRequest = {}): Promise<Api.Batch> {
    return this.#http.json('POST', path(name, '/batch'), { json: request });
  }

  delete(name: Name, choice: Api.DeletionChoice = {}): Promise<Api.ExplorationDeletion> {
    return this.#http.json('DELETE', path(name), { query: choice });
  }
}
