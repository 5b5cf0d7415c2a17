import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { CaseDetail, CaseIndex, CasePage, VersionChoice } from '#contracts';
import { farm } from '../farm/farm.ts';
import { readOnce } from '../farm/queries.ts';

/** A case changes as its tasks end, which is when the inbox is read again. */
export function caseKey(id: string, choice: VersionChoice): unknown[] {
  return ['inbox', 'case', id, choice];
}

export function useCase(
  id: string,
  choice: VersionChoice,
  enabled: boolean = true,
): UseQueryResult<CaseDetail> {
  return useQuery({ queryKey: caseKey(id, choice), queryFn: () => farm.case(id, choice), enabled });
}

/** A version never changes, so it is read once. */
export function useVersion(
  id: string,
  version: number | null | undefined,
): UseQueryResult<CaseDetail['case']> {
  return useQuery({
    queryKey: ['case-version', id, version],
    queryFn: async () => (await farm.case(id, { version: version ?? undefined })).case,
    enabled: typeof version === 'number',
    staleTime: readOnce,
  });
}

export function useCaseIndex(): UseQueryResult<CaseIndex> {
  return useQuery({ queryKey: ['history', 'case-index'], queryFn: () => farm.caseIndex() });
}

/** The first cases that fit what is being typed. */
export function useCaseSearch(typed: string): UseQueryResult<CasePage> {
  const [text] = useDebouncedValue(typed.trim().slice(0, 200) || undefined, 200);
  return useQuery({
    queryKey: ['cases', 'search', text],
    queryFn: () => farm.cases({ text }),
    placeholderData: keepPreviousData,
  });
}
