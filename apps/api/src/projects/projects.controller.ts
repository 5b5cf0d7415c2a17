import { Body, Controller, Get, Post } from '@nestjs/common';
import { NameRequest, Project, ProjectList } from '#contracts';
import { Database, isDuplicate } from '../database/database.ts';
import { ApiError } from '../http/api-error.ts';
import { Route } from '../http/route.ts';

const select = { id: true, name: true };

@Controller('projects')
export class ProjectsController {
  constructor(private readonly db: Database) {}

  @Get()
  @Route('farm admin', 'List projects', ProjectList)
  async list(): Promise<ProjectList> {
    return { projects: await this.db.project.findMany({ select, orderBy: { name: 'asc' } }) };
  }

  @Post()
  @Route('farm admin', 'Make a project', Project, 201)
  create(@Body({ schema: NameRequest }) { name }: NameRequest): Promise<Project> {
    return this.db.project.create({ select, data: { name } }).catch((error: unknown) => {
      throw isDuplicate(error) ? new ApiError(409, 'exists', `There is a project "${name}" already`) : error;
    });
  }
}
