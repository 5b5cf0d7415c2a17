'use client';

import { Badge, Button, Checkbox, Fieldset, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ModelChanges, ModelView, Probe } from '#contracts';
import { BudgetSection } from '../../access/budget.tsx';
import { farm } from '../../farm/farm.ts';
import { useMay } from '../../farm/me.ts';
import { WordField } from '../../kit/fields.tsx';
import { Findings } from '../../kit/findings.tsx';
import { beyond, Form, problemAt } from '../../kit/form.tsx';
import { Loaded, Trouble } from '../../kit/loaded.tsx';
import { Page, Section } from '../../kit/page.tsx';
import { useAction, useConfirm } from '../../kit/use-action.tsx';
import { useCommonWords } from '../../kit/words.ts';
import { useEdits } from '../use-edits.ts';
import { ModelDetails, type ModelDraft } from './model-details.tsx';
import { useWords } from './words.ts';

const STATES = { ok: 'ok', note: 'warning', problem: 'fault' } as const;
const FIELDS = ['model', 'base_url', 'api_key'];

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function ModelPage(): ReactNode {
  const words = useWords();
  const query = useQuery({ queryKey: ['model'], queryFn: () => farm.model.get() });
  return (
    <Page
      title={words.title}
      about={words.about}
      badges={query.data && <Badge color="gray">{words[query.data.source ?? 'unset']}</Badge>}
    >
      <Loaded query={query}>{(view) => <ModelForm view={view} />}</Loaded>
      <BudgetSection />
    </Page>
  );
}

function ModelForm({ view: { settings, has_key: hasKey, source } }: { view: ModelView }): ReactNode {
  const [words, common, confirm, queries] = [useWords(), useCommonWords(), useConfirm(), useQueryClient()];
  const [mayChange, mayTest] = [useMay('farm admin'), useMay('tester')];
  const { value, set, changes, reset } = useEdits<ModelDraft, ModelChanges>(settings ?? {});
  const [dropKey, setDropKey] = useState(false);
  const edited = changes !== undefined || dropKey;
  const keyStranded = hasKey && changes?.base_url !== undefined && !value.api_key && !dropKey;

  const probe = useAction(() => farm.model.probe(), { inPlace: true });
  const startOver = (): void => {
    reset();
    setDropKey(false);
    probe.reset();
  };
  const save = useAction(
    (_test: boolean) => farm.model.change({ ...changes, ...(dropKey && { api_key: null }) }),
    {
      inPlace: true,
      done: common.saved,
      onDone: (view, test) => {
        queries.setQueryData(['model'], view);
        startOver();
        if (test) probe.mutate();
      },
    },
  );
  const clear = useAction(() => farm.model.clear(), { onDone: startOver });

  return (
    <Form onSubmit={() => (edited ? !keyStranded && save.mutate(true) : probe.mutate())}>
      <Section title={words.connection} about={!mayChange && words.readOnly}>
        <Fieldset variant="unstyled" disabled={!mayChange} miw={0}>
          <Stack gap="sm">
            <SimpleGrid type="container" cols={{ base: 1, '560px': 2 }} spacing="sm">
              <WordField
                label={words.model}
                required
                error={problemAt(save.error, 'model')}
                value={value.model}
                onChange={(text) => set({ model: text })}
              />
              <WordField
                label={words.base_url}
                placeholder="https://api.openai.com/v1"
                description={words.addressHint}
                inputWrapperOrder={['label', 'input', 'description', 'error']}
                error={problemAt(save.error, 'base_url')}
                value={value.base_url}
                onChange={(text) => set({ base_url: text })}
              />
            </SimpleGrid>
            <WordField
              type="password"
              autoComplete="new-password"
              label={words.key}
              description={words.keyHint}
              inputWrapperOrder={['label', 'input', 'description', 'error']}
              placeholder={hasKey && !dropKey ? words.keyKept : undefined}
              disabled={dropKey}
              error={keyStranded ? words.keyMoved : problemAt(save.error, 'api_key')}
              value={value.api_key}
              onChange={(text) => set({ api_key: text })}
            />
            {hasKey && mayChange && (
              <Checkbox
                label={words.dropKey}
                checked={dropKey}
                onChange={({ target }) => setDropKey(target.checked)}
              />
            )}
          </Stack>
        </Fieldset>
        <ModelDetails value={value} set={set} disabled={!mayChange} />
        <Trouble error={beyond(save.error, FIELDS)} />
        <Group gap="xs">
          {mayTest && (
            <Button
              type="submit"
              loading={save.isPending || probe.isPending}
              disabled={keyStranded || (!edited && !settings)}
            >
              {edited || !settings ? words.saveAndTest : words.test}
            </Button>
          )}
          {edited && (
            <Button variant="default" disabled={keyStranded} onClick={() => save.mutate(false)}>
              {common.save}
            </Button>
          )}
          {edited && (
            <Button
              variant="subtle"
              color="gray"
              onClick={() => {
                startOver();
                save.reset();
              }}
            >
              {words.discard}
            </Button>
          )}
          {mayChange && source === 'stored' && (
            <Button
              variant="subtle"
              color="red"
              ml="auto"
              onClick={() =>
                confirm({ title: words.clear, body: words.clearBody, confirm: common.delete }, () =>
                  clear.mutate(),
                )
              }
            >
              {words.clear}
            </Button>
          )}
        </Group>
        {mayTest && (
          <Text size="xs" c="dimmed">
            {words.testHint}
          </Text>
        )}
      </Section>
      <Trouble error={probe.error} title={words.fails} />
      <div role="status">
        {probe.data && (
          <div ref={reveal}>
            <Probed probe={probe.data} />
          </div>
        )}
      </div>
    </Form>
  );
}

function Probed({ probe: { findings } }: { probe: Probe }): ReactNode {
  const words = useWords();
  const names: Record<string, string> = {
    transport: words.connection,
    'tool calls': words['tool calls'],
    images: words.pictures,
    usage: words.usage,
  };
  return (
    <Section title={findings.some(({ state }) => state === 'problem') ? words.fails : words.works}>
      <Findings
        findings={findings.map(({ about, state, message }) => ({
          about: names[about] ?? about,
          state: STATES[state],
          found: message,
        }))}
      />
    </Section>
  );
}
