import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { Id, PassLink, PersonChange, PersonList, RoleRequest, TokenChoice } from '#contracts';
import { type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { PeopleService } from './people.service.ts';

const PersonId = Param('id', { schema: Id });
const Choice = Query({ schema: TokenChoice });

@Controller('people')
export class PeopleController {
  constructor(private readonly people: PeopleService) {}

  @Get()
  @Route('admin', "List the project's people. A farm admin gets all of the farm's", PersonList)
  async list(@Who() member: Member): Promise<PersonList> {
    return { people: await this.people.list(member) };
  }

  @Put(':id/role')
  @Route('admin', "Change a person's role in the project. A first one takes an invitation", 204)
  setRole(
    @Who() member: Member,
    @PersonId id: string,
    @Choice choice: TokenChoice,
    @Body({ schema: RoleRequest }) { role }: RoleRequest,
  ): Promise<void> {
    return this.people.setRole(member, { id, ...choice }, role);
  }

  @Delete(':id/role')
  @Route('admin', 'Take a person out of the project', 204)
  dropRole(@Who() member: Member, @PersonId id: string, @Choice choice: TokenChoice): Promise<void> {
    return this.people.dropRole(member, { id, ...choice });
  }

  @Post(':id/reset')
  @Route(
    'admin',
    "End a person's password and sign-ins, and make a link that sets a new password",
    PassLink,
    201,
  )
  reset(@Who() member: Member, @PersonId id: string, @Choice choice: TokenChoice): Promise<PassLink> {
    return this.people.reset(member, { id, ...choice });
  }

  @Patch(':id')
  @Route('farm admin', 'Make a person no longer a farm admin. To make one takes an invitation', 204)
  change(
    @Who() member: Member,
    @PersonId id: string,
    @Choice choice: TokenChoice,
    @Body({ schema: PersonChange }) change: PersonChange,
  ): Promise<void> {
    return this.people.setFarmAdmin(member, { id, ...choice }, change.farm_admin);
  }

  @Delete(':id')
  @Route('farm admin', 'Remove a person from the farm', 204)
  remove(@Who() member: Member, @PersonId id: string, @Choice choice: TokenChoice): Promise<void> {
    return this.people.remove(member, { id, ...choice });
  }
}
