import { Module } from '@nestjs/common';
import { FarmKey } from './farm-key.ts';
import { SecretsController } from './secrets.controller.ts';
import { SecretsService } from './secrets.service.ts';

@Module({
  controllers: [SecretsController],
  providers: [FarmKey, SecretsService],
  exports: [FarmKey, SecretsService],
})
export class SecretsModule {}
