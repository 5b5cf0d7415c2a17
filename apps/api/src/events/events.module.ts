import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.ts';
import { Announcer } from './announcer.ts';
import { EventsController } from './events.controller.ts';

@Module({
  imports: [AccessModule],
  controllers: [EventsController],
  providers: [Announcer],
  exports: [Announcer],
})
export class EventsModule {}
