import type * as Api from '#contracts';
import type { Transport, Upload } from './transport.ts';

/** Cases to and from spreadsheets. */
export class SheetsClient {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  /** Unless it is a dry run, a sheet with problems is refused with the code `sheet_problems`. */
  import(file: Upload, request: Api.SheetImportRequest = {}): Promise<Api.SheetImport> {
    // A list is given by repeating its parameter.
    const query = new URLSearchParams(
      Object.entries(request).flatMap(([name, value]) =>
        [value ?? []].flat().map((each): [string, string] => [name, String(each)]),
      ),
    );
    return this.#http.json('POST', `/sheets?${query.toString()}`, { file });
  }

  stored(id: string): Promise<Api.StoredSheet> {
    return this.#http.json('GET', `/sheets/${encodeURIComponent(id)}`);
  }

  async template(style: Api.SheetStyle = {}): Promise<Blob> {
    return (await this.#http.send('GET', '/sheets/template', { query: style })).blob();
  }

  async export(request: Api.SheetExportRequest = {}): Promise<Blob> {
    return (await this.#http.send('GET', '/sheets/export', { query: request })).blob();
  }
}
