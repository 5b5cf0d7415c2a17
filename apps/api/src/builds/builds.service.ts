import { Injectable, StreamableFile } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { APK_TYPE, type Build } from '#contracts';
import { InputError, readApk } from '#importers';
import { blobKey, BlobStore } from '../blobs/blob-store.ts';
import { Database } from '../database/database.ts';
import type { Build as BuildRow } from '../database/generated/client.ts';
import { ApiError, notFound } from '../http/api-error.ts';
import { withUpload } from '../http/upload.ts';

const LIMIT = { type: APK_TYPE, bytes: 2 ** 31, refusal: 'A build can be at most 2 GiB' };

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
  upload(projectId: string, request: FastifyRequest): Promise<Build> {
    return withUpload(request, LIMIT, async ({ file }) => {
      const facts = await readApk(file, 'The upload').catch((error: unknown) => {
        throw error instanceof InputError ? new ApiError(400, 'not_an_apk', error.message) : error;
      });
      await this.blobs.put(blobKey(projectId, `${facts.sha256}.apk`), file);
      await this.db.build.createMany({ data: { projectId, ...facts }, skipDuplicates: true });
      return toBuild(await this.db.build.findFirstOrThrow({ where: { projectId, sha256: facts.sha256 } }));
    });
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
