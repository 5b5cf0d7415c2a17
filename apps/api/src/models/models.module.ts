import { Module } from '@nestjs/common';
import { BlobsModule } from '../blobs/blobs.module.ts';
import { EventsModule } from '../events/events.module.ts';
import { Budgets } from './budgets.ts';
import { CallsService } from './calls.service.ts';
import { ModelsController } from './models.controller.ts';
import { ModelsService } from './models.service.ts';

@Module({
  imports: [BlobsModule, EventsModule],
  controllers: [ModelsController],
  providers: [Budgets, ModelsService, CallsService],
  exports: [ModelsService],
})
export class ModelsModule {}
