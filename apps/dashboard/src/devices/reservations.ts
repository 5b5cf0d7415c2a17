import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Lease, LeaseRequest } from '#contracts';
import { farm } from '../farm/farm.ts';
import { isKept, keepLeases } from './live.ts';

/** Long enough for a reload, or a change of network. */
const IDLE_MS = 60_000;

/** A key that starts so tells the dashboard's own reservation from a lease that an assistant holds with the same token. */
const OWN = 'dashboard ';

/** The same `key` gives the same reservation, so a double click takes one device. */
export function reserve(key: string, request: LeaseRequest): Promise<Lease> {
  return farm.lease({ ...request, key: OWN + key, idle_ms: IDLE_MS });
}

/** The visitor's reservations. That of the device in front stays alive from now on, for as long as this tab is in use. */
export function useReservations(inFront?: string): Lease[] | undefined {
  const { data: own } = useQuery({
    queryKey: ['devices', 'reservations'],
    queryFn: async () => (await farm.leases()).leases.filter(({ key }) => key?.startsWith(OWN)),
  });
  useEffect(() => {
    if (own) keepLeases(own.flatMap(({ id, device }) => (device.id === inFront || isKept(id) ? id : [])));
  }, [own, inFront]);
  return own;
}
