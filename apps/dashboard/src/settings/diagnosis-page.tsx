'use client';

import { Badge, Button, Text } from '@mantine/core';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { RefreshCw, Wrench } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { Check, RepairAction } from '#contracts';
import { nameOf } from '../devices/device-state.tsx';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { readOnce, useDevices } from '../farm/queries.ts';
import { Findings } from '../kit/findings.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded, Trouble } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { defineWords } from '../kit/words.ts';

const useWords = defineWords({
  title: ['Diagnosis', '诊断'],
  about: [
    'A repair touches only enrolled devices that nobody holds. It installs and wipes nothing.',
    '修复只针对已纳管且无人使用的设备，不会安装或清除任何内容。',
  ],
  ok: ['all is well', '一切正常'],
  warning: ['has warnings', '有警告'],
  fault: ['has faults', '有故障'],
  only: ['No other device is checked or repaired.', '不会检查或修复其他设备。'],
  whole: ['Check every device', '检查所有设备'],
  again: ['Check again', '重新检查'],
  repair: ['Repair', '修复'],
  repaired: ['What the repair did', '修复结果'],
  nothing: ['It found nothing to try.', '没有可尝试的修复。'],
  attention: ['Needs attention', '需要处理'],
  fine: ['In order', '正常'],
  database: ['Database', '数据库'],
  queue: ['Queue', '队列'],
  blobs: ['File store', '文件存储'],
  host: ['Host', '主机'],
  device: ['Device', '设备'],
  model: ['Model', '模型'],
  tasks: ['Waiting tasks', '等待中的任务'],
});

const COLOURS = { ok: 'green', warning: 'yellow', fault: 'red' };

export function DiagnosisPage(): ReactNode {
  const [device] = useQueryState('device');
  return <Diagnosis key={device} device={device || undefined} />;
}

/** Of the farm with all its devices, or with this one alone. */
function Diagnosis({ device }: { device: string | undefined }): ReactNode {
  const [words, queries, mayRepair] = [useWords(), useQueryClient(), useMay('tester')];
  const chosen = useDevices().data?.devices.find(({ id }) => id === device);
  const queryKey = ['diagnosis', device];
  // It asks every device, so it is not made again at each glance.
  const query = useQuery({
    queryKey,
    queryFn: () => farm.diagnose({ device }),
    staleTime: readOnce,
    gcTime: 0,
  });
  const repair = useMutation({
    mutationFn: () => farm.repair({ device }),
    onSuccess: ({ diagnosis }) => queries.setQueryData(queryKey, diagnosis),
  });
  const about = ({ subject, name }: Check | RepairAction): string =>
    name === null ? words[subject] : `${words[subject]} ${name}`;
  const list = (title: string, checks: Check[]): ReactNode =>
    checks.length > 0 && (
      <Section title={title}>
        <Findings findings={checks.map((check) => ({ ...check, about: about(check) }))} />
      </Section>
    );
  const { data } = query;
  return (
    <Page
      title={words.title}
      back={chosen && { href: links.device(chosen.id), label: nameOf(chosen) }}
      about={device ? `${words.only} ${words.about}` : words.about}
      badges={data && <Badge color={COLOURS[data.state]}>{words[data.state]}</Badge>}
      actions={
        <>
          {device && (
            <Button component={Link} href={links.diagnosis()} variant="default">
              {words.whole}
            </Button>
          )}
          <Button
            variant="default"
            leftSection={<RefreshCw size={16} />}
            loading={query.isFetching}
            onClick={() => {
              repair.reset();
              void query.refetch();
            }}
          >
            {words.again}
          </Button>
          {mayRepair && data?.checks.some(({ repairable }) => repairable) && (
            <Button
              leftSection={<Wrench size={16} />}
              loading={repair.isPending}
              onClick={() => repair.mutate()}
            >
              {words.repair}
            </Button>
          )}
        </>
      }
    >
      <Trouble error={repair.error} />
      {repair.data && (
        <Section title={words.repaired}>
          {repair.data.actions.length === 0 ? (
            <Text size="sm">{words.nothing}</Text>
          ) : (
            <Findings
              findings={repair.data.actions.map((action) => ({
                about: about(action),
                found: action.did,
                state: action.mended ? 'ok' : 'fault',
              }))}
            />
          )}
        </Section>
      )}
      {/* An old diagnosis must not stand for a farm that no longer answers. */}
      <Loaded query={{ ...query, data: query.error ? undefined : data }}>
        {({ checks }) => (
          <>
            {list(
              words.attention,
              (['fault', 'warning'] as const).flatMap((wanted) =>
                checks.filter(({ state }) => state === wanted),
              ),
            )}
            {list(
              words.fine,
              checks.filter(({ state }) => state === 'ok'),
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
