'use client';

import { Button, Fieldset, Group, Paper, Select, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  DEFAULT_AUTOPILOT,
  DEFAULT_LIMITS,
  DEFAULT_POOL,
  DEFAULT_REPLAY,
  type Defaults,
  type DefaultsChanges,
  type DefaultsView,
} from '#contracts';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { useDefaults, usePools } from '../farm/queries.ts';
import { Form } from '../kit/form.tsx';
import { Loaded, Trouble } from '../kit/loaded.tsx';
import { Page } from '../kit/page.tsx';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { When } from '../kit/time.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords, LANGUAGE_OPTIONS } from '../kit/words.ts';
import { useEdits } from './use-edits.ts';

const useWords = defineWords({
  title: ['Defaults', '默认设置'],
  about: [
    'What a new task of this project gets where neither its case nor its request says.',
    '用例和任务都未指定时，本项目的新任务使用这些设置。',
  ],
  pool: ['Pool', '设备池'],
  language: ['Language of reports', '报告语言'],
  usual: [(value: string) => `Default: ${value}`, (value: string) => `默认：${value}`],
  discard: ['Discard', '放弃修改'],
  setBy: [(name: string) => `Last changed by ${name},`, (name: string) => `最近由 ${name} 修改于`],
  readOnly: ['Only an admin can change these.', '只有管理员可以修改。'],
});

/** What a field that is emptied goes back to. */
const BUILT_IN = {
  limits: DEFAULT_LIMITS,
  autopilot: DEFAULT_AUTOPILOT,
  replay: DEFAULT_REPLAY,
  video: false,
};

export function DefaultsPage(): ReactNode {
  const words = useWords();
  const query = useDefaults();
  return (
    <Page title={words.title} about={words.about}>
      <Loaded query={query}>{(view) => <DefaultsForm view={view} />}</Loaded>
    </Page>
  );
}

function DefaultsForm({ view }: { view: DefaultsView }): ReactNode {
  const [words, common, queries, mayChange] = [
    useWords(),
    useCommonWords(),
    useQueryClient(),
    useMay('admin'),
  ];
  const { value, set, changes, reset } = useEdits<Defaults, DefaultsChanges>(view.defaults);
  const pools = usePools().data ?? [];
  const { device, report_language: language, ...run } = value;
  const save = useAction(() => farm.defaults.change(changes ?? {}), {
    inPlace: true,
    done: common.saved,
    onDone: (saved) => {
      queries.setQueryData(['defaults'], saved);
      reset();
    },
  });
  return (
    <Paper p="md">
      <Form onSubmit={() => changes && save.mutate()}>
        <Stack gap="sm">
          <Fieldset variant="unstyled" disabled={!mayChange} miw={0}>
            <SimpleGrid type="container" cols={{ base: 1, '420px': 2 }} spacing="sm">
              <Select
                label={words.pool}
                placeholder={words.usual(DEFAULT_POOL)}
                clearable
                data={[
                  ...new Set([...pools.map(({ name }) => name), ...(device?.pool ? [device.pool] : [])]),
                ]}
                value={device?.pool ?? null}
                onChange={(pool) => set({ device: pool === null ? undefined : { pool } })}
              />
              <Select
                label={words.language}
                placeholder={words.usual('English')}
                clearable
                data={LANGUAGE_OPTIONS}
                value={language ?? null}
                onChange={(chosen) => set({ report_language: chosen ?? undefined })}
              />
            </SimpleGrid>
          </Fieldset>
          <RunSettingsFields
            value={run}
            usual={BUILT_IN}
            without={['device', 'inputs']}
            disabled={!mayChange}
            onChange={({ limits, autopilot, replay, video }) => set({ limits, autopilot, replay, video })}
          />
        </Stack>
        <Trouble error={save.error} />
        <Group gap="xs">
          {mayChange ? (
            <Button type="submit" loading={save.isPending} disabled={!changes}>
              {common.save}
            </Button>
          ) : (
            <Text size="sm" c="dimmed">
              {words.readOnly}
            </Text>
          )}
          {changes && (
            <Button
              variant="subtle"
              color="gray"
              onClick={() => {
                reset();
                save.reset();
              }}
            >
              {words.discard}
            </Button>
          )}
          {view.set_by !== null && (
            <Text size="xs" c="dimmed" ml="auto">
              {words.setBy(view.set_by)} <When at={view.set_at} />
            </Text>
          )}
        </Group>
      </Form>
    </Paper>
  );
}
