import { Body, Controller, Param, Post } from '@nestjs/common';
import { GuidanceRequest, Id, Resumption, SteeringOrders, SteeringReport, Task } from '#contracts';
import { type HostCaller, type Member, Who } from '../access/caller.ts';
import { Route } from '../http/route.ts';
import { TasksService } from '../tasks/tasks.service.ts';
import { SteeringService } from './steering.service.ts';

@Controller()
export class SteeringController {
  constructor(
    private readonly steering: SteeringService,
    private readonly tasks: TasksService,
  ) {}

  @Post('tasks/:id/pause')
  @Route('tester', 'Pause a task. It is "pausing" until its input has stopped', Task)
  async pause(@Who() member: Member, @Param('id', { schema: Id }) id: string): Promise<Task> {
    await this.steering.pause(member, id);
    return this.tasks.get(member.project.id, id);
  }

  @Post('tasks/:id/resume')
  @Route('tester', 'Resume a paused task', Task)
  async resume(
    @Who() member: Member,
    @Param('id', { schema: Id }) id: string,
    @Body({ schema: Resumption.default({}) }) resumption: Resumption,
  ): Promise<Task> {
    await this.steering.resume(member, id, resumption);
    return this.tasks.get(member.project.id, id);
  }

  @Post('tasks/:id/release')
  @Route('tester', "Let a paused task's device go. Resuming then waits for the same device", Task)
  async release(@Who() member: Member, @Param('id', { schema: Id }) id: string): Promise<Task> {
    await this.steering.release(member, id);
    return this.tasks.get(member.project.id, id);
  }

  @Post('tasks/:id/guidance')
  @Route('tester', "Tell a task's autopilot something. The trace shows when it was taken up", Task)
  async guide(
    @Who() member: Member,
    @Param('id', { schema: Id }) id: string,
    @Body({ schema: GuidanceRequest }) { text }: GuidanceRequest,
  ): Promise<Task> {
    await this.steering.guide(member, id, text);
    return this.tasks.get(member.project.id, id);
  }

  @Post('agent/attempts/:id/steering')
  @Route('host', 'Say where an attempt stands, and hear what is wanted of it', SteeringOrders)
  sync(
    @Who() { hostId }: HostCaller,
    @Param('id', { schema: Id }) id: string,
    @Body({ schema: SteeringReport }) report: SteeringReport,
  ): Promise<SteeringOrders> {
    return this.steering.sync(hostId, id, report);
  }
}
