import { Paper } from '@mantine/core';
import type { ReactNode } from 'react';
import { DataTable, type TableProps } from './data-table.tsx';
import { Loaded, type Query } from './loaded.tsx';
import type { Paged } from './use-paged.ts';

interface Props<Data, Row> extends Omit<TableProps<Row>, 'rows'> {
  query: Query<Data>;
  rowsOf: (data: Data) => Row[];
  /** It stands in a `Section`, and needs no paper of its own. */
  bare?: boolean;
}

/** A table of what one query gives. */
export function LoadedTable<Data, Row extends object>({
  query,
  rowsOf,
  bare,
  ...table
}: Props<Data, Row>): ReactNode {
  return (
    <Loaded query={query}>
      {(data) => {
        const rows = <DataTable {...table} rows={rowsOf(data)} />;
        return bare ? rows : <Paper>{rows}</Paper>;
      }}
    </Loaded>
  );
}

/** The same, for a list that comes a page at a time. */
export function PagedTable<Row extends object>({
  paged,
  ...table
}: { paged: Paged<Row> } & Omit<Props<Row[], Row>, 'query' | 'rowsOf' | 'more'>): ReactNode {
  return <LoadedTable {...table} query={paged} rowsOf={(rows) => rows} more={paged.more} />;
}
