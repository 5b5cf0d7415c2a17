import { Controller, Get, Param, Res, type StreamableFile } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { EvidenceService } from './evidence.service.ts';

const EvidenceName = z.string().regex(/^[\da-f]{64}\.(?:jpg|xml)$/, 'Use a URL from a trace');

@Controller('evidence')
export class EvidenceController {
  constructor(private readonly evidence: EvidenceService) {}

  @Get(':name')
  @Route('viewer', "A step's screenshot or UI tree")
  async read(
    @Who() member: Member,
    @Param('name', { schema: EvidenceName }) name: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StreamableFile> {
    const file = await this.evidence.read(member.project.id, name);
    reply.header('cache-control', 'private, max-age=31536000, immutable');
    return file;
  }
}
