'use client';

import { Anchor, Group, Stack, Tabs, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import dynamic from 'next/dynamic';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { durationOf, Id, MAIN_LINE, type Trace, type Usage, usageOf } from '#contracts';
import { farm } from '../farm/farm.ts';
import { readOnce } from '../farm/queries.ts';
import { describeBuild, useBuild } from '../kit/build-picker.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { StandingBadge, TaskBadges } from '../kit/standing.tsx';
import { Duration, When } from '../kit/time.tsx';
import { defineWords } from '../kit/words.ts';
import { AttemptView } from './attempt-view.tsx';
import { Guidance } from './guidance.tsx';
import { Outcome } from './outcome.tsx';
import { UsageText } from './step-labels.tsx';
import { TaskActions } from './task-actions.tsx';
import { usePosition } from './use-position.ts';
import { type TracedAttempt, useModelCalls, useTrace } from './use-trace.ts';

const RanCase = dynamic(async () => (await import('./ran-case.tsx')).RanCase);

const useWords = defineWords({
  tasks: ['Tasks', '任务'],
  task: [(number: number) => `Task ${number}`, (number: number) => `任务 ${number}`],
  attempt: [(number: number) => `Attempt ${number}`, (number: number) => `第 ${number} 次尝试`],
  case: [
    (number: string, version: number) => `Case ${number}, version ${version}`,
    (number: string, version: number) => `用例 ${number}，版本 ${version}`,
  ],
  row: [(row: number) => `Data row ${row}`, (row: number) => `数据行 ${row}`],
  branch: [(name: string) => `Branch ${name}`, (name: string) => `分支 ${name}`],
  batch: [(number: number) => `Batch ${number}`, (number: number) => `批次 ${number}`],
  patch: [(number: number) => `Patch ${number}`, (number: number) => `补丁 ${number}`],
  ran: ['Its steps and settings', '步骤与设置'],
  proves: ['The task that it proves', '被验证的任务'],
  computer: [(host: string) => `The computer ${host}`, (host: string) => `电脑 ${host}`],
});

export function TaskView(): ReactNode {
  const [name] = useQueryState('id', { defaultValue: '0' });
  // An address may give its number, and events name it by its id.
  const named = useQuery({
    queryKey: ['task-id', name],
    queryFn: async () => (await farm.findTask(name)).id,
    initialData: Id.safeParse(name).data,
    staleTime: readOnce,
  });
  return <Loaded query={named}>{(id) => <Task key={id} id={id} />}</Loaded>;
}

function Task({ id }: { id: string }): ReactNode {
  return <Loaded query={useTrace(id)}>{(trace) => <TraceView trace={trace} />}</Loaded>;
}

function TraceView({ trace }: { trace: Trace }): ReactNode {
  const words = useWords();
  const [position, move] = usePosition();
  const calls = useModelCalls(trace);
  const { attempts } = trace;
  const attempt = attempts.find(({ number }) => number === position.attempt) ?? attempts.at(-1);
  // The trace's own sum is as old as the trace.
  const usage =
    calls.data && calls.data.length > trace.usage.requests
      ? usageOf(calls.data.map(({ meter }) => meter))
      : trace.usage;
  const body = (
    <Stack gap="sm">
      <Outcome trace={trace} attempt={attempt} />
      <Guidance trace={trace} />
      {attempt && <AttemptView key={attempt.id} trace={trace} attempt={attempt} calls={calls} />}
    </Stack>
  );
  return (
    <Page
      title={trace.name}
      badges={<TaskBadges task={trace} />}
      back={{ href: links.tasks(), label: words.tasks }}
      about={<About trace={trace} attempt={attempt} usage={usage} />}
      actions={<TaskActions trace={trace} />}
    >
      {attempt && attempts.length > 1 ? (
        <Tabs
          value={String(attempt.number)}
          onChange={(number) => void move({ attempt: Number(number), step: null }, { history: 'push' })}
        >
          <Tabs.List mb="sm">
            {attempts.map(({ number, verdict }) => (
              <Tabs.Tab
                key={number}
                value={String(number)}
                rightSection={<StandingBadge standing={verdict ?? 'running'} />}
              >
                {words.attempt(number)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value={String(attempt.number)}>{body}</Tabs.Panel>
        </Tabs>
      ) : (
        body
      )}
    </Page>
  );
}

function About({
  trace,
  attempt,
  usage,
}: {
  trace: Trace;
  attempt: TracedAttempt | undefined;
  usage: Usage;
}): ReactNode {
  const words = useWords();
  const { id, saved_case: saved, batch, proof, row, branch } = trace;
  const [reading, { open, close }] = useDisclosure();
  const build = useBuild(trace.build_id);
  const patches = useQuery({
    queryKey: ['streamed-trace', id, 'patches'],
    queryFn: () => farm.patches.list({ task_id: id }),
    enabled: trace.attempts.some(({ healed }) => healed),
  }).data?.patches;
  const to = (href: string, text: string): ReactNode => (
    <Anchor component={Link} href={href} inherit>
      {text}
    </Anchor>
  );
  const device = attempt?.device;
  const facts = [
    words.task(trace.number),
    <>
      {trace.submitted_by}, <When at={trace.created_at} />
    </>,
    attempt?.finished_at && <Duration ms={durationOf(attempt)} />,
    saved && to(links.case(saved.id, { version: saved.version }), words.case(saved.number, saved.version)),
    <Anchor component="button" inherit onClick={open}>
      {words.ran}
    </Anchor>,
    row !== null && words.row(row),
    branch !== MAIN_LINE && words.branch(branch),
    batch && to(links.batch(batch.id), words.batch(batch.number)),
    device &&
      (trace.execution_target === 'computer'
        ? words.computer(device.host)
        : to(links.device(device.id), `${device.model ?? device.host} (${device.serial})`)),
    build && describeBuild(build),
    ...(patches ?? []).map(({ number }) => to(links.patch(number), words.patch(number))),
    proof?.task_id && to(links.task(proof.task_id), words.proves),
    usage.requests > 0 && <UsageText usage={usage} />,
  ];
  return (
    <Group gap="md" style={{ rowGap: 0 }}>
      {facts.map(
        (fact, at) =>
          fact && (
            <Text key={at} inherit style={{ overflowWrap: 'anywhere' }}>
              {fact}
            </Text>
          ),
      )}
      {reading && <RanCase title={words.ran} trace={trace} onClose={close} />}
    </Group>
  );
}
