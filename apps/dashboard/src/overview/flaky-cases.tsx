import { Anchor, Group, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { HistoryScope } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { LoadedTable } from '../kit/loaded-table.tsx';
import { Empty } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { StandingBadge } from '../kit/standing.tsx';
import { useWords } from './words.ts';

const SHOWN = 8;

export function FlakyCases({ scope }: { scope: HistoryScope }): ReactNode {
  const words = useWords();
  const query = useQuery({
    queryKey: ['history', 'flaky', scope],
    queryFn: () => farm.history.flaky({ ...scope, limit: SHOWN }),
    placeholderData: keepPreviousData,
  });
  return (
    <Section title={words.flaky} about={words.flakyAbout}>
      <LoadedTable
        bare
        query={query}
        rowsOf={({ cases }) => cases}
        label={words.flaky}
        rowKey={({ id }) => id}
        empty={<Empty icon={CircleCheck} title={words.noFlaky} hint={words.noFlakyHint} />}
        columns={[
          {
            header: words.case,
            cell: ({ id, number, name, quarantined }) => (
              <Group gap="xs">
                <Anchor component={Link} href={links.case(id)} inherit c="inherit">
                  <Text span inherit c="dimmed">
                    {number}
                  </Text>{' '}
                  {name}
                </Anchor>
                {quarantined && <StandingBadge standing="quarantined" />}
              </Group>
            ),
          },
          {
            header: words.flakes,
            tight: true,
            align: 'right',
            cell: ({ id, flakes, runs }) => (
              <Anchor
                component={Link}
                href={links.tasks({
                  case: id,
                  branch: scope.branch,
                  device: scope.device,
                  since: scope.since,
                  until: scope.until,
                })}
                inherit
              >
                {words.ofRuns(flakes, runs)}
              </Anchor>
            ),
          },
        ]}
      />
    </Section>
  );
}
