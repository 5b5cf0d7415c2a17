import { Injectable, StreamableFile } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import {
  FILE_TYPE,
  MAX_FILE_BYTES,
  type Path,
  type Problem,
  type StoredFile,
  type TaskFiles,
} from '#contracts';
import { blobKey, BlobStore } from '../blobs/blob-store.ts';
import { Database } from '../database/database.ts';
import { ApiError, invalid, notFound } from '../http/api-error.ts';
import { withUpload } from '../http/upload.ts';

/** What tasks push and pull, each stored once for its content. Names live in cases and step records. */
@Injectable()
export class FilesService {
  constructor(
    private readonly db: Database,
    private readonly blobs: BlobStore,
  ) {}

  store(projectId: string, request: FastifyRequest): Promise<StoredFile> {
    const limit = { bytes: MAX_FILE_BYTES, refusal: 'A file can be at most 64 MiB', type: FILE_TYPE };
    return withUpload(request, limit, async ({ file, size, sha256 }) => {
      await this.blobs.put(blobKey(projectId, `${sha256}.bin`), file);
      return { size, sha256 };
    });
  }

  /** Always as a download, since a browser would run a page that an app wrote. */
  async read(projectId: string, sha256: string, name: string = sha256): Promise<StreamableFile> {
    const stored = await this.blobs.read(blobKey(projectId, `${sha256}.bin`));
    if (!stored) throw notFound(`file ${sha256}`);
    const last = encodeURIComponent(name.slice(name.lastIndexOf('/') + 1)).replace(/['()]/g, '_');
    return new StreamableFile(stored, {
      type: FILE_TYPE,
      disposition: `attachment; filename*=UTF-8''${last}`,
    });
  }

  /** Refuses names whose content was never uploaded. `base` is their place in the request. */
  async require(projectId: string, files: TaskFiles | undefined, base: Path): Promise<void> {
    const problems: Problem[] = [];
    for (const [name, sha256] of Object.entries(files ?? {})) {
      if (await this.blobs.has(blobKey(projectId, `${sha256}.bin`))) continue;
      problems.push({
        path: [...base, name],
        message: 'No such file has been uploaded. Send it to POST /api/v1/files first',
      });
    }
    if (problems.length > 0) throw invalid(problems);
  }

  /** A host reaches a project's files only while that project holds one of its devices. */
  async projectOf(hostId: string, leaseId: string): Promise<string> {
    const lease = await this.db.lease.findUnique({ where: { id: leaseId, device: { hostId } } });
    if (!lease) throw new ApiError(410, 'lease_ended', "The lease has ended, or is not this host's");
    return lease.projectId;
  }
}
