import type { FarmClient } from '#client';
import type { LeaseRequest } from '#contracts';
import { until } from './until.ts';

/** A device stays busy until its host has let go, which may be after its last holder has been answered. */
export const leaseOnceFree = (client: FarmClient, request: LeaseRequest) =>
  until('a lease', () =>
    client.lease(request).catch((error) => {
      if (error.status !== 409) throw error;
      return undefined;
    }),
  );
