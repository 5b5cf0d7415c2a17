import { z } from 'zod';
import { label } from './primitives.ts';

export const MAX_TEXT_BYTES = 64 << 10;
export const MAX_FILE_BYTES = 64 << 20;

export const TRANSFER_MS = 60_000;

export const FILE_TYPE = 'application/octet-stream';

export const Sha256 = z.string().regex(/^[\da-f]{64}$/, 'Use the SHA-256 of an uploaded file');

/** A part that climbs out of a folder, or that Windows would read as a drive, a stream or a device. */
const UNSAFE_PART = /^$|[. ]$|[\\:*?"<>|\p{Cc}]|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu;

/** A path within the task's folder, which means the same on every system. */
export const FileName = label(200).refine(
  (name) => !name.split('/').some((part) => UNSAFE_PART.test(part)),
  'Use a name within the task\'s folder, such as photos/cat.png: no "..", no slash first, and none of \\ : * ? " < > |',
);

/** adb's file transfer takes paths of up to 1,024 bytes. */
export const DevicePath = label(300).regex(
  /^(?:\/|\$\{)[^\p{Cc}]*$/u,
  'Use a whole path on the device, such as /sdcard/Download/notes.txt',
);

export const DeviceSource = label(2000).regex(
  /^(?:\/|content:\/\/|\$\{)[^\p{Cc}]*$/u,
  'Use a whole path on the device, such as /sdcard/Download/notes.txt, or a content:// URI',
);

export const TaskFiles = z
  .record(FileName, Sha256)
  .describe("What the task's folder holds at the start: each name with the SHA-256 of an uploaded file");
export type TaskFiles = z.infer<typeof TaskFiles>;

export const StoredFile = z.object({ size: z.int().min(0), sha256: Sha256 }).meta({ id: 'StoredFile' });
export type StoredFile = z.infer<typeof StoredFile>;

export const KeptFile = z.object({ name: FileName, ...StoredFile.shape });
export type KeptFile = z.infer<typeof KeptFile>;

export function fileUrl({ name, sha256 }: KeptFile): string {
  return `/api/v1/files/${sha256}?name=${encodeURIComponent(name)}`;
}
