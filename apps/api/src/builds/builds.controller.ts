import { Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { APK_TYPE, Build } from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { BuildsService } from './builds.service.ts';

@Controller('builds')
export class BuildsController {
  constructor(private readonly builds: BuildsService) {}

  @Post()
  @Route('tester', 'Upload an APK', Build, 201)
  @ApiConsumes(APK_TYPE)
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  upload(@Who() member: Member, @Req() request: FastifyRequest): Promise<Build> {
    return this.builds.upload(member.project.id, request);
  }
}
