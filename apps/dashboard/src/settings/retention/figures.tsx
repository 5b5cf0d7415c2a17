import { Alert, ColorSwatch, Group, Progress, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeSize, type Sweep } from '#contracts';
import { farm } from '../../farm/farm.ts';
import { readOnce } from '../../farm/queries.ts';
import { Loaded } from '../../kit/loaded.tsx';
import { Section } from '../../kit/page.tsx';
import { When } from '../../kit/time.tsx';
import { useWords } from './words.ts';

const KINDS = [
  ['evidence', 'indigo'],
  ['recordings', 'cyan'],
  ['builds', 'violet'],
  ['files', 'pink'],
  ['reports', 'gray'],
] as const;

/** Measuring lists every blob, so it is done again only after a run, whose end is `sweptAt`. */
export function SpaceInUse({ sweptAt }: { sweptAt: string | null | undefined }): ReactNode {
  const words = useWords();
  const query = useQuery({
    queryKey: ['space', sweptAt],
    queryFn: () => farm.history.space(),
    staleTime: readOnce,
    gcTime: 0,
  });
  return (
    <Section
      title={words.space}
      about={words.spaceAbout}
      actions={
        query.data && (
          <Text fz="xl" fw={650}>
            {describeSize(query.data.total)}
          </Text>
        )
      }
    >
      <Loaded query={query}>
        {(space) => (
          <>
            <Progress.Root size="lg" aria-hidden>
              {KINDS.map(([kind, colour]) => (
                <Progress.Section
                  key={kind}
                  withAria={false}
                  color={`${colour}.5`}
                  value={(100 * space[kind]) / (space.total || 1)}
                />
              ))}
            </Progress.Root>
            <Group gap="lg" fz="sm" style={{ rowGap: 4 }}>
              {KINDS.map(([kind, colour]) => (
                <Group key={kind} gap={6}>
                  <ColorSwatch size={10} withShadow={false} color={`var(--mantine-color-${colour}-5)`} />
                  <Text span inherit c="dimmed">
                    {words[kind]}
                  </Text>{' '}
                  {describeSize(space[kind])}
                </Group>
              ))}
            </Group>
          </>
        )}
      </Loaded>
    </Section>
  );
}

/** What a run deleted, or would. */
export function SweepFigures({ sweep }: { sweep: Sweep }): ReactNode {
  const words = useWords();
  return (
    <Stack gap="xs">
      <SimpleGrid component="dl" m={0} cols={{ base: 3, xs: 5 }} spacing="xs">
        {(['tasks', 'batches', 'builds', 'uploads', 'bytes'] as const).map((key) => (
          <div key={key}>
            <Text component="dt" size="xs" c="dimmed">
              {words[key]}
            </Text>
            <Text component="dd" fw={650} size="lg">
              {key === 'bytes' ? describeSize(sweep.bytes) : sweep[key].toLocaleString('en')}
            </Text>
          </div>
        ))}
      </SimpleGrid>
      {sweep.through && (
        <Text size="sm">
          {words.through} <When at={sweep.through} exact />
        </Text>
      )}
      {sweep.spared > 0 && <Text size="sm">{words.spared(sweep.spared)}</Text>}
      {sweep.over_bytes > 0 && <Alert color="yellow">{words.over(describeSize(sweep.over_bytes))}</Alert>}
      {sweep.cut_short && (
        <Alert color="yellow">
          {words.partial} {sweep.cut_short}
        </Alert>
      )}
    </Stack>
  );
}
