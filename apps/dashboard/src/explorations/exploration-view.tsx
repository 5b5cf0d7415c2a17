'use client';

import { Button, SimpleGrid } from '@mantine/core';
import { useRouter } from 'next/navigation';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { COMPUTER, type ExplorationDetail } from '#contracts';
import { useReservations } from '../devices/reservations.ts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { When } from '../kit/time.tsx';
import { useAction, useConfirm } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { Conversation } from './conversation.tsx';
import { ExplorationBadge, useExplorationDeletion, useExplorationWords } from './exploration-parts.tsx';
import { SavedCases } from './saved-cases.tsx';
import { StepsPane } from './steps-pane.tsx';
import { useExploration } from './use-exploration.ts';

const useWords = defineWords({
  steps: ['Steps', '步骤'],
  talk: ['Conversation', '对话'],
  device: ['Open the device', '打开设备'],
  end: ['End it', '结束探索'],
  ending: [
    'A goal that is running is cancelled. What was done is kept.',
    '运行中的目标会被取消，已有的记录会保留。',
  ],
});

export function ExplorationView(): ReactNode {
  const [id] = useQueryState('id', parseAsString.withDefault('0'));
  return (
    <Loaded query={useExploration(id)}>
      {(exploration) => <Detail key={id} exploration={exploration} />}
    </Loaded>
  );
}

function Detail({ exploration }: { exploration: ExplorationDetail }): ReactNode {
  const { id, name, number, holder, device, state, reason } = exploration;
  const [words, shared, common, router] = [useWords(), useExplorationWords(), useCommonWords(), useRouter()];
  const [mayChange, remove] = [
    useMay('tester'),
    useExplorationDeletion(() => router.replace('/explorations/')),
  ];
  // The computer has no page of its own, so it is held from here.
  const onComputer = device.pool === COMPUTER;
  const reservations = useReservations(onComputer ? device.id : undefined);
  const holds = onComputer && state !== 'ended' && (reservations?.some((own) => own.id === id) ?? false);
  const [isAdmin, confirm] = [useMay('admin'), useConfirm()];
  // One with no entries is dropped as it ends.
  const end = useAction(() => farm.release(id), {
    onDone: () => exploration.entry_count === 0 && router.replace('/explorations/'),
  });
  const action =
    state === 'ended' ? (
      mayChange && (
        <Button variant="default" onClick={() => remove(exploration)}>
          {common.delete}
        </Button>
      )
    ) : onComputer ? (
      (holds || isAdmin) && (
        <Button
          variant="default"
          loading={end.isPending}
          onClick={() => confirm({ title: words.end, body: words.ending, confirm: words.end }, end.mutate)}
        >
          {words.end}
        </Button>
      )
    ) : (
      <Button variant="default" component={Link} href={links.device(device.id)}>
        {words.device}
      </Button>
    );
  return (
    <Page
      title={name ?? shared.numbered(number)}
      back={{ href: '/explorations/', label: shared.title }}
      badges={<ExplorationBadge exploration={exploration} />}
      about={
        <>
          {holder} · {device.model ?? device.serial} · <When at={exploration.created_at} />
          {reason && ` · ${reason}`}
        </>
      }
      actions={action}
    >
      <SavedCases exploration={exploration} />
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
        <Section title={words.steps}>
          <StepsPane exploration={exploration} />
        </Section>
        <Section title={words.talk}>
          <Conversation exploration={exploration} holds={holds} />
        </Section>
      </SimpleGrid>
    </Page>
  );
}
