import { Anchor, Button, Fieldset, Group, SimpleGrid, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { type Favourite, MAIN_LINE, RunSettings, type TaskRequest } from '#contracts';
import { hasCases, PlanFields } from '../batches/plan-fields.tsx';
import { farm } from '../farm/farm.ts';
import { useMay } from '../farm/me.ts';
import { BuildPicker } from '../kit/build-picker.tsx';
import { CaseEditor, caseText, requireCase } from '../kit/case-editor.tsx';
import { ChangedMeanwhile } from '../kit/changed-meanwhile.tsx';
import { WordField } from '../kit/fields.tsx';
import { Link } from '../kit/link.tsx';
import { links } from '../kit/links.ts';
import { Loaded, Trouble } from '../kit/loaded.tsx';
import { Page, Section } from '../kit/page.tsx';
import { PriorityField } from '../kit/priority-field.tsx';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';
import { useCase } from './queries.ts';
import { VersionField } from './version-field.tsx';
import { useCaseWords } from './words.ts';

const useWords = defineWords({
  what: ['What to run', '运行内容'],
  how: ['Where and how', '运行位置与方式'],
  queue: ['Queue', '排队'],
  goal: ['Goal', '目标'],
  app: ['App', '应用'],
  row: [(n: number) => `Data row ${n}`, (n: number) => `第 ${n} 行数据`],
});

export function FavouritePage({ name }: { name: string }): ReactNode {
  const words = useCaseWords();
  // The form starts from this, so it must not come from an earlier visit.
  const favourite = useQuery({
    queryKey: ['favourite', name],
    queryFn: () => farm.favourites.get(name),
    gcTime: 0,
  });
  const [starts, setStarts] = useState(0);
  // What is being typed outlasts a favourite that has gone, and the save says what became of it.
  const { data } = favourite;
  return (
    <Page title={name} back={{ href: links.favourite(), label: words.favourites }}>
      <Loaded query={data ? { data, error: null } : favourite}>
        {(newest) => (
          <Form key={`${name} ${starts}`} newest={newest} onRestart={() => setStarts(starts + 1)} />
        )}
      </Loaded>
    </Page>
  );
}

function Form({ newest, onRestart }: { newest: Favourite; onRestart: () => void }): ReactNode {
  const [words, common, router, tester] = [useCaseWords(), useCommonWords(), useRouter(), useMay('tester')];
  const [first, setFirst] = useState(newest);
  const [name, setName] = useState(first.name);
  const [task, setTask] = useState(first.task ?? undefined);
  const [batch, setBatch] = useState(first.batch ?? undefined);
  const [text, setText] = useState(() => task?.case && caseText(task.case));
  const save = useAction(
    async () => {
      const whole = text === undefined ? undefined : { ...requireCase(text), files: task?.case?.files };
      return farm.favourites.save(first.name, {
        task: task && { ...task, case: whole },
        batch,
        based_on: first.revision,
        rename_to: name.trim(),
      });
    },
    { inPlace: true, done: common.saved, onDone: () => router.push(links.favourite()) },
  );
  const busy = save.isPending || save.isSuccess;
  const behind = tester && !busy && newest.revision !== first.revision;
  return (
    <Fieldset variant="unstyled" disabled={!tester} maw={900} miw={0}>
      <Stack>
        <TextInput
          label={common.name}
          required
          maw={440}
          maxLength={100}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        {batch && (
          <PlanFields
            value={batch}
            onChange={setBatch}
            build={
              <BuildPicker value={batch.build_id} onChange={(id) => setBatch({ ...batch, build_id: id })} />
            }
          />
        )}
        {task && (
          <TaskFields value={task} onChange={setTask}>
            {text !== undefined && <CaseEditor label={words.case} value={text} onChange={setText} />}
          </TaskFields>
        )}
        {behind ? (
          <ChangedMeanwhile
            by={newest.updated_by}
            before={first.task ?? first.batch}
            after={newest.task ?? newest.batch}
            onTheirs={onRestart}
            onMine={() => (setFirst(newest), save.reset())}
          />
        ) : (
          <Trouble error={save.error} />
        )}
        {tester && (
          <Group>
            <Button
              disabled={!name.trim() || behind || (batch && !hasCases(batch))}
              loading={busy}
              onClick={() => save.mutate()}
            >
              {common.save}
            </Button>
          </Group>
        )}
      </Stack>
    </Fieldset>
  );
}

interface TaskProps {
  value: TaskRequest;
  onChange: (value: TaskRequest) => void;
  children: ReactNode;
}

function TaskFields({ value, onChange, children }: TaskProps): ReactNode {
  const [own, words] = [useWords(), useCaseWords()];
  const { saved_case: saved, version, row, goal } = value;
  const set = (change: TaskRequest): void => onChange({ ...value, ...change });
  const known = useCase(saved ?? '', { version }, saved !== undefined).data;
  const part = (settings: boolean): object =>
    Object.fromEntries(Object.entries(value).filter(([key]) => key in RunSettings.shape === settings));
  return (
    <>
      <Section title={own.what}>
        {saved !== undefined && (
          <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
            <Anchor
              component={Link}
              href={links.case(saved, { version, branch: value.branch })}
              inherit
              underline="always"
            >
              {known ? `${known.number} ${known.name}` : saved}
            </Anchor>
            {row && ` · ${own.row(row)}`}
          </Text>
        )}
        {goal !== undefined && (
          <>
            <Textarea
              label={own.goal}
              autosize
              minRows={2}
              value={goal}
              onChange={(event) => set({ goal: event.target.value })}
            />
            <WordField label={own.app} value={value.app} onChange={(text) => set({ app: text })} />
          </>
        )}
        {children}
        <SimpleGrid cols={{ base: 1, sm: saved === undefined ? 2 : 3 }} spacing="sm">
          <BuildPicker value={value.build_id} onChange={(id) => set({ build_id: id })} />
          <WordField
            label={words.branch}
            placeholder={MAIN_LINE}
            value={value.branch}
            onChange={(text) => set({ branch: text })}
          />
          {saved !== undefined && (
            <VersionField
              of={saved}
              branch={value.branch}
              value={version}
              onChange={(next) => set({ version: next })}
            />
          )}
        </SimpleGrid>
      </Section>
      <Section title={own.how}>
        <RunSettingsFields
          value={part(true)}
          onChange={(settings) => onChange({ ...part(false), ...settings })}
          more={{
            title: own.queue,
            values: { priority: value.priority },
            fields: <PriorityField value={value.priority} onChange={(priority) => set({ priority })} />,
          }}
        />
      </Section>
    </>
  );
}
