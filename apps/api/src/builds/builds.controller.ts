import { Readable } from 'node:stream';
import { Controller, Post, Req } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { APK_TYPE, Build } from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { ApiError } from '../http/api-error.ts';
import { Route } from '../http/route.ts';
import { BuildsService } from './builds.service.ts';

@Controller('builds')
export class BuildsController {
  constructor(private readonly builds: BuildsService) {}

  @Post()
  @Route('tester', 'Upload an APK', Build, 201)
  @ApiConsumes(APK_TYPE)
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  upload(@Who() member: Member, @Req() { body, headers }: FastifyRequest): Promise<Build> {
    if (!(body instanceof Readable))
      throw new ApiError(415, 'wrong_type', `Send the APK as the body, with the type ${APK_TYPE}`);
    return this.builds.upload(member.project.id, body, Number(headers['content-length']));
  }
}
