/** The browser reads the blob some time after the click. */
const KEPT_MS = 60_000;

/** Has the browser save what the farm serves at this URL, as a stream. */
export function download(url: string, name: string = ''): void {
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
}

export function saveBlob(blob: Blob, name: string): void {
  const url = URL.createObjectURL(blob);
  download(url, name);
  setTimeout(() => URL.revokeObjectURL(url), KEPT_MS);
}
