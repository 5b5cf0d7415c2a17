import { Controller, Get, Param, Post, Query, Req, type StreamableFile } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { FILE_TYPE, FileName, Id, Sha256, StoredFile, strict } from '#contracts';
import { type HostCaller, type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { FilesService } from './files.service.ts';

const Download = strict({ name: FileName.optional().describe('What a browser saves it as') });

@Controller()
export class FilesController {
  constructor(private readonly files: FilesService) {}

  @Post('files')
  @Route('tester', 'Upload a file for a case to push', StoredFile, 201)
  @ApiConsumes(FILE_TYPE)
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  upload(@Who() member: Member, @Req() request: FastifyRequest): Promise<StoredFile> {
    return this.files.store(member.project.id, request);
  }

  @Get('files/:sha256')
  @Route('viewer', 'Download a file that a step kept')
  download(
    @Who() member: Member,
    @Param('sha256', { schema: Sha256 }) sha256: string,
    @Query({ schema: Download }) { name }: { name?: string },
  ): Promise<StreamableFile> {
    return this.files.read(member.project.id, sha256, name);
  }

  @Post('agent/leases/:id/files')
  @Route('host', 'Store a file that a step keeps', StoredFile, 201)
  async keep(
    @Who() { hostId }: HostCaller,
    @Param('id', { schema: Id }) id: string,
    @Req() request: FastifyRequest,
  ): Promise<StoredFile> {
    return this.files.store(await this.files.projectOf(hostId, id), request);
  }

  @Get('agent/leases/:id/files/:sha256')
  @Route('host', 'Fetch a file that a step pushes')
  async fetch(
    @Who() { hostId }: HostCaller,
    @Param('id', { schema: Id }) id: string,
    @Param('sha256', { schema: Sha256 }) sha256: string,
  ): Promise<StreamableFile> {
    return this.files.read(await this.files.projectOf(hostId, id), sha256);
  }
}
