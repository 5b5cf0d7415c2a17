import { Body, Controller, Delete, Param, Post, Put } from '@nestjs/common';
import { Device, Id, PinGrant, PinRequest, PinTry } from '#contracts';
import { type HostCaller, type Member, Who } from '../access/caller.ts';
import { Database } from '../database/database.ts';
import { Route } from '../http/route.ts';
import { FarmKey } from '../key/farm-key.ts';
import { DevicesService } from './devices.service.ts';

/**
 * A phone locks itself up, or wipes itself, after some wrong PINs. So its host gets the PIN for one try, and for
 * another only once that has worked, whatever is restarted in between.
 */
@Controller()
export class PinsController {
  constructor(
    private readonly db: Database,
    private readonly key: FarmKey,
    private readonly devices: DevicesService,
  ) {}

  @Put('devices/:id/pin')
  @Route('farm admin', "Give the farm the PIN of a device's screen lock. Only its host can read it", Device)
  set(
    @Who() member: Member,
    @Param('id', { schema: Id }) id: string,
    @Body({ schema: PinRequest }) { pin }: PinRequest,
  ): Promise<Device> {
    return this.devices.setPin(member.project.id, id, this.key.seal(pin, placeOf(id)));
  }

  @Delete('devices/:id/pin')
  @Route('farm admin', "Have the farm forget a device's PIN", Device)
  clear(@Who() member: Member, @Param('id', { schema: Id }) id: string): Promise<Device> {
    return this.devices.setPin(member.project.id, id, null);
  }

  @Post('agent/devices/pin')
  @Route('host', "Get a device's PIN for one try", PinGrant)
  async take(
    @Who() { hostId }: HostCaller,
    @Body({ schema: PinTry }) { stable_id: stableId, try_id: pinTry }: PinTry,
  ): Promise<PinGrant> {
    const [row] = await this.db.device.updateManyAndReturn({
      where: { hostId, stableId, pin: { not: null }, OR: [{ pinTry: null }, { pinTry }] },
      data: { pinTry },
    });
    return { pin: row?.pin ? this.key.open(row.pin, placeOf(row.id)) : null };
  }

  @Post('agent/devices/pin/return')
  @Route('host', 'Say that a try at a PIN has worked, or was never made', 204)
  async giveBack(
    @Who() { hostId }: HostCaller,
    @Body({ schema: PinTry }) { stable_id: stableId, try_id: pinTry }: PinTry,
  ): Promise<void> {
    await this.db.device.updateMany({ where: { hostId, stableId, pinTry }, data: { pinTry: null } });
  }
}

function placeOf(deviceId: string): string {
  return `pin ${deviceId}`;
}
