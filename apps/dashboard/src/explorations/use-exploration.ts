import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ExplorationDetail } from '#contracts';
import { farm } from '../farm/farm.ts';

export function useExploration(id: string | null): UseQueryResult<ExplorationDetail> {
  return useQuery({
    queryKey: ['exploration', id],
    queryFn: () => farm.explorations.get(id ?? ''),
    enabled: id !== null,
  });
}
