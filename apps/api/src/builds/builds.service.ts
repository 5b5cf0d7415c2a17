import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Injectable, StreamableFile } from '@nestjs/common';
import { APK_TYPE, type Build } from '#contracts';
import { InputError, readApk } from '#importers';
import { blobKey, BlobStore } from '../blobs/blob-store.ts';
import { Database } from '../database/database.ts';
import type { Build as BuildRow } from '../database/generated/client.ts';
import { ApiError, notFound } from '../http/api-error.ts';

const MAX_APK_BYTES = 2 ** 31;

export function toBuild({ id, sha256, app, versionCode, versionName, createdAt }: BuildRow): Build {
  return {
    id,
    sha256,
    app,
    version_code: versionCode,
    version_name: versionName,
    created_at: createdAt.toISOString(),
  };
}

@Injectable()
export class BuildsService {
  constructor(
    private readonly db: Database,
    private readonly blobs: BlobStore,
  ) {}

  /** The same bytes give the same build. */
  async upload(projectId: string, body: Readable, declaredBytes: number): Promise<Build> {
    refuseOversize(declaredBytes);
    const folder = await mkdtemp(join(tmpdir(), 'tapfarm-upload-'));
    try {
      const file = join(folder, 'build.apk');
      await pipeline(body, limited, createWriteStream(file));
      const facts = await readApk(file, 'The upload');
      await this.blobs.put(blobKey(projectId, `${facts.sha256}.apk`), file);
      await this.db.build.createMany({ data: { projectId, ...facts }, skipDuplicates: true });
      return toBuild(await this.db.build.findFirstOrThrow({ where: { projectId, sha256: facts.sha256 } }));
    } catch (error) {
      throw error instanceof InputError ? new ApiError(400, 'not_an_apk', error.message) : error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async find(projectId: string, id: string): Promise<BuildRow> {
    const build = await this.db.build.findUnique({ where: { id, projectId } });
    if (!build) throw notFound(`build ${id}`);
    return build;
  }

  async download({ projectId, sha256 }: BuildRow): Promise<StreamableFile> {
    const stored = await this.blobs.read(blobKey(projectId, `${sha256}.apk`));
    if (!stored) throw notFound('file for this build in the blob store. Upload it again');
    return new StreamableFile(stored, { type: APK_TYPE });
  }
}

function refuseOversize(bytes: number): void {
  if (bytes > MAX_APK_BYTES) throw new ApiError(413, 'too_large', 'A build can be at most 2 GiB');
}

async function* limited(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    refuseOversize((bytes += chunk.length));
    yield chunk;
  }
}
