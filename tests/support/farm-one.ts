import type { FarmClient } from '#client';
import type { LeaseRequest } from '#contracts';
import { leaseOnceFree } from './lease.ts';

/** The phone that the tests of `describeFarm` share. */
export const onOne = { device: { id: 'one' } };

export const leaseOne = (client: FarmClient, more: LeaseRequest = {}) =>
  leaseOnceFree(client, { ...onOne, ...more });
