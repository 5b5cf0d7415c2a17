import { Checkbox, Select, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { MAIN_LINE, overrideSelector, type StoredBatch } from '#contracts';
import { useDefaults, useEnrolled } from '../farm/queries.ts';
import { NumberField, WordField } from '../kit/fields.tsx';
import { Folded } from '../kit/folded.tsx';
import { compact } from '../kit/form-values.ts';
import { Section } from '../kit/page.tsx';
import { PriorityField } from '../kit/priority-field.tsx';
import { RunSettingsFields } from '../kit/run-settings.tsx';
import { defineWords } from '../kit/words.ts';
import { NoDevice } from '../tasks/obstacles.tsx';
import { CaseChoice } from './case-choice.tsx';
import { isUnfinished } from './entries.ts';
import { MatrixField } from './matrix-field.tsx';
import { useOptionWords } from './option-words.ts';

const useWords = defineWords({
  what: ['What to run', '运行内容'],
  how: ['Where and how', '运行位置与方式'],
  failures: ['Failures and spending', '失败处理与费用'],
  triage: [
    'Each failure runs on another device and on the last good build, and gets a label.',
    '每个失败会换设备并用上一个正常构建复查，然后打上标签。',
  ],
  queue: ['Its place among other batches', '与其他批次的关系'],
  default: ['Default', '默认'],
  faults: ['50, or half of its items, by default', '默认 50 或条目数的一半'],
  group: ['The batch’s name by default', '默认为批次名称'],
});

interface Props {
  value: StoredBatch;
  onChange: (value: StoredBatch) => void;
  /** Which build to install. A schedule has more ways to say that than a batch. */
  build: ReactNode;
  /** Only a batch that is made now can bring its own. */
  setups?: ReactNode;
}

export function hasCases({ cases = [], select }: Pick<StoredBatch, 'cases' | 'select'>): boolean {
  return (select !== undefined || cases.length > 0) && !cases.some(isUnfinished);
}

/** What a batch runs and how, whether it is made now or by a schedule. */
export function PlanFields({ value, onChange, build, setups }: Props): ReactNode {
  const [words, names] = [useWords(), useOptionWords()];
  const set = (change: StoredBatch): void => onChange(compact({ ...value, ...change }) ?? {});
  const { retries, ...settings } = value.settings ?? {};
  const cols = { base: 1, '560px': 3 };
  const enrolled = useEnrolled();
  const usual = useDefaults().data?.effective.device;
  return (
    <>
      <Section title={words.what}>
        <CaseChoice
          value={value}
          branch={value.branch}
          onChange={({ cases, select }) => set({ cases, select })}
        >
          <SimpleGrid type="container" cols={{ base: 1, '560px': 2 }} spacing="sm">
            {build}
            <WordField
              label={names.branch}
              placeholder={MAIN_LINE}
              value={value.branch}
              onChange={(text) => set({ branch: text })}
            />
          </SimpleGrid>
        </CaseChoice>
        {setups}
      </Section>
      <Section title={words.how}>
        {enrolled && usual && !value.matrix && settings.execution_target !== 'computer' && (
          <NoDevice
            enrolled={enrolled}
            unsure={!settings.device}
            selector={overrideSelector(usual, settings.device)}
            onPool={(pool) =>
              set({ settings: { ...value.settings, device: { ...settings.device, id: undefined, pool } } })
            }
          />
        )}
        <RunSettingsFields
          value={settings}
          onChange={(next) => set({ settings: compact({ ...next, retries }) })}
        >
          <MatrixField
            value={value.matrix}
            pool={settings.device?.pool}
            onChange={(matrix) => set({ matrix })}
          />
        </RunSettingsFields>
      </Section>
      <Section title={words.failures}>
        <SimpleGrid type="container" cols={cols} spacing="sm">
          <NumberField
            label={names.retries}
            placeholder="0"
            min={0}
            max={5}
            allowDecimal={false}
            value={retries}
            onChange={(given) => set({ settings: compact({ ...settings, retries: given }) })}
          />
          <Select
            label={names.on_failure}
            allowDeselect={false}
            value={value.on_failure ?? 'continue'}
            data={[
              { value: 'continue', label: names.continue },
              { value: 'stop', label: names.stop },
            ]}
            onChange={(chosen) => set({ on_failure: chosen === 'stop' ? chosen : undefined })}
          />
          <NumberField
            label={names.max_cost}
            placeholder={names.noCap}
            hideControls
            allowNegative={false}
            value={value.max_cost}
            onChange={(given) => set({ max_cost: given })}
          />
        </SimpleGrid>
        <Checkbox
          label={names.triage}
          description={words.triage}
          checked={value.triage ?? false}
          onChange={({ target }) => set({ triage: target.checked || undefined })}
        />
        <Folded title={words.queue}>
          <SimpleGrid type="container" cols={cols} spacing="sm">
            <PriorityField value={value.priority} onChange={(priority) => set({ priority })} />
            <NumberField
              label={names.max_faults}
              description={words.faults}
              placeholder={words.default}
              min={0}
              max={30_000}
              allowDecimal={false}
              value={value.max_faults}
              onChange={(given) => set({ max_faults: given })}
            />
            <TextInput
              label={names.group}
              description={words.group}
              value={value.group ?? ''}
              onChange={({ target }) => set({ group: target.value || undefined })}
            />
          </SimpleGrid>
          <Checkbox
            label={names.supersede}
            checked={value.supersede ?? false}
            onChange={({ target }) => set({ supersede: target.checked || undefined })}
          />
        </Folded>
      </Section>
    </>
  );
}
