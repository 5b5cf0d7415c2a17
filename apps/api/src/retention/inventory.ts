import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { Space } from '#contracts';
import { BlobStore } from '../blobs/blob-store.ts';

export interface Stored {
  name: string;
  size: number;
  at: Date;
}

/** What a project has in the blob store. */
export interface Stock {
  space: Space;
  /** A UI tree's name may lack its .gz. */
  sizeOf(name: string): number;
  /** Files, sheets and APKs. */
  uploads: Stored[];
}

const KINDS: [RegExp, keyof Space][] = [
  [/\.(?:jpg|xml\.gz)$/, 'evidence'],
  [/\.(?:log\.gz|webm)$/, 'recordings'],
  [/\.apk$/, 'builds'],
  [/\.report$/, 'reports'],
];

/** Reads the store itself, since no table knows of an upload that nothing uses. */
@Injectable()
export class Inventory {
  constructor(private readonly blobs: BlobStore) {}

  async take(projectId: string, signal?: AbortSignal): Promise<Stock> {
    const space = { total: 0, evidence: 0, recordings: 0, builds: 0, files: 0, reports: 0 };
    // By the start of their hashes, since the names of millions would fill the memory.
    const sizes = new Map<number, number>();
    const keyOf = (name: string): number => parseInt(name.slice(0, 13), 16);
    const uploads: Stored[] = [];
    for await (const { key, size, at } of this.blobs.list(projectId)) {
      const blob = { name: posix.basename(key), size, at };
      signal?.throwIfAborted();
      const kind = KINDS.find(([pattern]) => pattern.test(blob.name))?.[1] ?? 'files';
      space.total += blob.size;
      space[kind] += blob.size;
      if (kind !== 'reports') sizes.set(keyOf(blob.name), blob.size);
      if (/^[0-9a-f]{64}\.(?:bin|sheet|apk)$/.test(blob.name)) uploads.push(blob);
    }
    return { space, uploads, sizeOf: (name) => sizes.get(keyOf(name)) ?? 0 };
  }
}
