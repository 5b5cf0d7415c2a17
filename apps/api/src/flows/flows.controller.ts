import { Body, Controller, Post } from '@nestjs/common';
import { FlowImport, FlowImportRequest } from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { FlowsService } from './flows.service.ts';

const BODY = { schema: FlowImportRequest };

@Controller()
export class FlowsController {
  constructor(private readonly flows: FlowsService) {}

  @Post('flows/preview')
  @Route('tester', 'See what importing flow files would do, and what would not carry over', FlowImport)
  preview(@Who() member: Member, @Body(BODY) request: FlowImportRequest): Promise<FlowImport> {
    return this.flows.import(member, request, { save: false });
  }

  @Post('flows')
  @Route('tester', 'Save as cases the Maestro or Tapfarm flow files that have no problem', FlowImport)
  import(@Who() member: Member, @Body(BODY) request: FlowImportRequest): Promise<FlowImport> {
    return this.flows.import(member, request, { save: true });
  }
}
