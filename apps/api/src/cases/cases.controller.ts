import { Body, Controller, Get, Header, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiProduces } from '@nestjs/swagger';
import {
  ApproveRequest,
  CaseDetail,
  CaseFilter,
  CaseIndex,
  CaseName,
  CasePage,
  CasesUpdate,
  CaseUpdate,
  ForgetRequest,
  Id,
  RestoreRequest,
  Revision,
  SavedCase,
  SaveRequest,
  SaveTaskRequest,
  TaskRevision,
  VersionChoice,
  VersionFilter,
  VersionPage,
} from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { CasesService } from './cases.service.ts';
import { RevisionsService } from './revisions.service.ts';

const NAME = { schema: CaseName };

@Controller()
export class CasesController {
  constructor(
    private readonly cases: CasesService,
    private readonly revisions: RevisionsService,
  ) {}

  @Get('cases')
  @Route('viewer', 'List saved cases, oldest first', CasePage)
  list(@Who() { project }: Member, @Query({ schema: CaseFilter }) filter: CaseFilter): Promise<CasePage> {
    return this.cases.list(project.id, filter);
  }

  @Get('case-index')
  @Route('viewer', 'The folders and tags of the cases that are not archived', CaseIndex)
  index(@Who() { project }: Member): Promise<CaseIndex> {
    return this.cases.index(project.id);
  }

  @Post('cases')
  @Route('tester', 'Save a version of the case with this number or id, or make a case', Revision)
  save(@Who() member: Member, @Body({ schema: SaveRequest }) request: SaveRequest): Promise<Revision> {
    return this.revisions.save(member, request);
  }

  @Post('tasks/:id/save')
  @Route('tester', "Save a task's case, with what it learnt", TaskRevision)
  saveTask(
    @Who() member: Member,
    @Param('id', { schema: Id }) id: string,
    @Body({ schema: SaveTaskRequest.default({}) }) request: SaveTaskRequest,
  ): Promise<TaskRevision> {
    return this.revisions.saveTask(member, id, request);
  }

  @Get('cases/:name')
  @Route('viewer', 'Read a version of a case', CaseDetail)
  get(
    @Who() { project }: Member,
    @Param('name', NAME) name: string,
    @Query({ schema: VersionChoice }) choice: VersionChoice,
  ): Promise<CaseDetail> {
    return this.cases.get(project.id, name, choice);
  }

  @Patch('cases')
  @Route('tester', 'Move or archive many cases, or bring them back', 204)
  updateMany(@Who() { project }: Member, @Body({ schema: CasesUpdate }) update: CasesUpdate): Promise<void> {
    return this.cases.updateMany(project.id, update);
  }

  @Patch('cases/:name')
  @Route('tester', 'Renumber, move or archive a case, or bring it back', SavedCase)
  update(
    @Who() { project }: Member,
    @Param('name', NAME) name: string,
    @Body({ schema: CaseUpdate }) update: CaseUpdate,
  ): Promise<SavedCase> {
    return this.cases.update(project.id, name, update);
  }

  @Get('cases/:name/versions')
  @Route('viewer', "List a case's versions, newest first", VersionPage)
  versions(
    @Who() { project }: Member,
    @Param('name', NAME) name: string,
    @Query({ schema: VersionFilter }) filter: VersionFilter,
  ): Promise<VersionPage> {
    return this.cases.versions(project.id, name, filter);
  }

  @Get('cases/:name/export')
  @Route('viewer', 'A version of a case as a flow file')
  @ApiProduces('application/yaml')
  @Header('content-type', 'application/yaml; charset=utf-8')
  export(
    @Who() { project }: Member,
    @Param('name', NAME) name: string,
    @Query({ schema: VersionChoice }) choice: VersionChoice,
  ): Promise<string> {
    return this.cases.export(project.id, name, choice);
  }

  @Post('cases/:name/approve')
  @Route('tester', 'Approve the kept steps of a version', Revision)
  approve(
    @Who() member: Member,
    @Param('name', NAME) name: string,
    @Body({ schema: ApproveRequest }) request: ApproveRequest,
  ): Promise<Revision> {
    return this.revisions.approve(member, name, request);
  }

  @Post('cases/:name/forget')
  @Route('tester', 'Drop kept steps, so that the autopilot runs their words afresh', Revision)
  forget(
    @Who() member: Member,
    @Param('name', NAME) name: string,
    @Body({ schema: ForgetRequest.default({}) }) request: ForgetRequest,
  ): Promise<Revision> {
    return this.revisions.forget(member, name, request);
  }

  @Post('cases/:name/restore')
  @Route('tester', "Make an old version's content the newest", Revision)
  restore(
    @Who() member: Member,
    @Param('name', NAME) name: string,
    @Body({ schema: RestoreRequest }) request: RestoreRequest,
  ): Promise<Revision> {
    return this.revisions.restore(member, name, request);
  }
}
