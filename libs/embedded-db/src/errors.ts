/** Another live process has the data folder open. */
export class DataDirLockedError extends Error {
  override readonly name = 'DataDirLockedError';
  readonly dataDir: string;

  constructor(dataDir: string) {
    super(`Another Tapfarm is using the database in ${dataDir}. Stop it, or choose another data folder.`);
    this.dataDir = dataDir;
  }
}
