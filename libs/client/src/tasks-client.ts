import type * as Api from '#contracts';
import { Id } from '#contracts';
import { AccessClient } from './access-client.ts';
import { allPages } from './all-pages.ts';
import { FarmError, type Transport } from './transport.ts';
import { wait } from './wait.ts';

const part = encodeURIComponent;
const PAUSE_POLL_MS = 100;

/** The part of `FarmClient` that submits, reads and steers tasks. */
export class TasksClient extends AccessClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    super(http);
    this.#http = http;
  }

  submit(request: Api.TaskRequest): Promise<Api.Task> {
    return this.#http.json('POST', '/tasks', { json: request });
  }

  tasks(filter: Api.TaskFilter = {}): Promise<Api.TaskPage> {
    return this.#http.json('GET', '/tasks', { query: filter });
  }

  task(id: string, wait: Api.TaskWait = {}): Promise<Api.Task> {
    return this.#http.json('GET', `/tasks/${part(id)}`, { query: wait });
  }

  /** By its id or its number. */
  async findTask(name: string): Promise<Api.Task> {
    if (Id.safeParse(name).success) return this.task(name);
    const number = Number(/^#?(\d{1,9})$/.exec(name)?.[1]);
    const [task] = number ? (await this.tasks({ before: number + 1, limit: 1 })).tasks : [];
    if (task?.number === number) return task;
    throw new FarmError(404, {
      code: 'not_found',
      message: `There is no task ${name}. "tapfarm tasks" lists them`,
    });
  }

  trace(id: string): Promise<Api.Trace> {
    return this.#http.json('GET', `/tasks/${part(id)}/trace`);
  }

  cancel(id: string): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/cancel`);
  }

  /** A new task with this one's case and settings. A saved case runs as it is now. */
  rerun(id: string, rerun: Api.TaskRerun = {}): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/rerun`, { json: rerun });
  }

  pause(id: string): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/pause`);
  }

  /** Pauses it, and waits up to `ms` for its input to stop. */
  async pauseFully(id: string, ms: number): Promise<Api.Task> {
    const deadline = Date.now() + ms;
    let task = await this.pause(id);
    while (task.status === 'pausing' && Date.now() < deadline) {
      await wait(PAUSE_POLL_MS, undefined);
      task = await this.task(id);
    }
    return task;
  }

  resume(id: string, resumption: Api.Resumption = {}): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/resume`, { json: resumption });
  }

  releaseDevice(id: string): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/release`);
  }

  guide(id: string, text: string): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/guidance`, { json: { text } });
  }

  review(id: string, review: Api.ReviewRequest): Promise<Api.Task> {
    return this.#http.json('POST', `/tasks/${part(id)}/review`, { json: review });
  }

  modelCalls(id: string, paging: Api.CallPaging = {}): Promise<Api.CallPage> {
    return this.#http.json('GET', `/tasks/${part(id)}/model-calls`, { query: paging });
  }

  /** Every one, or every one after the call with this number. */
  async allModelCalls(id: string, start: number = 0): Promise<Api.ModelCall[]> {
    const pages = await allPages(start, (paging) => this.modelCalls(id, paging));
    return pages.flatMap(({ calls }) => calls);
  }
}
