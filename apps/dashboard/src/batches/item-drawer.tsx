import { Anchor, Drawer, Group, Paper, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { BatchItem } from '#contracts';
import { farm } from '../farm/farm.ts';
import { Facts } from '../kit/facts.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded } from '../kit/loaded.tsx';
import { StandingBadge, standingOf } from '../kit/standing.tsx';
import { Duration } from '../kit/time.tsx';
import { defineWords } from '../kit/words.ts';
import { ItemFlags, itemStanding, useItemName, useRoleWords, useSelectorText } from './standing.tsx';

const useWords = defineWords({
  item: [(n: number) => `Item ${n}`, (n: number) => `条目 ${n}`],
  gone: ['The batch has no such item.', '批次中没有此条目。'],
  case: ['Case', '用例'],
  version: [(n: number) => `version ${n}`, (n: number) => `版本 ${n}`],
  selector: ['Runs on', '运行位置'],
  data: ['Data', '数据'],
  triage: ['Triage', '复查'],
  quarantine: ['Quarantine', '隔离原因'],
  time: ['Time', '耗时'],
  cost: ['Model cost', '模型费用'],
  noTask: ['It has had no task.', '尚未生成任务。'],
});

/** One item, with its first run, its retries and its triage runs. At position 0 it is shut, and gives the focus back. */
export function ItemDrawer({
  id,
  position,
  onClose,
}: {
  id: string;
  position: number;
  onClose: () => void;
}): ReactNode {
  const words = useWords();
  const query = useQuery({
    queryKey: ['batch', id, 'item', position],
    queryFn: () => farm.batches.items(id, { after: position - 1, limit: 1 }),
    enabled: position > 0,
  });
  return (
    <Drawer
      opened={position > 0}
      transitionProps={{ exitDuration: 0 }}
      onClose={onClose}
      position="right"
      size="lg"
      title={words.item(position)}
      styles={{ title: { fontWeight: 650 } }}
    >
      <Loaded query={query}>
        {({ items: [item] }) => (item?.position === position ? <Item item={item} /> : words.gone)}
      </Loaded>
    </Drawer>
  );
}

function Item({ item }: { item: BatchItem }): ReactNode {
  const [words, roles, name, selectorText] = [
    useWords(),
    useRoleWords(),
    useItemName()(item),
    useSelectorText(),
  ];
  const { case_id: caseId, case_version: version, tasks } = item;
  return (
    <Stack gap="sm" style={{ overflowWrap: 'anywhere' }}>
      <Text fw={600}>{name}</Text>
      <Group gap={6}>
        <StandingBadge standing={itemStanding(item)} />
        <ItemFlags item={item} />
      </Group>
      {!tasks.some(({ reason }) => reason === item.reason) && <Text size="sm">{item.reason}</Text>}
      <Facts
        facts={[
          [
            words.case,
            caseId && (
              <Anchor component={Link} href={links.case(caseId, { version: version ?? undefined })} inherit>
                {item.case_number}
                {version && `, ${words.version(version)}`}
              </Anchor>
            ),
          ],
          [words.selector, item.selector && selectorText(item.selector)],
          [
            words.data,
            Object.entries(item.data ?? {})
              .map(([key, value]) => `${key} = ${value}`)
              .join('\n'),
          ],
          [words.triage, item.label_reason],
          [words.quarantine, item.quarantine_reason],
          [words.time, item.duration_ms !== null && <Duration ms={item.duration_ms} />],
          [words.cost, item.cost?.toFixed(4)],
        ]}
      />
      {tasks.length === 0 && (
        <Text size="sm" c="dimmed">
          {words.noTask}
        </Text>
      )}
      {tasks.map((task) => (
        <Paper key={task.id} p="sm">
          <Group gap="xs">
            <StandingBadge standing={standingOf(task)} />
            <Anchor component={Link} href={links.task(task.id)} size="sm" fw={500}>
              {roles[task.role]} #{task.number}
            </Anchor>
            <Text size="xs" c="dimmed" ml="auto">
              {task.device}
            </Text>
          </Group>
          {task.reason && (
            <Text size="sm" mt={6}>
              {task.reason}
            </Text>
          )}
        </Paper>
      ))}
    </Stack>
  );
}
