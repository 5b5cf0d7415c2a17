import { Checkbox, SimpleGrid, TagsInput, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { COMPUTER, EVERY_POOL, type Project } from '#contracts';
import { farm } from '../farm/farm.ts';
import { usePools } from '../farm/queries.ts';
import { NumberField } from '../kit/fields.tsx';
import { FormDialog } from '../kit/form.tsx';
import { useAction } from '../kit/use-action.tsx';
import { defineWords, useCommonWords } from '../kit/words.ts';

const useWords = defineWords({
  add: ['New project', '新建项目'],
  create: ['Make the project', '创建项目'],
  rule: [
    'Letters, digits, dots, dashes and underscores. It cannot be changed later.',
    '可用字母、数字、点、连字符和下划线。创建后不能修改。',
  ],
  every: ['Every pool, and any that is added later', '所有设备池（包括以后新增的）'],
  pools: ['Pools', '设备池'],
  poolsHint: ['It sees and uses only their devices.', '项目只能查看和使用这些设备池中的设备。'],
  losing: [
    'Its tasks and leases in a pool that it loses end at once.',
    '被收回的设备池中，该项目的任务和占用会立即结束。',
  ],
  maxCost: ['Model cost a month', '每月模型费用上限'],
  maxTokens: ['Model tokens a month', '每月模型 Token 上限'],
  unlimited: ['No limit', '不限'],
});

/** With no project, it makes one. */
export function ProjectDialog({ project, onClose }: { project?: Project; onClose: () => void }): ReactNode {
  const [words, common] = [useWords(), useCommonWords()];
  const known = usePools().data ?? [];
  const had = project?.pools ?? [];
  const [every, setEvery] = useState(had.includes(EVERY_POOL));
  const [pools, setPools] = useState(had.filter((pool) => pool !== EVERY_POOL));
  const [name, setName] = useInputState('');
  const [cost, setCost] = useState(project?.budget.max_cost ?? undefined);
  const [tokens, setTokens] = useState(project?.budget.max_tokens ?? undefined);
  const save = useAction(
    () => {
      const change = {
        pools: every ? [EVERY_POOL] : pools,
        max_cost: cost ?? null,
        max_tokens: tokens ?? null,
      };
      return project ? farm.changeProject(project.name, change) : farm.createProject(name.trim(), change);
    },
    { inPlace: true, onDone: onClose },
  );
  const limit = { placeholder: words.unlimited, allowNegative: false, hideControls: true };
  return (
    <FormDialog
      title={project?.name ?? words.add}
      size="md"
      submit={project ? common.save : words.create}
      action={save}
      onClose={onClose}
    >
      {!project && (
        <TextInput
          label={common.name}
          description={words.rule}
          maxLength={64}
          required
          data-autofocus
          value={name}
          onChange={setName}
        />
      )}
      <TagsInput
        label={words.pools}
        description={words.poolsHint}
        data={[...new Set([...known.map((pool) => pool.name), COMPUTER])]}
        value={pools}
        onChange={setPools}
        disabled={every}
      />
      <Checkbox label={words.every} checked={every} onChange={({ target }) => setEvery(target.checked)} />
      {!every && had.some((pool) => !pools.includes(pool)) && (
        <Text size="sm" role="status">
          {words.losing}
        </Text>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NumberField label={words.maxCost} value={cost} onChange={setCost} {...limit} />
        <NumberField
          label={words.maxTokens}
          allowDecimal={false}
          value={tokens}
          onChange={setTokens}
          {...limit}
        />
      </SimpleGrid>
    </FormDialog>
  );
}
