import { Button, Center, type MantineBreakpoint, Table, UnstyledButton, VisuallyHidden } from '@mantine/core';
import {
  type ColumnDef,
  createSortedRowModel,
  rowSortingFeature,
  sortFns,
  tableFeatures,
  useTable,
} from '@tanstack/react-table';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Paged } from './use-paged.ts';
import { useCommonWords } from './words.ts';

const features = tableFeatures({ rowSortingFeature, sortedRowModel: createSortedRowModel(), sortFns });
const SORTS = { asc: 'ascending', desc: 'descending' } as const;

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Makes it sortable. Only for a table that has all of its rows. */
  sortBy?: (row: Row) => string | number;
  /** It is left out on narrower screens. */
  from?: MantineBreakpoint;
  /** It takes no more room than its content, as for a badge or a time. */
  tight?: boolean;
  align?: 'right';
  /** The header is for screen readers only, as over checkboxes. */
  unlabelled?: boolean;
}

export interface TableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  /** Each row's buttons or menu, in a last column. */
  actions?: false | ((row: Row) => ReactNode);
  rowKey: (row: Row) => string | number;
  empty: ReactNode;
  more?: Paged<Row>['more'];
}

export function DataTable<Row extends object>({
  label,
  rows,
  columns: given,
  actions,
  rowKey,
  empty,
  more,
}: TableProps<Row>): ReactNode {
  const words = useCommonWords();
  const columns: Column<Row>[] = actions
    ? [...given, { header: words.actions, unlabelled: true, tight: true, align: 'right', cell: actions }]
    : given;
  const definitions = useMemo(
    () =>
      given.map(({ sortBy }, at): ColumnDef<typeof features, Row> => ({
        id: String(at),
        accessorFn: (row) => sortBy?.(row),
        enableSorting: sortBy !== undefined,
      })),
    [given],
  );
  const table = useTable({ features, columns: definitions, data: rows });
  if (rows.length === 0) return empty;

  const layout = ({ from, tight, align }: Column<Row>): object => ({
    visibleFrom: from,
    ta: align,
    style: tight ? { width: 1, whiteSpace: 'nowrap' } : { overflowWrap: 'anywhere' },
  });
  return (
    <>
      <div style={{ overflowX: 'auto', position: 'relative' }} tabIndex={0} role="group" aria-label={label}>
        <Table highlightOnHover aria-label={label}>
          <Table.Thead>
            <Table.Tr>
              {columns.map((column, at) => {
                const model = column.sortBy && table.getColumn(String(at));
                const sorted = model?.getIsSorted();
                const name = column.unlabelled ? (
                  <VisuallyHidden>{column.header}</VisuallyHidden>
                ) : (
                  column.header
                );
                return (
                  <Table.Th
                    key={at}
                    {...layout(column)}
                    c="dimmed"
                    fz="xs"
                    aria-sort={sorted ? SORTS[sorted] : undefined}
                  >
                    {column.sortBy ? (
                      <UnstyledButton fz="inherit" fw="inherit" onClick={model?.getToggleSortingHandler()}>
                        {name} {sorted === 'asc' && <ArrowUp size={12} />}
                        {sorted === 'desc' && <ArrowDown size={12} />}
                      </UnstyledButton>
                    ) : (
                      name
                    )}
                  </Table.Th>
                );
              })}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {table.getRowModel().rows.map(({ original: row }) => (
              <Table.Tr key={rowKey(row)}>
                {columns.map((column, at) => (
                  <Table.Td key={at} {...layout(column)}>
                    {column.cell(row)}
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </div>
      <ShowMore more={more} />
    </>
  );
}

export function ShowMore({ more }: Pick<Paged<unknown>, 'more'>): ReactNode {
  const words = useCommonWords();
  return (
    more && (
      <Center p="xs">
        <Button variant="subtle" loading={more.loading} onClick={more.load}>
          {words.more}
        </Button>
      </Center>
    )
  );
}
