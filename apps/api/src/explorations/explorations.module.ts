import { Module } from '@nestjs/common';
import { BatchesModule } from '../batches/batches.module.ts';
import { DeletionModule } from '../deletion/deletion.module.ts';
import { EventsModule } from '../events/events.module.ts';
import { FilesModule } from '../files/files.module.ts';
import { SecretsModule } from '../secrets/secrets.module.ts';
import { SteeringModule } from '../steering/steering.module.ts';
import { TasksModule } from '../tasks/tasks.module.ts';
import { ExplorationsController } from './explorations.controller.ts';
import { ExplorationsService } from './explorations.service.ts';
import { GoalsService } from './goals.service.ts';
import { StretchesService } from './stretches.service.ts';

@Module({
  imports: [
    BatchesModule,
    DeletionModule,
    EventsModule,
    FilesModule,
    SecretsModule,
    SteeringModule,
    TasksModule,
  ],
  controllers: [ExplorationsController],
  providers: [ExplorationsService, GoalsService, StretchesService],
})
export class ExplorationsModule {}
