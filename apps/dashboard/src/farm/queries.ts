// What several views read, so that each has one key and one way to be read.
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Build, DefaultsView, Device, DeviceList, Inbox, Pool } from '#contracts';
import { farm } from './farm.ts';

/** A `staleTime` for what never changes, or is costly. Once it is read, no event or action has it read again. */
export function readOnce({ state }: { state: { data: unknown } }): number | 'static' {
  return state.data === undefined ? 0 : 'static';
}

export function useDevices(): UseQueryResult<DeviceList> {
  // A host that falls silent sends no event.
  return useQuery({ queryKey: ['devices'], queryFn: () => farm.devices(), refetchInterval: 10_000 });
}

export function useEnrolled(): Device[] | undefined {
  return useDevices().data?.devices.filter(({ enrolled }) => enrolled);
}

export function usePools(): UseQueryResult<Pool[]> {
  return useQuery({ queryKey: ['devices', 'pools'], queryFn: async () => (await farm.builds.pools()).pools });
}

export function useNewestBuilds(): UseQueryResult<Build[]> {
  return useQuery({
    queryKey: ['builds', 'newest'],
    queryFn: async () => (await farm.builds.list({ limit: 200 })).builds,
  });
}

export function useDefaults(): UseQueryResult<DefaultsView> {
  return useQuery({ queryKey: ['defaults'], queryFn: () => farm.defaults.get() });
}

export function useInbox(): UseQueryResult<Inbox> {
  return useQuery({ queryKey: ['inbox'], queryFn: () => farm.inbox() });
}
