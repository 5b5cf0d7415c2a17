import type * as Api from '#contracts';
import { TasksClient } from './tasks-client.ts';
import type { Transport } from './transport.ts';

const part = encodeURIComponent;

/** The part of `FarmClient` that keeps the library of cases. */
export class CasesClient extends TasksClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    super(http);
    this.#http = http;
  }

  cases(filter: Api.CaseFilter = {}): Promise<Api.CasePage> {
    return this.#http.json('GET', '/cases', { query: filter });
  }

  caseIndex(): Promise<Api.CaseIndex> {
    return this.#http.json('GET', '/case-index');
  }

  /** `name` is a case's id, number or identity, here and below. */
  case(name: string, choice: Api.VersionChoice = {}): Promise<Api.CaseDetail> {
    return this.#http.json('GET', `/cases/${part(name)}`, { query: choice });
  }

  /** Saves to the case that has this number or this `case.id`, or else makes one. */
  saveCase(request: Api.SaveRequest): Promise<Api.Revision> {
    return this.#http.json('POST', '/cases', { json: request });
  }

  saveTask(id: string, request: Api.SaveTaskRequest = {}): Promise<Api.TaskRevision> {
    return this.#http.json('POST', `/tasks/${part(id)}/save`, { json: request });
  }

  updateCases(update: Api.CasesUpdate): Promise<void> {
    return this.#http.json('PATCH', '/cases', { json: update });
  }

  updateCase(name: string, update: Api.CaseUpdate): Promise<Api.SavedCase> {
    return this.#http.json('PATCH', `/cases/${part(name)}`, { json: update });
  }

  versions(name: string, filter: Api.VersionFilter = {}): Promise<Api.VersionPage> {
    return this.#http.json('GET', `/cases/${part(name)}/versions`, { query: filter });
  }

  /** The text of a flow file. */
  async exportCase(name: string, choice: Api.VersionChoice = {}): Promise<string> {
    return (await this.#http.send('GET', `/cases/${part(name)}/export`, { query: choice })).text();
  }

  previewFlows(request: Api.FlowImportRequest): Promise<Api.FlowImport> {
    return this.#http.json('POST', '/flows/preview', { json: request });
  }

  /** Saves those that have no problem. */
  importFlows(request: Api.FlowImportRequest): Promise<Api.FlowImport> {
    return this.#http.json('POST', '/flows', { json: request });
  }

  approveKept(name: string, request: Api.ApproveRequest): Promise<Api.Revision> {
    return this.#http.json('POST', `/cases/${part(name)}/approve`, { json: request });
  }

  forgetKept(name: string, request: Api.ForgetRequest = {}): Promise<Api.Revision> {
    return this.#http.json('POST', `/cases/${part(name)}/forget`, { json: request });
  }

  restoreCase(name: string, request: Api.RestoreRequest): Promise<Api.Revision> {
    return this.#http.json('POST', `/cases/${part(name)}/restore`, { json: request });
  }
}
