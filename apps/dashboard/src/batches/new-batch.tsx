'use client';

import { Button, Group, Paper, Stack, TextInput } from '@mantine/core';
import { Lock, Play } from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { Case, StoredBatch } from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { BuildPicker } from '../kit/build-picker.tsx';
import { compact } from '../kit/form-values.ts';
import { links } from '../kit/links.ts';
import { Empty, Trouble } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { useRequestId } from '../kit/request-id.ts';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { isUnfinished } from './entries.ts';
import { hasCases, PlanFields } from './plan-fields.tsx';
import { lacksId, SetupFields } from './setup-fields.tsx';

const useWords = defineWords({
  title: ['New batch', '新建批次'],
  batches: ['Batches', '批次'],
  optional: ['Optional, such as Release 4.2', '可选，例如：4.2 版本回归'],
  start: ['Start', '启动'],
  draft: ['Save as a draft', '存为草稿'],
  viewer: ['A viewer cannot make batches', '查看者不能新建批次'],
});

/** What the link that led here has chosen. */
function planOf(query: URLSearchParams): StoredBatch {
  const [sheet, branch, folder, tag, ids, build] = ['sheet', 'branch', 'folder', 'tag', 'cases', 'build'].map(
    (name) => query.get(name) || undefined,
  );
  const select = compact({ sheet, folders: folder ? [folder] : undefined, tags: tag ? [tag] : undefined });
  const cases = ids
    ?.split(',')
    .filter(Boolean)
    .map((id) => ({ saved_case: id }));
  return { branch, build_id: build, cases, select: cases ? select : (select ?? {}) };
}

export function NewBatch(): ReactNode {
  const [words, query] = [useWords(), useSearchParams()];
  return (
    <Page title={words.title} back={{ href: '/batches/', label: words.batches }}>
      {useMay('tester') ? (
        <Form key={query.toString()} first={planOf(query)} />
      ) : (
        <Paper>
          <Empty icon={Lock} title={words.viewer} />
        </Paper>
      )}
    </Page>
  );
}

function Form({ first }: { first: StoredBatch }): ReactNode {
  const [words, common, router, requestId] = [useWords(), useCommonWords(), useRouter(), useRequestId()];
  const [plan, setPlan] = useState(first);
  const [setups, setSetups] = useState<Case[]>([]);
  const make = useAction(
    (start: boolean) => {
      const request = { ...plan, name: plan.name?.trim() || undefined, setups, start };
      return farm.batches.create({ ...request, request_id: requestId(request) });
    },
    { inPlace: true, onDone: ({ id }) => router.push(links.batch(id)) },
  );
  const busy = make.isPending || make.isSuccess;
  // No form element: Enter adds a tag here, and must not start the whole library.
  return (
    <Stack maw={900}>
      <TextInput
        label={common.name}
        placeholder={words.optional}
        maw={440}
        maxLength={200}
        value={plan.name ?? ''}
        onChange={({ target }) => setPlan({ ...plan, name: target.value })}
      />
      <PlanFields
        value={plan}
        onChange={setPlan}
        build={<BuildPicker value={plan.build_id} onChange={(id) => setPlan({ ...plan, build_id: id })} />}
        setups={<SetupFields value={setups} onChange={setSetups} />}
      />
      <Trouble error={make.error} title={common.failedToDo} />
      <Group gap="xs">
        <Button
          leftSection={<Play size={16} />}
          loading={busy && make.variables}
          disabled={!hasCases(plan) || setups.some(lacksId) || busy}
          onClick={() => make.mutate(true)}
        >
          {words.start}
        </Button>
        <Button
          variant="default"
          loading={busy && !make.variables}
          disabled={plan.cases?.some(isUnfinished) === true || setups.some(lacksId) || busy}
          onClick={() => make.mutate(false)}
        >
          {words.draft}
        </Button>
      </Group>
    </Stack>
  );
}
