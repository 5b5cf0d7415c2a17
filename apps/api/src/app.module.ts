import { type DynamicModule, Module } from '@nestjs/common';
import { AccessModule } from './access/access.module.ts';
import { AttemptsModule } from './attempts/attempts.module.ts';
import { AuditModule } from './audit/audit.module.ts';
import { BatchesModule } from './batches/batches.module.ts';
import { BlobStore } from './blobs/blob-store.ts';
import { BlobsModule } from './blobs/blobs.module.ts';
import { Bus } from './bus/bus.ts';
import { CasesModule } from './cases/cases.module.ts';
import { ApiConfig } from './config.ts';
import { Database } from './database/database.ts';
import { DefaultsModule } from './defaults/defaults.module.ts';
import { DeletionModule } from './deletion/deletion.module.ts';
import { ServiceModule } from './devices/service.module.ts';
import { DiagnosisModule } from './diagnosis/diagnosis.module.ts';
import { DispatchModule } from './dispatch/dispatch.module.ts';
import { REDIS } from './dispatch/host-queues.ts';
import { EventsModule } from './events/events.module.ts';
import { ExplorationsModule } from './explorations/explorations.module.ts';
import { FavouritesModule } from './favourites/favourites.module.ts';
import { FlowsModule } from './flows/flows.module.ts';
import { HistoryModule } from './history/history.module.ts';
import { HostsModule } from './hosts/hosts.module.ts';
import { InboxModule } from './inbox/inbox.module.ts';
import { FarmKey } from './key/farm-key.ts';
import { LeasesModule } from './leases/leases.module.ts';
import { LiveModule } from './live/live.module.ts';
import { NotificationsModule } from './notifications/notifications.module.ts';
import { PatchesModule } from './patches/patches.module.ts';
import { PeopleModule } from './people/people.module.ts';
import { PluginsModule } from './plugins/plugins.module.ts';
import { PoolsModule } from './pools/pools.module.ts';
import { ProjectsModule } from './projects/projects.module.ts';
import { QueueModule } from './queue/queue.module.ts';
import { Reconciler } from './reconciler.ts';
import { RecordingsModule } from './recordings/recordings.module.ts';
import { ReportsModule } from './reports/reports.module.ts';
import { RetentionModule } from './retention/retention.module.ts';
import { SchedulesModule } from './schedules/schedules.module.ts';
import { SecretsModule } from './secrets/secrets.module.ts';
import { Setup } from './setup.ts';
import { SheetsModule } from './sheets/sheets.module.ts';
import { SteeringModule } from './steering/steering.module.ts';
import type { Stores } from './stores.ts';
import { TasksModule } from './tasks/tasks.module.ts';

@Module({
  imports: [
    AccessModule,
    AttemptsModule,
    AuditModule,
    BatchesModule,
    BlobsModule,
    CasesModule,
    DefaultsModule,
    DeletionModule,
    DiagnosisModule,
    DispatchModule,
    EventsModule,
    ExplorationsModule,
    HistoryModule,
    FavouritesModule,
    HostsModule,
    InboxModule,
    LeasesModule,
    LiveModule,
    NotificationsModule,
    PatchesModule,
    PeopleModule,
    PluginsModule,
    PoolsModule,
    ProjectsModule,
    QueueModule,
    RecordingsModule,
    ReportsModule,
    RetentionModule,
    SchedulesModule,
    SecretsModule,
    ServiceModule,
    SheetsModule,
    FlowsModule,
    SteeringModule,
    TasksModule,
  ],
  providers: [Reconciler, Setup],
})
export class AppModule {
  /** Makes the settings, the key and the open stores injectable everywhere. */
  static on(config: ApiConfig, { database, redis, bus, blobs }: Stores): DynamicModule {
    const providers = [
      { provide: ApiConfig, useValue: config },
      FarmKey,
      { provide: Database, useValue: database },
      { provide: REDIS, useFactory: () => redis },
      { provide: Bus, useValue: bus },
      { provide: BlobStore, useValue: blobs },
    ];
    return { module: AppModule, global: true, providers, exports: providers };
  }
}
