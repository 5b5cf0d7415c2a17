import { Box } from '@mantine/core';
import { Bandage } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Patch, PatchFilter } from '#contracts';
import { useCaseWords } from '../cases/words.ts';
import { farm } from '../farm/farm.ts';
import type { Column } from '../kit/data-table.tsx';
import { PagedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { When } from '../kit/time.tsx';
import { type Paged, usePaged } from '../kit/use-paged.ts';
import { CaseLink, ChangeLink, ProofBadge, StateBadge } from './patch-parts.tsx';
import { usePatchWords } from './words.ts';

export function usePatches(filter: PatchFilter): Paged<Patch> {
  return usePaged(['inbox', 'patches', filter], async (before) => {
    const page = await farm.patches.list({ ...filter, before });
    return [page.patches, page.next_before];
  });
}

export function PatchTable({ filter }: { filter: PatchFilter }): ReactNode {
  const [words, shared] = [usePatchWords(), useCaseWords()];
  const patches = usePatches(filter);
  const ofCase: Column<Patch> = {
    header: shared.case,
    from: 'sm',
    cell: (patch) => <CaseLink of={patch.case} branch={patch.branch} />,
  };
  const columns: Column<Patch>[] = [
    { header: shared.number, tight: true, from: 'sm', cell: ({ number }) => number },
    {
      header: words.change,
      cell: (patch) => (
        <>
          <ChangeLink patch={patch} />
          {!filter.case && (
            <Box hiddenFrom="sm" fz="xs">
              {ofCase.cell(patch)}
            </Box>
          )}
        </>
      ),
    },
    ...(filter.case ? [] : [ofCase]),
    { header: words.state, tight: true, cell: (patch) => <StateBadge patch={patch} /> },
    { header: words.proof, tight: true, from: 'sm', cell: (patch) => <ProofBadge patch={patch} /> },
    { header: words.made, tight: true, from: 'md', cell: (patch) => <When at={patch.created_at} /> },
  ];
  return (
    <PagedTable
      paged={patches}
      label={words.patches}
      columns={columns}
      rowKey={({ id }) => id}
      empty={
        (filter.state ?? filter.branch ?? filter.needs_file) ? (
          <Empty icon={Bandage} title={words.noMatch} />
        ) : (
          <Empty icon={Bandage} title={words.none} hint={words.noneHint} />
        )
      }
    />
  );
}
