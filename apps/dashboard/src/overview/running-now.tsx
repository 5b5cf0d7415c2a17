import { Anchor, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { farm } from '../farm/farm.ts';
import { useEnrolled } from '../farm/queries.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded } from '../kit/loaded.tsx';
import { Section } from '../kit/page.tsx';
import { StandingBadge } from '../kit/standing.tsx';
import { count } from './format.ts';
import { useWords } from './words.ts';

const SHOWN = 4;

export function RunningNow(): ReactNode {
  const words = useWords();
  const queue = useQuery({ queryKey: ['queue', 'now'], queryFn: () => farm.queue({ limit: SHOWN }) });
  const devices = useEnrolled();
  const within = (wanted: string): number => devices?.filter(({ state }) => state === wanted).length ?? 0;
  const totals = queue.data?.totals;
  return (
    <Section
      title={words.now}
      actions={
        <Group gap="md" fz="sm" style={{ rowGap: 0 }}>
          {totals && (
            <Anchor component={Link} href="/queue/" inherit>
              {words.waiting(count(totals.waiting + totals.items))}
            </Anchor>
          )}
          {devices && (
            <Anchor component={Link} href="/devices/" inherit>
              {words.busy(within('busy'), devices.length)}
            </Anchor>
          )}
          {within('unavailable') > 0 && (
            <Anchor component={Link} href="/devices/" inherit c="orange">
              {words.away(within('unavailable'))}
            </Anchor>
          )}
        </Group>
      }
    >
      <Loaded query={queue}>
        {({ tasks, totals: { running, paused } }) => {
          const shown = tasks.filter(({ status }) => status !== 'queued');
          return (
            <Stack gap={6}>
              {shown.length === 0 && (
                <Text size="sm" c="dimmed">
                  {words.idle}
                </Text>
              )}
              {shown.map(({ id, number, name, status, device }) => (
                <Group key={id} gap="sm" wrap="nowrap">
                  <StandingBadge standing={status} />
                  <Anchor component={Link} href={links.task(id)} size="sm" c="inherit" truncate flex={1}>
                    #{number} {name}
                  </Anchor>
                  <Text size="xs" c="dimmed" visibleFrom="xs" truncate maw="35%">
                    {device}
                  </Text>
                </Group>
              ))}
              {running + paused > shown.length && (
                <Anchor component={Link} href="/queue/" size="sm">
                  {words.andMore(running + paused - shown.length)}
                </Anchor>
              )}
            </Stack>
          );
        }}
      </Loaded>
    </Section>
  );
}
