import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.ts';
import { SecretsModule } from '../secrets/secrets.module.ts';
import { Dispatcher } from './dispatcher.ts';
import { HostQueues } from './host-queues.ts';

@Module({
  imports: [EventsModule, SecretsModule],
  providers: [Dispatcher, HostQueues],
  exports: [Dispatcher, HostQueues],
})
export class DispatchModule {}
