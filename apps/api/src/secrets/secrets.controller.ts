import { Body, Controller, Delete, Get, Param, Put } from '@nestjs/common';
import { SecretList, SecretValue, VariableName } from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { SecretsService } from './secrets.service.ts';

@Controller('secrets')
export class SecretsController {
  constructor(private readonly secrets: SecretsService) {}

  @Get()
  @Route('tester', 'List the names of secrets. No route gives their values', SecretList)
  list(@Who() member: Member): Promise<SecretList> {
    return this.secrets.list(member.project.id);
  }

  @Put(':name')
  @Route('admin', 'Set a secret', 204)
  set(
    @Who() member: Member,
    @Param('name', { schema: VariableName }) name: string,
    @Body({ schema: SecretValue }) { value }: SecretValue,
  ): Promise<void> {
    return this.secrets.set(member.project.id, name, value);
  }

  @Delete(':name')
  @Route('admin', 'Delete a secret', 204)
  delete(@Who() member: Member, @Param('name', { schema: VariableName }) name: string): Promise<void> {
    return this.secrets.delete(member.project.id, name);
  }
}
