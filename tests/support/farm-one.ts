import type { FarmClient } from '#client';
import type { LeaseRequest } from '#contracts';
import { until } from './until.ts';

/** The phone that the tests of `describeFarm` share. */
export const onOne = { device: { id: 'one' } };

/** A device stays busy until its host has let go, which may be after its last holder has been answered. */
export const leaseOne = (client: FarmClient, more: LeaseRequest = {}) =>
  until('a lease of the device', () => client.lease({ ...onOne, ...more }).catch(() => undefined));
