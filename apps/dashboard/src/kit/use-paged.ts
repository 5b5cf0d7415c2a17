import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useMemo } from 'react';

export interface Paged<Row> {
  data: Row[] | undefined;
  error: Error | null;
  refetch: () => unknown;
  /** The rows are those of an earlier filter. */
  isPlaceholderData: boolean;
  /** Given while there is another page. */
  more?: { load: () => void; loading: boolean };
}

/** A list that the farm gives a page at a time. `read` gets the last page's cursor, and gives its rows and the next. */
export function usePaged<Row>(
  queryKey: unknown[],
  read: (cursor: number | undefined) => Promise<[rows: Row[], next: number | null]>,
  /** For a list of which no event tells: how soon these rows are to be read again. */
  pollMs?: (rows: Row[]) => number | false,
): Paged<Row> {
  const { data, error, refetch, isPlaceholderData, hasNextPage, fetchNextPage, isFetchingNextPage } =
    useInfiniteQuery({
      queryKey,
      queryFn: ({ pageParam }) => read(pageParam),
      initialPageParam: undefined as number | undefined,
      getNextPageParam: ([, next]) => next,
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => pollMs?.(state.data?.pages.flatMap(([page]) => page) ?? []),
    });
  const rows = useMemo(() => data?.pages.flatMap(([page]) => page), [data]);
  return {
    data: rows,
    error,
    refetch,
    isPlaceholderData,
    more: hasNextPage ? { load: () => void fetchNextPage(), loading: isFetchingNextPage } : undefined,
  };
}
