import { describe, expect, test } from '@jest/globals';
import { describeFarm } from './support/farm-behaviour.ts';
import { describeReplicas } from './support/farm-schedules.ts';
import { startFleet, SHOP } from './support/farm.ts';
import { fleetAvailable } from './support/fleet-services.ts';
import { until } from './support/until.ts';
import { watcher } from './support/watcher.ts';

(fleetAvailable ? describe : describe.skip)('a fleet on PostgreSQL, Redis and MinIO', () => {
  describeFarm(startFleet, (farm) => {
    describeReplicas(farm);

    test("a viewer gets live frames from another replica's host", async () => {
      const { id, device } = await until('a lease', () =>
        farm()
          .client.lease({ device: { pool: 'simulated' } })
          .catch(() => undefined),
      );
      // Before anyone watches, so that the first frame is not of what an earlier test has left.
      await farm().client.drive(id, { steps: [{ key: 'home' }] });
      const viewer = watcher(farm().client, device.id);
      try {
        const home = await viewer.frame();
        await farm().client.drive(id, { steps: [{ launch: SHOP }] });
        expect(await viewer.frame(home)).not.toBe(home);
      } finally {
        viewer.link.close();
        await farm().client.release(id);
      }
    });

    test("revoking a host's token stops its device agent", async () => {
      const { tokens } = await farm().client.tokens();
      await farm().client.revokeToken(tokens.find(({ name }) => name === 'host rack-1')!.id);
      expect(await farm().process.exited).toBe(3);
      expect(farm().process.stderr).toContain('revoked');
    });
  });
});
