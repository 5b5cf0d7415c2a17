import { Module } from '@nestjs/common';
import { BlobsModule } from '../blobs/blobs.module.ts';
import { BuildsModule } from '../builds/builds.module.ts';
import { DispatchModule } from '../dispatch/dispatch.module.ts';
import { EventsModule } from '../events/events.module.ts';
import { ModelsModule } from '../models/models.module.ts';
import { SecretsModule } from '../secrets/secrets.module.ts';
import { AttemptsController } from './attempts.controller.ts';
import { AttemptsService } from './attempts.service.ts';
import { StepRecordsService } from './step-records.service.ts';

@Module({
  imports: [ModelsModule, BlobsModule, BuildsModule, DispatchModule, EventsModule, SecretsModule],
  controllers: [AttemptsController],
  providers: [AttemptsService, StepRecordsService],
  exports: [AttemptsService],
})
export class AttemptsModule {}
