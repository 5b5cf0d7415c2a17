import type * as Api from '#contracts';
import { AccountClient } from './account-client.ts';
import { BatchesClient } from './batches-client.ts';
import { BuildsClient } from './builds-client.ts';
import { DefaultsClient } from './defaults-client.ts';
import { ExplorationsClient } from './explorations-client.ts';
import { FavouritesClient } from './favourites-client.ts';
import { followEvents, type StreamEvent } from './follow-events.ts';
import { HistoryClient } from './history-client.ts';
import { LeasesClient } from './leases-client.ts';
import { LiveClient } from './live-client.ts';
import { ModelClient } from './model-client.ts';
import { NotificationsClient } from './notifications-client.ts';
import { PatchesClient } from './patches-client.ts';
import { PeopleClient } from './people-client.ts';
import { RecordingsClient } from './recordings-client.ts';
import { ReportsClient } from './reports-client.ts';
import { SchedulesClient } from './schedules-client.ts';
import { ServiceClient } from './service-client.ts';
import { SheetsClient } from './sheets-client.ts';
import { type FarmAddress, Transport } from './transport.ts';

const part = encodeURIComponent;

/** The public REST API, typed. It works in Node and in a browser. */
export class FarmClient extends LeasesClient {
  readonly #http: Transport;

  constructor(address: FarmAddress) {
    const http = new Transport(address);
    super(http);
    this.#http = http;
  }

  get url(): string {
    return this.#http.address.url;
  }

  get account(): AccountClient {
    return new AccountClient(this.#http);
  }

  get people(): PeopleClient {
    return new PeopleClient(this.#http);
  }

  get batches(): BatchesClient {
    return new BatchesClient(this.#http);
  }

  get builds(): BuildsClient {
    return new BuildsClient(this.#http);
  }

  get recordings(): RecordingsClient {
    return new RecordingsClient(this.#http);
  }

  get history(): HistoryClient {
    return new HistoryClient(this.#http);
  }

  get reports(): ReportsClient {
    return new ReportsClient(this.#http);
  }

  get explorations(): ExplorationsClient {
    return new ExplorationsClient(this.#http);
  }

  get favourites(): FavouritesClient {
    return new FavouritesClient(this.#http);
  }

  get defaults(): DefaultsClient {
    return new DefaultsClient(this.#http);
  }

  get model(): ModelClient {
    return new ModelClient(this.#http);
  }

  get notifications(): NotificationsClient {
    return new NotificationsClient(this.#http);
  }

  get patches(): PatchesClient {
    return new PatchesClient(this.#http);
  }

  get schedules(): SchedulesClient {
    return new SchedulesClient(this.#http);
  }

  get live(): LiveClient {
    return new LiveClient(this.#http);
  }

  get service(): ServiceClient {
    return new ServiceClient(this.#http);
  }

  get sheets(): SheetsClient {
    return new SheetsClient(this.#http);
  }

  hosts(): Promise<Api.HostList> {
    return this.#http.json('GET', '/hosts');
  }

  plugins(): Promise<Api.PluginList> {
    return this.#http.json('GET', '/plugins');
  }

  /** Makes the host if it is new, and gives a token for its device agent. */
  addHost(name: string, more: Omit<Api.HostRequest, 'name'> = {}): Promise<Api.NewToken> {
    return this.#http.json('POST', '/hosts', { json: { name, ...more } });
  }

  secrets(): Promise<Api.SecretList> {
    return this.#http.json('GET', '/secrets');
  }

  setSecret(name: string, value: string): Promise<void> {
    return this.#http.json('PUT', `/secrets/${part(name)}`, { json: { value } });
  }

  deleteSecret(name: string): Promise<void> {
    return this.#http.json('DELETE', `/secrets/${part(name)}`);
  }

  devices(): Promise<Api.DeviceList> {
    return this.#http.json('GET', '/devices');
  }

  enrol(deviceId: string, enrolment: Api.Enrolment = {}): Promise<Api.Device> {
    return this.#http.json('PUT', `/devices/${part(deviceId)}/enrolment`, { json: enrolment });
  }

  withdraw(deviceId: string): Promise<Api.Device> {
    return this.#http.json('DELETE', `/devices/${part(deviceId)}/enrolment`);
  }

  uploadFile(file: Blob): Promise<Api.StoredFile> {
    return this.#http.json('POST', '/files', { file });
  }

  async downloadFile(sha256: string): Promise<Blob> {
    return (await this.#http.send('GET', `/files/${part(sha256)}`)).blob();
  }

  /** A file by the URL that an answer gave for it. */
  download(url: string): Promise<Response> {
    return this.#http.send('GET', url.replace(/^\/api\/v1/, ''));
  }

  /** Stands in for the caller's token in one download or upload, until it expires or that token is revoked. */
  link(request: Api.LinkRequest): Promise<Api.Link> {
    return this.#http.json('POST', '/links', { json: request });
  }

  inbox(): Promise<Api.Inbox> {
    return this.#http.json('GET', '/inbox');
  }

  diagnose(request: Api.DiagnosisRequest = {}): Promise<Api.Diagnosis> {
    return this.#http.json('POST', '/diagnosis', { json: request });
  }

  shakeDown(deviceId: string, request: Api.ShakedownRequest = {}): Promise<Api.Shakedown> {
    return this.#http.json('POST', `/devices/${part(deviceId)}/shakedown`, { json: request });
  }

  repair(request: Api.RepairRequest = {}): Promise<Api.Repair> {
    return this.#http.json('POST', '/repairs', { json: request });
  }

  queue(paging: Api.QueuePaging = {}, signal?: AbortSignal): Promise<Api.QueuePage> {
    return this.#http.json('GET', '/queue', { query: paging, signal });
  }

  follow(onEvent: (event: StreamEvent) => void, signal: AbortSignal): Promise<void> {
    return followEvents(this.#http, onEvent, signal);
  }
}
